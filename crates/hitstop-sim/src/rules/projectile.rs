//! Projectiles: hitboxes that fly, fall or lie in wait.

use super::{CueId, Effect, HitboxId};

/// A kind of projectile.
#[derive(Clone, Debug)]
pub struct ProjectileDef {
    /// Its name in the pack.
    pub name: String,
    /// What it carries, and how long it lives. The hitbox's path is in the projectile's own space.
    pub hitbox: HitboxId,
    /// How it moves.
    pub flight: Flight,
    /// How long after launch it starts to touch characters.
    pub arming_ticks: u16,
    /// What sets off the explosion. The level otherwise ends one that flies straight, and the others rest on it.
    pub explodes: Explodes,
    /// What it leaves when it goes off. A chain of projectiles must end.
    pub explosion: Vec<Effect>,
    /// How many of them one owner can have; launching another removes the oldest.
    pub most_per_owner: Option<u8>,
    /// How the game should draw it.
    pub look: Option<CueId>,
}

/// How a projectile moves.
#[derive(Clone, Copy, Debug)]
pub enum Flight {
    /// In a line.
    Straight {
        /// In m/s.
        speed: f32,
        /// Whether it tilts with the owner's pitch.
        aimed: bool,
    },
    /// In an arc that comes down, level with the thrower's feet, at the aimed distance. That is where the line of aim
    /// meets the ground, or the reach if that is nearer.
    Arc {
        /// The reach without any charge.
        reach_m: f32,
        /// The reach at a full charge.
        charged_reach_m: f32,
        /// How long it is in the air; at least 1.
        ticks: u16,
        /// In m/s².
        gravity: f32,
    },
    /// It drops, and lies where it lands.
    Mine {
        /// How fast it is tossed, in m/s.
        speed: f32,
        /// In m/s².
        gravity: f32,
    },
}

bitflags::bitflags! {
    /// What sets a projectile off. A second press is up to the move: see [`Move::detonates`](super::Move::detonates).
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Explodes: u8 {
        /// Touching a character, or losing a clash.
        const ON_CONTACT = 1;
        /// Touching the ground or a wall.
        const ON_GROUND = 2;
        /// The end of its life.
        const ON_EXPIRY = 4;
    }
}
