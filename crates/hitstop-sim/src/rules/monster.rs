//! Monsters: the brain that a kind of character can have, and where monsters live.

use super::{KindId, MoveId, Spawn};
use crate::Points;
use glam::Vec3;

/// The team of every monster.
pub const MONSTER_TEAM: u8 = u8::MAX;
/// The most monsters in one arena.
pub const MAX_MONSTERS: usize = 200_000;
/// The most attacks of one brain, and the most points of one route.
pub const MAX_BRAIN_ENTRIES: usize = 255;

/// What makes a kind of character a monster's template. Distances are between feet.
#[derive(Clone, Debug)]
pub struct Brain {
    /// It gives chase to a player who comes this near.
    pub notice_m: f32,
    /// It gives up when it is this far from its spawn point.
    pub leash_m: Option<f32>,
    /// What it can do to its target. With none it never chases, even when it is hit.
    pub attacks: Vec<MonsterAttack>,
    /// Whom it turns to when an attack ends.
    pub retarget: Retarget,
    /// Replaces the knockback of any hit that has some.
    pub pushed: Option<Pushed>,
    /// For how long after a stun begins it starts no attack.
    pub flinch_ticks: u16,
    /// How much damage it shrugs off. The next hit stuns it; then nothing does until it has finished an attack.
    pub poise: Option<Points>,
    /// How long it stands at each point of a patrol.
    pub patrol_wait_ticks: u16,
    /// The share of its speed that it patrols at, from 0 to 1.
    pub patrol_pace: f32,
    /// How long it can be blocked on its way home before it is put there; at least 1.
    pub blocked_ticks: u16,
    /// How long its body lies before it is removed.
    pub corpse_ticks: u16,
    /// From its death until it is back. With `None`, only a new round brings it back.
    pub respawn_ticks: Option<u16>,
}

/// One of a monster's moves. It can be used when its target is in range, and its cooldown and conditions allow.
///
/// Of those that can be used, the first without a weight is taken; if all have weights, one is drawn by them.
#[derive(Clone, Copy, Debug)]
pub struct MonsterAttack {
    /// The move. It needs no slot.
    pub starts: MoveId,
    /// The nearest that the target can be.
    pub least_range_m: f32,
    /// The furthest that the target can be.
    pub range_m: f32,
    /// Whether the monster is in the ranged state while it runs, and not the melee one.
    pub ranged: bool,
    /// At least 1.
    pub weight: Option<u16>,
    /// It is used while the share of health that is left is above the first and at most the second, from 0 to 1.
    pub health: (f32, f32),
}

/// Whom a monster turns to when an attack ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retarget {
    /// The same player.
    Keep,
    /// The nearest player that it notices.
    Nearest,
    /// Whoever hit it last.
    LastAttacker,
    /// Any player that it notices.
    Random,
}

/// How a monster reels from a hit.
#[derive(Clone, Copy, Debug)]
pub struct Pushed {
    /// How far.
    pub distance_m: f32,
    /// Over how long, which is also its stun; at least 1.
    pub ticks: u16,
}

/// Where one monster lives. The monster of the first has id 1, and so on; players' ids follow.
#[derive(Clone, Debug)]
pub struct MonsterSpawn {
    /// A kind with a brain.
    pub kind: KindId,
    /// Where it starts, and goes back to.
    pub spawn: Spawn,
    /// The points that it patrols, in a loop. With none it stands.
    pub route: Vec<Vec3>,
}
