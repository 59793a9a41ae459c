//! A hitbox or projectile as it travels.

use crate::rules::{Flight, HitboxId};
use crate::shape::Frame;
use crate::world::{Flying, Hitbox, Life, is_tame};
use crate::{HitboxView, ProjectileView, Rules, Source, View, World};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Enough of a hitbox to draw it, now and for a while.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thing {
    /// Its stable identity, with its owner.
    pub source: Source,
    pub(super) def: HitboxId,
    pub(super) age: u16,
    pub(super) frame: Frame,
    pub(super) pitch_rad: f32,
    pub(super) charge: f32,
    pub(super) flying: Option<Flying>,
}

impl World {
    /// Every hitbox, oldest first, and whether a client must be told of it to draw it. A stage's own follow from a track.
    pub fn things<'a>(&'a self, rules: &'a Rules) -> impl Iterator<Item = (Thing, bool)> + 'a {
        self.hitboxes.iter().map(|hitbox| {
            let def = &rules[hitbox.def];
            let shows = hitbox.flying.is_some() || def.look.is_some() || hitbox.source.owner.is_none();
            (Thing::of(hitbox), shows && (!hitbox.wielded || def.persists))
        })
    }

    /// For each of the arena's pickups, the ticks until it appears.
    pub fn pickups(&self) -> impl Iterator<Item = u32> {
        self.pickups.iter().map(|wait| wait.ticks_left)
    }
}

impl Thing {
    pub(super) fn of(hitbox: &Hitbox) -> Self {
        let Hitbox { source, def, age, frame, pitch_rad, charge, flying, .. } = *hitbox;
        Self { source, def, age, frame, pitch_rad, charge, flying }
    }

    pub(super) fn hitbox(self, rules: &Rules) -> Hitbox {
        let Self { source, def, age, frame, pitch_rad, charge, flying } = self;
        let (at, life, victims) = (rules[def].solid(age, frame, pitch_rad, charge).at, Life::Live, Default::default());
        Hitbox {
            def,
            source,
            team: 0,
            life,
            wielded: false,
            age,
            frame,
            pitch_rad,
            charge,
            at,
            previous: at,
            victims,
            flying,
        }
    }

    /// Where it is.
    pub fn position(&self) -> Vec3 {
        self.frame.origin
    }

    /// How many ticks it has lived.
    pub fn age(&self) -> u16 {
        self.age
    }

    /// Whether it is a projectile that has come to rest.
    pub fn is_resting(&self) -> bool {
        self.flying.is_some_and(|flying| flying.resting)
    }

    /// Whether `rules` can have it. Check one that came from outside.
    pub fn fits(&self, rules: &Rules) -> bool {
        is_tame(self) && self.def.is_in(rules) && self.hitbox(rules).fits(rules)
    }

    /// Adds it to `view` as it will be after `ticks`, if it meets nothing and lives that long.
    pub fn show(mut self, ticks: f32, view: &mut View, rules: &Rules) {
        let (def, age) = (&rules[self.def], self.age.saturating_add(ticks as u16));
        if age >= def.ticks {
            return;
        }
        if let Some(Flying { def, mut velocity, resting }) = self.flying {
            let seconds = ticks * rules.mode.tick_s();
            let pull = match rules[def].flight {
                Flight::Arc { gravity, .. } | Flight::Mine { gravity, .. } if !resting => Vec3::Y * (gravity * seconds),
                _ => Vec3::ZERO,
            };
            self.frame.origin += (velocity - 0.5 * pull) * seconds;
            velocity -= pull;
            let (position, armed) = (self.frame.origin, age >= rules[def].arming_ticks);
            view.projectiles.push(ProjectileView { source: self.source, def, position, velocity, armed });
        }
        let solid = def.solid(age, self.frame, self.pitch_rad, self.charge);
        view.hitboxes.push(HitboxView { source: self.source, def: self.def, solid, age, look: def.look });
    }
}
