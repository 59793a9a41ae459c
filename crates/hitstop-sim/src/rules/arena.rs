//! Where a match is played.

use super::{CounterChange, CueId, HitboxId, Inflict, MonsterSpawn};
use crate::Points;
use crate::level::Level;
use crate::shape::Aabb;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// No place in an arena is further than this from the origin along any axis, which keeps a millimetre exact.
pub const MAX_COORDINATE_M: f32 = 4000.0;

/// An arena.
#[derive(Clone, Debug)]
pub struct Arena {
    /// Its name in the pack.
    pub name: String,
    /// What bodies and projectiles collide with, the floor included.
    pub level: Level,
    /// At least one. Players take them in order as a match starts.
    pub spawns: Vec<Spawn>,
    /// Invisible walls: a character's feet stay within these.
    pub bounds: Option<Aabb>,
    /// A character whose feet leave this box is knocked out, and a projectile is gone.
    pub blast_zone: Aabb,
    /// Things to collect.
    pub pickups: Vec<Pickup>,
    /// Hitboxes of the arena's own.
    pub hazards: Vec<Hazard>,
    /// Its monsters.
    pub monsters: Vec<MonsterSpawn>,
}

/// A place to stand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    /// Where the feet go.
    pub position: Vec3,
    /// A unit vector in world X and Z.
    pub facing: Vec2,
}

/// Something that the nearest character to touch it collects.
#[derive(Clone, Debug)]
pub struct Pickup {
    /// Its name in the pack.
    pub name: String,
    /// Its centre.
    pub position: Vec3,
    /// Its size.
    pub radius_m: f32,
    /// How much damage it takes away.
    pub heal: Points,
    /// What it gives.
    pub statuses: Vec<Inflict>,
    /// What it changes.
    pub counters: Vec<CounterChange>,
    /// From the start of a round until it first appears.
    pub first_ticks: u32,
    /// From being collected until it is back; at least 1.
    pub respawn_ticks: u32,
    /// How the game should draw it.
    pub look: Option<CueId>,
}

/// A hitbox without an owner that appears again and again. Its path can move it, and its damage can be negative.
#[derive(Clone, Debug)]
pub struct Hazard {
    /// Its name in the pack.
    pub name: String,
    /// The origin of the hitbox's path.
    pub position: Vec3,
    /// What appears.
    pub hitbox: HitboxId,
    /// From the start of a round until it first appears.
    pub first_ticks: u32,
    /// From one appearance to the next; at least 1.
    pub period_ticks: u32,
}
