//! Hitboxes, and what a hit does.

use super::{CounterChange, CueId, Inflict};
use crate::Points;
use crate::shape::{Placement, Shape};
use glam::Vec2;

/// The most victims of one hitbox.
pub const MAX_TARGETS: usize = 16;

/// A volume that hits.
#[derive(Clone, Debug)]
pub struct HitboxDef {
    /// The move, projectile or hazard that it belongs to, for tools to show.
    pub name: String,
    /// Its cross-section around the path's line.
    pub shape: Shape,
    /// Where it is on each tick of its life, in its owner's own space, with any bone baked in. The last entry holds
    /// for the rest of its life, so one entry is enough for a hitbox that does not swing.
    pub path: Vec<Placement>,
    /// How long it lives; at least 1. For a projectile's hitbox, this is the projectile's life.
    pub ticks: u16,
    /// Whether it moves and turns with its owner, or stays where it appeared.
    pub follows: bool,
    /// Whether it outlives the stage that made it. Those of projectiles, explosions and hazards always do.
    pub persists: bool,
    /// Whether it tilts about its near end with the owner's pitch.
    pub aimed: bool,
    /// Whether it counts as its owner's body: the owner shares its hitstop, and it can lose on priority.
    pub melee: bool,
    /// Its length at a full charge, over its length without any.
    pub charged_reach_factor: f32,
    /// From 1 to [`MAX_TARGETS`]. It is gone once it has hit this many.
    pub max_targets: u8,
    /// Whom it looks for.
    pub affects: Affects,
    /// With `None` it only senses, as a mine's trigger does.
    pub hit: Option<Hit>,
    /// How the game should draw it while it lives.
    pub look: Option<CueId>,
}

bitflags::bitflags! {
    /// Whom a hitbox looks for, by side.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Affects: u8 {
        /// Those on another team or none; with friendly fire, the owner's team too.
        const ENEMIES = 1;
        /// The owner's team.
        const ALLIES = 2;
        /// The owner.
        const OWNER = 4;
    }

    /// Whom an attack can touch, by what they are doing. All that apply to the victim must be set.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Touches: u8 {
        /// One on the ground.
        const GROUNDED = 1;
        /// One in the air.
        const AIRBORNE = 2;
        /// One in hitstun or blockstun, or held by a throw.
        const STUNNED = 4;
        /// One who is knocked down.
        const DOWN = 8;
    }
}

/// What a hitbox does to its victim.
#[derive(Clone, Debug)]
pub struct Hit {
    /// Negative heals.
    pub damage: Points,
    /// Its damage at a full charge, over its damage without any.
    pub charged_damage_factor: f32,
    /// With `None` it neither stuns nor freezes.
    pub knockback: Option<Knockback>,
    /// Replaces the mode's hitstop, in modes that have any.
    pub hitstop_ticks: Option<u8>,
    /// When two attackers hit each other on one tick, the higher wins. Likewise when projectiles meet.
    pub priority: i8,
    /// Which guard stops it.
    pub height: Height,
    /// The stun of one who guards it.
    pub blockstun_ticks: u16,
    /// The damage to one who guards it.
    pub chip: Points,
    /// How far one who guards it is pushed.
    pub pushback_m: f32,
    /// Whom it can touch.
    pub touches: Touches,
    /// Makes it a throw, which ignores guard and armour, and holds its victim for this long before it lands. The
    /// victim escapes by pressing the mode's escape button in that time.
    pub throw_escape_ticks: Option<u8>,
    /// Whether the victim falls down, in modes with knockdown.
    pub knocks_down: bool,
    /// What the victim gets.
    pub statuses: Vec<Inflict>,
    /// Changes to the attacker's counters when it hits.
    pub attacker_counters: Vec<CounterChange>,
    /// Changes to the victim's counters when it hits.
    pub victim_counters: Vec<CounterChange>,
    /// The effect or sound of the hit.
    pub cue: Option<CueId>,
}

/// Which guard stops a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Height {
    /// Only a standing one.
    High,
    /// Either.
    Mid,
    /// Only a crouching one.
    Low,
    /// Neither.
    Unguardable,
}

/// How a hit moves and stuns its victim. Outward is away from the attacker's body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knockback {
    /// Grows with the victim's damage, by the mode's [`Launch`](super::Launch) rule.
    Launch {
        /// The part that is the same at any damage.
        base: f32,
        /// The part that doubles at 100%.
        growth: f32,
        /// A unit vector: X outward, Y up.
        direction: Vec2,
    },
    /// Set speeds and a set stun.
    Fixed {
        /// In m/s: X outward, Y up.
        velocity: Vec2,
        /// The hitstun.
        stun_ticks: u16,
    },
    /// A set distance over a set time, and a set stun.
    Push {
        /// How far outward.
        distance_m: f32,
        /// How long the push takes; at least 1. The stun lasts at least as long.
        ticks: u16,
        /// The hitstun.
        stun_ticks: u16,
    },
}
