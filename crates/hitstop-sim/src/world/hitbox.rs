//! A live hitbox or projectile.

use crate::rules::{HitboxDef, HitboxId, MAX_TARGETS, ProjectileId};
use crate::shape::{Aabb, Frame, Placement, Solid, tilted};
use crate::{CharacterId, Rules, Source};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hitbox {
    pub def: HitboxId,
    pub source: Source,
    /// Its owner's team when it was made.
    pub team: u8,
    pub life: Life,
    /// Whether a timeline made it, so that it is tied to its owner's body and stage.
    pub wielded: bool,
    pub age: u16,
    /// The space that its path is in.
    pub frame: Frame,
    pub pitch_rad: f32,
    pub charge: f32,
    pub at: Placement,
    /// Where this tick's sweep starts.
    pub previous: Placement,
    pub victims: ArrayVec<[CharacterId; MAX_TARGETS]>,
    pub flying: Option<Flying>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Life {
    /// Its first tick is still to come.
    New,
    Live,
    /// Its owner has set it off.
    Detonated,
    /// It met the level: the way there is still tested, and then it is gone.
    Ending,
    Gone,
}

/// What makes a hitbox a projectile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flying {
    pub def: ProjectileId,
    pub velocity: Vec3,
    pub resting: bool,
}

impl Hitbox {
    pub(crate) fn solid(&self, rules: &Rules) -> Solid {
        Solid { shape: rules[self.def].shape, at: self.at }
    }

    /// A box that holds it all through this tick.
    pub(crate) fn swept_bounds(&self, rules: &Rules) -> Aabb {
        let solid = self.solid(rules);
        solid.bounds().union(Solid { at: self.previous, ..solid }.bounds())
    }

    /// Whether it can touch anybody on this tick.
    pub(crate) fn is_armed(&self, rules: &Rules) -> bool {
        matches!(self.life, Life::Live | Life::Ending)
            && self.flying.is_none_or(|flying| self.age >= rules[flying.def].arming_ticks)
    }

    pub(crate) fn is_projectile_of(&self, owner: CharacterId, def: ProjectileId) -> bool {
        self.source.owner == Some(owner)
            && matches!(self.life, Life::New | Life::Live)
            && self.flying.is_some_and(|flying| flying.def == def)
    }
}

impl HitboxDef {
    /// Its shape in the world on one tick of its life, for an owner who stands, aims and has charged like this.
    pub fn solid(&self, age: u16, frame: Frame, pitch_rad: f32, charge: f32) -> Solid {
        let mut at = self.path[usize::from(age).min(self.path.len() - 1)];
        if charge > 0.0 {
            at.b += (at.b - at.a) * ((self.charged_reach_factor - 1.0) * charge);
        }
        if self.aimed && pitch_rad != 0.0 {
            (at.b, at.up) = (at.a + tilted(at.b - at.a, pitch_rad), tilted(at.up, pitch_rad));
        }
        Solid { shape: self.shape, at: frame.place(at) }
    }
}
