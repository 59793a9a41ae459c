//! A kind of character: how it moves, what it can take, and which press starts which move.

use super::{Body, Brain, MotionId, MoveId};
use crate::Points;
use crate::level::{Footing, Mover};
use glam::Vec3;
use std::sync::Arc;

/// A kind of character, as one mode plays it.
#[derive(Clone, Debug)]
pub struct Kind {
    /// Its name in the pack.
    pub name: String,
    /// Whether a player may choose it.
    pub playable: bool,
    /// What damage does to it.
    pub health: Health,
    /// 100 is ordinary. The heavier are launched less, and pushed aside less.
    pub weight: f32,
    /// Half its width against the level and other bodies.
    pub radius_m: f32,
    /// Its height against the level and other bodies.
    pub height_m: f32,
    /// How it gets about.
    pub movement: Movement,
    /// Its hurtboxes and baked poses.
    pub body: Arc<Body>,
    /// A press starts the first of these that fits, so longer motions come first, then narrower stances.
    pub bindings: Vec<Binding>,
    /// What drives it as a monster.
    pub brain: Option<Brain>,
}

impl Kind {
    /// Whether a slot or its brain can start this move.
    pub(crate) fn has_move(&self, of: MoveId) -> bool {
        self.bindings.iter().any(|binding| binding.starts == of)
            || self.brain.iter().flat_map(|brain| &brain.attacks).any(|attack| attack.starts == of)
    }

    /// A body of this kind, to move through the level.
    pub(crate) fn mover(&self, position: Vec3, velocity: Vec3, footing: Footing) -> Mover {
        let (radius_m, height_m, step_m) = (self.radius_m, self.height_m, self.movement.step_m);
        Mover { position, velocity, footing, radius_m, height_m, step_m }
    }
}

/// A health model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Health {
    /// Damage counts up to 999, and only a blast zone knocks out.
    Percent,
    /// This much damage knocks out.
    Bar(Points),
}

/// Speeds are in m/s, and accelerations in m/s².
#[derive(Clone, Debug)]
pub struct Movement {
    /// On the ground.
    pub speed: f32,
    /// On the ground, with sprint held.
    pub sprint_speed: f32,
    /// On the ground, away from the way it faces, as a share of the speed.
    pub backward_factor: f32,
    /// While crouching.
    pub crouch_speed: f32,
    /// How fast it reaches its speed on the ground, and stops.
    pub acceleration: f32,
    /// The most that it can steer to in the air.
    pub air_speed: f32,
    /// How fast it steers in the air. With 0, a jump keeps the arc that it starts with.
    pub air_acceleration: f32,
    /// Jumps between landings, counting the one from the ground.
    pub jumps: u8,
    /// The upward speed that a jump sets.
    pub jump_speed: f32,
    /// The upward speed that is left when jump is let go early.
    pub short_hop_speed: f32,
    /// For how long after a jump letting go counts as early. 0 turns short hops off.
    pub short_hop_ticks: u16,
    /// Downward acceleration.
    pub gravity: f32,
    /// The fastest that gravity makes it fall.
    pub fall_speed: f32,
    /// The least downward speed while crouch is held past the top of a jump. 0 turns fast falls off.
    pub fast_fall_speed: f32,
    /// How fast a launch slows along the ground.
    pub stunned_friction: f32,
    /// How fast a launch slows, level with the ground, in the air.
    pub stunned_drag: f32,
    /// The highest ledge that it walks up.
    pub step_m: f32,
    /// The dash button on the ground.
    pub dash: Option<Burst>,
    /// The dash button in the air, once per airtime.
    pub dodge: Option<Burst>,
    /// Crouch while running. It slows evenly to a stop.
    pub slide: Option<Burst>,
}

/// A short, committed movement: a dash, dodge or slide.
#[derive(Clone, Copy, Debug)]
pub struct Burst {
    /// In m/s.
    pub speed: f32,
    /// How long it lasts; at least 1.
    pub ticks: u16,
    /// For how many of its first ticks nothing can hit.
    pub invulnerable_ticks: u16,
    /// From its start until it can be used again.
    pub cooldown_ticks: u16,
}

bitflags::bitflags! {
    /// How a character stands. One who is not in the air is either crouching or standing.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Stances: u8 {
        /// On the ground, upright.
        const STANDING = 1;
        /// On the ground, with crouch held.
        const CROUCHING = 2;
        /// Off the ground.
        const AIRBORNE = 4;
    }
}

/// Which press starts a move.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// The slot, from 0. With `None`, finishing the motion is the press, as in a double tap.
    pub slot: Option<u8>,
    /// The stances that it works from.
    pub stances: Stances,
    /// The motion that must lead up to the press.
    pub motion: Option<MotionId>,
    /// The move. If the move's conditions do not hold, the next binding is tried.
    pub starts: MoveId,
}

/// The most motion inputs in one mode.
pub const MAX_MOTIONS: usize = 16;
/// The most steps in one motion input.
pub const MAX_MOTION_STEPS: usize = 8;

/// A sequence of directions, such as a quarter circle.
#[derive(Clone, Debug)]
pub struct Motion {
    /// Its name in the pack.
    pub name: String,
    /// In the order that they are entered.
    pub steps: Vec<MotionStep>,
    /// The longest from leaving the first step to the press. Hitstop does not count.
    pub window_ticks: u16,
}

/// One direction of a motion.
#[derive(Clone, Copy, Debug)]
pub struct MotionStep {
    /// Bit `n` allows number pad direction `n`, where 6 is forward, 2 is down and 5 is neutral.
    pub directions: u16,
    /// How long it must be held, for a charge; at most 255.
    pub hold_ticks: u16,
}

/// An effect on a character that wears off.
#[derive(Clone, Debug)]
pub struct Status {
    /// Its name in the pack.
    pub name: String,
    /// Multiplies walking and air speed.
    pub speed_factor: f32,
    /// Multiplies damage taken from hits.
    pub taken_factor: f32,
    /// Damage at the end of each period; negative heals.
    pub damage: Points,
    /// At least 1.
    pub period_ticks: u16,
}

/// Gives a status, or renews it.
#[derive(Clone, Copy, Debug)]
pub struct Inflict {
    /// Which one.
    pub status: super::StatusId,
    /// For how long.
    pub ticks: u16,
}
