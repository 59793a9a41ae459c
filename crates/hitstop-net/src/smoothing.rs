//! Hides corrections: what a rollback moved is drawn where it was, and glides to where it is.

use hitstop_sim::{CharacterId, Rules, Source, Vec2, Vec3, View};
use std::time::Duration;

/// An offset halves in this time.
const HALF_LIFE_S: f32 = 0.04;
/// A longer offset would look like flying, so the thing jumps instead.
const MAX_OFFSET_M: f32 = 4.0;
/// An offset that is smaller than this is forgotten.
const NEGLIGIBLE: f32 = 1e-3;

#[derive(Clone, Copy, PartialEq)]
enum Thing {
    /// With its count of teleports, so that an offset ends with one.
    Character(CharacterId, u8),
    Projectile(Source),
}

#[derive(Clone, Copy)]
struct Offset {
    of: Thing,
    position: Vec3,
    facing: Vec2,
}

/// How far each thing is drawn from where it is.
pub(crate) struct Smoothing {
    offsets: Vec<Offset>,
}

impl Smoothing {
    pub(crate) fn new() -> Self {
        Self { offsets: Vec::with_capacity(64) }
    }

    /// Takes up the difference between two versions of one tick.
    pub(crate) fn absorb(&mut self, before: &View, after: &View) {
        for now in &after.characters {
            if let Some(was) = before.character(now.id).filter(|was| was.teleports == now.teleports) {
                let of = Thing::Character(now.id, now.teleports);
                self.add(Offset { of, position: was.position - now.position, facing: was.facing - now.facing });
            }
        }
        for now in &after.projectiles {
            if let Some(was) = before.projectiles.iter().find(|was| was.source == now.source) {
                let of = Thing::Projectile(now.source);
                self.add(Offset { of, position: was.position - now.position, facing: Vec2::ZERO });
            }
        }
        self.forget();
    }

    pub(crate) fn decay(&mut self, elapsed: Duration) {
        let left = libm::exp2f(-elapsed.as_secs_f32() / HALF_LIFE_S);
        for offset in &mut self.offsets {
            offset.position *= left;
            offset.facing *= left;
        }
        self.forget();
    }

    pub(crate) fn apply(&self, view: &mut View, rules: &Rules) {
        for offset in &self.offsets {
            for character in &mut view.characters {
                if offset.of == Thing::Character(character.id, character.teleports) {
                    character.position += offset.position;
                    character.facing = (character.facing + offset.facing).normalize_or(character.facing);
                }
            }
            for projectile in view.projectiles.iter_mut().filter(|it| offset.of == Thing::Projectile(it.source)) {
                projectile.position += offset.position;
            }
            for hitbox in &mut view.hitboxes {
                let carried = match offset.of {
                    Thing::Character(id, _) => hitbox.source.owner == Some(id) && rules[hitbox.def].follows,
                    Thing::Projectile(source) => hitbox.source == source,
                };
                if carried {
                    hitbox.solid.at.a += offset.position;
                    hitbox.solid.at.b += offset.position;
                }
            }
        }
    }

    fn add(&mut self, more: Offset) {
        match self.offsets.iter_mut().find(|offset| offset.of == more.of) {
            Some(offset) => {
                offset.position += more.position;
                offset.facing += more.facing;
            }
            None if more.is_worth_drawing() => self.offsets.push(more),
            None => {}
        }
    }

    fn forget(&mut self) {
        self.offsets.retain(Offset::is_worth_drawing);
    }
}

impl Offset {
    fn is_worth_drawing(&self) -> bool {
        let distance_m = self.position.length();
        distance_m <= MAX_OFFSET_M && distance_m.max(self.facing.length()) > NEGLIGIBLE
    }
}
