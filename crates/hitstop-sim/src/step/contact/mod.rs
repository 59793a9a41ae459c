//! Contacts are found, then judged, then applied.

mod apply;
mod claim;
mod clash;
mod find;
mod hold;
mod judge;
mod knockback;
mod review;

pub(super) use apply::apply;
pub use claim::Claimed;
pub(super) use claim::weigh_claims;
pub(super) use clash::{Flier, clash_projectiles};
pub(super) use find::find;
pub(super) use hold::end_holds;
pub(super) use judge::judge;
pub use review::Hit;

use crate::rules::HitboxId;
use crate::shape::{Segment, Solid};
use crate::world::Defence;
use crate::{CharacterId, Impact, Points, Source};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A hitbox and a character that met, or nearly did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// Whose hitbox, from which action.
    pub source: Source,
    /// Which hitbox.
    pub hitbox: HitboxId,
    /// Its shape at the end of the tick.
    pub solid: Solid,
    /// Whom it met.
    pub victim: CharacterId,
    /// Which of the victim's hurtboxes.
    pub hurtbox: u8,
    /// The line of that hurtbox in the world, as it was tested.
    pub line: Segment,
    /// The distance between the two shapes; 0 or less if they touched.
    pub gap_m: f32,
    /// Midway between the two shapes.
    pub point: Vec3,
    /// What came of it.
    pub verdict: Verdict,
    /// How the victim was rewound, if it was.
    pub rewind: Option<Rewind>,
    /// The victim's, as it was tested.
    defence: Defence,
    victim_facing: Vec2,
    /// The hitbox's index in the world; `None` for the end of a throw's hold.
    live: Option<usize>,
    pub(super) victim_index: usize,
    attacker_index: Option<usize>,
    /// How far the victim is, for a hitbox that has room only for the nearest.
    distance_m: f32,
    /// The way that knockback points, along the ground.
    outward: Vec2,
    charge: f32,
    /// The damage and knockback factor that custom rules gave it.
    changed: Option<(Points, f32)>,
}

/// How a victim was put back to where its attacker saw it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rewind {
    /// How long before the end of the tick that was.
    pub ticks: f32,
    /// The attacker's claim about the victim's pose, if the shot had one.
    pub claim: Option<Claimed>,
}

/// The rule that decided a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// It landed.
    Hit(Impact),
    /// A throw took hold.
    Grabbed,
    /// A throw was escaped, or met an equal one.
    ThrowBroken,
    /// A hitbox that does no harm itself, such as a mine's trigger, noticed the victim.
    Sensed,
    /// The shapes did not touch.
    Missed,
    /// This hitbox had hit this victim before.
    AlreadyHit,
    /// Nothing hits in this phase.
    Harmless,
    /// The level is between them.
    BehindWall,
    /// The victim could not be hit.
    Invulnerable,
    /// The attack cannot touch one who is airborne, stunned or down, as the victim was.
    Untouchable,
    /// The combo had juggled the victim as often as it may.
    JuggleLimit,
    /// Nearer victims used up the hitbox's targets.
    TargetLimit,
    /// The victim's own attack won.
    LostPriority,
    /// Another attack landed on the victim on this tick, and this one stays live.
    OneHitPerTick,
    /// The custom rules refused it.
    Refused,
}

impl Verdict {
    /// Whether the hitbox is done with this victim.
    pub fn lands(self) -> bool {
        matches!(self, Self::Hit(_) | Self::Grabbed | Self::ThrowBroken | Self::Sensed)
    }
}
