//! What timelines, explosions and hazards put into the world.

use super::{Log, flight};
use crate::rules::{Effect, HitboxId, ProjectileId};
use crate::shape::{Frame, flat};
use crate::world::{Flying, Hitbox, Life};
use crate::{EventKind, Rules, Source};
use glam::Vec3;

/// How far off a surface a projectile stays, so that it and its explosion start outside the level.
pub(super) const CLEARANCE_M: f32 = 0.01;

/// Who makes something, and from where.
#[derive(Clone, Copy)]
pub(super) struct Maker {
    pub source: Source,
    pub team: u8,
    pub frame: Frame,
    pub pitch_rad: f32,
    pub charge: f32,
    /// Whether it is a character's stage, and not an explosion or a hazard.
    pub wielded: bool,
}

impl Maker {
    /// Carries out an effect that makes a hitbox, projectile or cue.
    pub(crate) fn make(&self, effect: &Effect, hitboxes: &mut Vec<Hitbox>, rules: &Rules, log: &mut Log) {
        match *effect {
            Effect::Hitbox(def) => {
                add(hitboxes, rules, self.hitbox(def, rules));
            }
            Effect::Projectile { projectile, offset, direction } => {
                let hitbox = self.projectile(projectile, offset, direction, rules);
                self.retire_oldest(projectile, hitboxes, rules);
                if add(hitboxes, rules, hitbox) {
                    log.add(self.source, hitbox.frame.origin, EventKind::Launched(projectile));
                }
            }
            Effect::Cue { cue, offset } => {
                let direction = self.frame.vector(crate::shape::tilted(Vec3::Z, self.pitch_rad));
                let kind = EventKind::Cue { cue, direction, charge: self.charge, detached: !self.wielded };
                log.add(self.source, self.frame.point(offset), kind);
            }
            Effect::Impulse { .. } | Effect::Status(_) | Effect::Counter(_) => {}
        }
    }

    pub(crate) fn hitbox(&self, def: HitboxId, rules: &Rules) -> Hitbox {
        let Self { source, team, frame, pitch_rad, charge, wielded } = *self;
        let at = rules[def].solid(0, frame, pitch_rad, charge).at;
        let (life, victims, flying) = (Life::New, Default::default(), None);
        Hitbox { def, source, team, life, wielded, age: 0, frame, pitch_rad, charge, at, previous: at, victims, flying }
    }

    fn projectile(&self, def: ProjectileId, offset: Vec3, direction: Vec3, rules: &Rules) -> Hitbox {
        let velocity =
            flight::launch_velocity(rules, rules[def].flight, offset, direction, self.pitch_rad, self.charge);
        let velocity = self.frame.vector(velocity);
        // It starts on this side of any wall between the thrower and its offset.
        let (hand, start) = (self.frame.origin + Vec3::Y * offset.y.max(CLEARANCE_M), self.frame.point(offset));
        let wall = rules.arena.level.ray(hand, start);
        let origin = wall.map_or(start, |touch| touch.point + touch.normal * CLEARANCE_M);
        let frame = Frame { origin, facing: rules.mode.plane.heading(flat(velocity)).unwrap_or(self.frame.facing) };
        let hitbox = Self { frame, wielded: false, ..*self }.hitbox(rules[def].hitbox, rules);
        Hitbox { flying: Some(Flying { def, velocity, resting: false }), ..hitbox }
    }

    fn retire_oldest(&self, def: ProjectileId, hitboxes: &mut [Hitbox], rules: &Rules) {
        let (Some(most), Some(owner)) = (rules[def].most_per_owner, self.source.owner) else { return };
        let newest_first = hitboxes.iter_mut().rev().filter(|hitbox| hitbox.is_projectile_of(owner, def));
        for hitbox in newest_first.skip(usize::from(most).saturating_sub(1)) {
            hitbox.life = Life::Gone;
        }
    }
}

/// Adds a hitbox, unless the mode's limit is reached.
pub(super) fn add(hitboxes: &mut Vec<Hitbox>, rules: &Rules, hitbox: Hitbox) -> bool {
    let fits = hitboxes.len() < rules.mode.limits.hitboxes as usize;
    if fits {
        hitboxes.push(hitbox);
    }
    fits
}

/// Sets off the projectile at `index`, where it is.
pub(super) fn explode(hitboxes: &mut Vec<Hitbox>, index: usize, rules: &Rules, log: &mut Log) {
    let Hitbox { source, team, frame, charge, flying: Some(flying), .. } = hitboxes[index] else { return };
    log.add(source, frame.origin, EventKind::Exploded(flying.def));
    for (part, effect) in (1..).zip(&rules[flying.def].explosion) {
        let entry = crate::random::scramble(u64::from(source.entry) << 8 | part) as u32;
        let maker = Maker { source: Source { entry, ..source }, team, frame, pitch_rad: 0.0, charge, wielded: false };
        maker.make(effect, hitboxes, rules, log);
    }
}
