//! All that enters the simulation: quantised inputs and ordered commands.

use crate::rules::{CounterId, KindId, Spawn};
use crate::units::nearest;
use crate::{CharacterId, Points, Snapshot};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_2, TAU};

/// How many move slots an [`Input`] has.
pub const SLOTS: u8 = 6;

bitflags::bitflags! {
    /// A set of buttons.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Buttons: u16 {
        /// The first move slot.
        const SLOT_1 = 1 << 0;
        /// The second move slot.
        const SLOT_2 = 1 << 1;
        /// The third move slot.
        const SLOT_3 = 1 << 2;
        /// The fourth move slot.
        const SLOT_4 = 1 << 3;
        /// The fifth move slot.
        const SLOT_5 = 1 << 4;
        /// The sixth move slot.
        const SLOT_6 = 1 << 5;
        /// Jump; with crouch, drop through a one-way platform. In a motion input it is "up".
        const JUMP = 1 << 6;
        /// Dash on the ground, dodge in the air.
        const DASH = 1 << 7;
        /// Run faster while held.
        const SPRINT = 1 << 8;
        /// Crouch, slide when running, fall fast in the air. In a motion input it is "down".
        const CROUCH = 1 << 9;
        /// Guard while held, in modes that guard by button.
        const GUARD = 1 << 10;
        /// Held to vote for the next match. It is read even in phases that ignore input.
        const READY = 1 << 11;
    }
}

impl Buttons {
    /// All the move slots.
    pub const SLOTS: Self = Self::from_bits_truncate((1 << SLOTS) - 1);

    /// The button of a move slot, counted from 0; empty past the last slot.
    pub fn slot(slot: u8) -> Self {
        if slot < SLOTS { Self::from_bits_truncate(1 << slot) } else { Self::empty() }
    }
}

/// A stick position along the world's X and Z, from -127 to 127.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stick {
    /// Along world X.
    pub x: i8,
    /// Along world Z.
    pub z: i8,
}

impl Stick {
    /// The nearest stick position to `direction` (world X, Z), cut to length 1. What is not finite is neutral.
    pub fn new(direction: Vec2) -> Self {
        let scaled = direction.clamp_length_max(1.0) * 127.0;
        Self { x: nearest(scaled.x) as i8, z: nearest(scaled.y) as i8 }
    }

    /// The stick as a vector no longer than 1, so that a diagonal is no faster.
    pub fn vector(self) -> Vec2 {
        let raw = Vec2::new(f32::from(self.x), f32::from(self.z)) / 127.0;
        if raw.length_squared() > 1.0 { raw.normalize() } else { raw }
    }
}

/// Where a player looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Aim {
    /// In 65,536ths of a turn, from +Z toward +X.
    pub yaw: u16,
    /// In 65,536ths of a turn, upward. A quarter turn either way is the most that counts.
    pub pitch: i16,
}

impl Aim {
    const STEP_RAD: f32 = TAU / 65_536.0;

    /// The nearest aim to these angles.
    pub fn new(yaw_rad: f32, pitch_rad: f32) -> Self {
        let steps = |rad: f32| nearest(rad / Self::STEP_RAD);
        Self { yaw: steps(yaw_rad) as u16, pitch: steps(pitch_rad.clamp(-FRAC_PI_2, FRAC_PI_2)) as i16 }
    }

    /// The aim along `direction`, which need not have length 1.
    pub fn along(direction: Vec3) -> Self {
        // Adding zero turns -0 into 0, which `atan2` would tell apart.
        let (x, z) = (direction.x + 0.0, direction.z + 0.0);
        Self::new(libm::atan2f(x, z), libm::atan2f(direction.y, Vec2::new(x, z).length()))
    }

    /// The yaw, from 0 to a full turn.
    pub fn yaw_rad(self) -> f32 {
        f32::from(self.yaw) * Self::STEP_RAD
    }

    /// The pitch, within a quarter turn of level.
    pub fn pitch_rad(self) -> f32 {
        f32::from(self.pitch.clamp(-16_384, 16_384)) * Self::STEP_RAD
    }

    /// The level part of the aim, as a unit vector in world X and Z. It is exact along the axes.
    pub fn facing(self) -> Vec2 {
        let (sin, cos) = libm::sincosf(f32::from(self.yaw % 16_384) * Self::STEP_RAD);
        [Vec2::new(sin, cos), Vec2::new(cos, -sin), Vec2::new(-sin, -cos), Vec2::new(-cos, sin)]
            [usize::from(self.yaw / 16_384)]
    }

    /// The aim as a unit vector.
    pub fn direction(self) -> Vec3 {
        let (up, level) = libm::sincosf(self.pitch_rad());
        let facing = self.facing() * level;
        Vec3::new(facing.x, up, facing.y)
    }
}

/// The moment that a player was looking at: the low 16 bits of its time in 256ths of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seen(pub u16);

/// What a player, bot or monster does on one tick. Every value of every field is safe to play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    /// Which way to move. On a line only X counts.
    pub stick: Stick,
    /// Where to attack and shoot.
    pub aim: Aim,
    /// The target that the player has locked. With none, each move that tracks picks its own.
    pub target: Option<CharacterId>,
    /// The buttons that are down.
    pub held: Buttons,
    /// The buttons that went down since the last input, even if they are up again.
    pub pressed: Buttons,
    /// Under area sync, when the others were where the player saw them. A client fills this in.
    pub seen: Option<Seen>,
}

impl Input {
    /// The guess for the tick after this one: the same, but without repeating a press.
    pub fn repeated(self) -> Self {
        Self { pressed: Buttons::empty(), ..self }
    }

    /// Hands off the controls, still looking the same way.
    pub fn neutral(self) -> Self {
        Self { aim: self.aim, ..Self::default() }
    }

    /// The direction that motion inputs read, as on a number pad: 5 is neutral, 6 is +X, 2 is crouch, 8 is jump.
    pub fn numpad(self) -> u8 {
        let column = 1 + u8::from(self.stick.x > -48) + u8::from(self.stick.x >= 48);
        let row = if self.held.contains(Buttons::CROUCH) { 0 } else { 1 + u8::from(self.held.contains(Buttons::JUMP)) };
        row * 3 + column
    }
}

/// A change that the host makes. One that names an unknown character or kind does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Adds a player, unless the mode's limit of players is reached.
    Join {
        /// At least [`World::next_id`](crate::World::next_id), and above that of any earlier join on this tick.
        id: CharacterId,
        /// Which character to play.
        kind: KindId,
        /// From 1; with `None`, the smallest of the mode's teams, if it has any.
        team: Option<u8>,
    },
    /// Removes a character, with its hitboxes and projectiles.
    Leave(CharacterId),
    /// Starts again from the mode's first phase.
    Restart,
    /// Puts a character somewhere, at rest. For training, scenarios and benchmarks.
    Place(CharacterId, Spawn),
    /// Sets the damage that a character has taken. For training and scenarios.
    SetDamage(CharacterId, Points),
    /// Sets one of a character's counters, within its range. For training and scenarios.
    SetCounter(CharacterId, CounterId, i32),
    /// Says how a player saw the target of the shot that it fires on this tick.
    Claim {
        /// The shooter.
        by: CharacterId,
        /// Whom it shot at.
        target: CharacterId,
        /// The target's animation on the shooter's screen.
        snapshot: Snapshot,
    },
}

/// All that enters one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    /// Each player's input, in any order. A player without one is neutral.
    pub players: Vec<(CharacterId, Input)>,
    /// Applied in this order, before anything else.
    pub commands: Vec<Command>,
}

impl Inputs {
    /// Empties the lists and keeps their memory.
    pub fn clear(&mut self) {
        self.players.clear();
        self.commands.clear();
    }
}
