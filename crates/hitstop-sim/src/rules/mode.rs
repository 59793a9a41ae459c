//! A mode: which mechanisms are on, and their numbers. No rule asks which mode it is in.

use super::Flow;
use crate::Buttons;
use glam::Vec2;

/// A way to play.
#[derive(Clone, Debug)]
pub struct Mode {
    /// Its name in the pack.
    pub name: String,
    /// Ticks per second.
    pub tick_hz: u16,
    /// Where characters can move.
    pub plane: Plane,
    /// Which way a character faces when no move turns it.
    pub facing: Facing,
    /// How clients learn what happens.
    pub sync: SyncStyle,
    /// How much a room can hold.
    pub limits: Limits,
    /// How many teams players are dealt into; 0 for none.
    pub teams: u8,
    /// Whether each player gets a colour by chance, and not the first that is free.
    pub random_colours: bool,
    /// Whether attacks hit the attacker's team.
    pub friendly_fire: bool,
    /// How long before the end of a lock a press is remembered.
    pub buffer_ticks: u8,
    /// How targets are picked.
    pub target_lock: TargetLock,
    /// How bodies keep each other out.
    pub pushing: Pushing,
    /// What a KO leads to.
    pub lives: Lives,
    /// How hits are judged.
    pub combat: Combat,
    /// The phases.
    pub flow: Flow,
}

impl Mode {
    /// The length of a tick.
    pub fn tick_s(&self) -> f32 {
        1.0 / f32::from(self.tick_hz)
    }

    /// The numbers of area sync, if that is its style.
    pub fn area(&self) -> Option<&Area> {
        match &self.sync {
            SyncStyle::Full => None,
            SyncStyle::Area(area) => Some(area),
        }
    }

    /// The nearest number of ticks to this many frames. Some time never rounds down to none.
    pub(crate) fn ticks_of_frames(&self, frames: u16) -> u16 {
        let ticks = (u32::from(frames) * u32::from(self.tick_hz) + 30) / 60;
        u16::try_from(ticks).unwrap_or(u16::MAX).max(frames.min(1))
    }
}

/// Where characters can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// Anywhere.
    Free,
    /// Along X and up, facing exactly +X or -X. Aim is ignored.
    Line,
}

impl Plane {
    /// The nearest way to `direction` (world X, Z) that a character can face, if it points anywhere.
    pub fn heading(self, direction: Vec2) -> Option<Vec2> {
        match self {
            Self::Free => (direction.length_squared() > 1e-8).then(|| direction.normalize()),
            Self::Line => (direction.x != 0.0).then(|| Vec2::new(direction.x.signum(), 0.0)),
        }
    }
}

/// Which way a free character faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// The way that it moves, or its locked target unless it sprints.
    Movement,
    /// The way that it aims.
    Aim,
    /// The nearest opponent, while on the ground.
    Opponent,
}

/// How clients learn what happens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SyncStyle {
    /// Every client gets every input, and runs the whole world.
    Full,
    /// A client learns only of what is near it, and predicts only its own character.
    Area(Area),
}

/// The numbers of area sync.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// How far a client sees, along the ground.
    pub view_distance_m: f32,
    /// How often it is worked out whom a client sees; at least 1.
    pub refresh_ticks: u16,
    /// How far a track can stray from its character before it gets a new keyframe; at least 0.01.
    pub tolerance_m: f32,
    /// The most payload that one client is sent in a second.
    pub budget_bytes_s: u32,
    /// How far back a player's melee and shots can be tested: at most 127. 0 turns rewind off.
    pub rewind_ticks: u16,
    /// The largest delta from the server's animation snapshot at which a shot's claim is used.
    pub claim_threshold: f32,
}

/// How much a room can hold. At a limit, the next join, hitbox or projectile does not happen.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How many players a match needs.
    pub min_players: u16,
    /// How many players can join.
    pub players: u16,
    /// Live hitboxes and projectiles together.
    pub hitboxes: u32,
}

/// How targets are picked: by distance, and by angle from the aim.
#[derive(Clone, Copy, Debug)]
pub struct TargetLock {
    /// The furthest that a target can be.
    pub range_m: f32,
    /// How much better another must be to take over: 0.3 is 30%.
    pub switch_margin: f32,
}

/// How bodies keep each other out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pushing {
    /// They do not.
    Off,
    /// They ease apart, and the lighter moves more.
    Soft {
        /// The share of an overlap that is undone on each tick, from 0 to 1.
        share: f32,
    },
    /// On a line, they never overlap, even at the bounds.
    Solid {
        /// How far apart two can get. One who walks on is stopped, and the other is not dragged.
        most_apart_m: Option<f32>,
    },
}

/// What a KO leads to.
#[derive(Clone, Copy, Debug)]
pub struct Lives {
    /// How many KOs put a player out of the match. With `None`, nobody is eliminated.
    pub stocks: Option<u8>,
    /// From a KO to the respawn. With `None`, only a phase brings a player back.
    pub respawn_ticks: Option<u16>,
    /// How long nothing can hit one who respawns.
    pub invulnerable_ticks: u16,
    /// For how long after a hit a KO goes to the attacker.
    pub credit_ticks: u16,
}

/// How hits are judged. `None` and `false` turn a mechanism off.
#[derive(Clone, Debug)]
pub struct Combat {
    /// The launch formula.
    pub launch: Launch,
    /// The freeze on a hit.
    pub hitstop: Option<Hitstop>,
    /// How characters guard.
    pub guard: Option<Guard>,
    /// Whether, when two hit each other on one tick, only the higher priority lands.
    pub priority: bool,
    /// Whether at most one attack lands on a character per tick. The others stay live.
    pub one_hit_per_tick: bool,
    /// Whether opposing projectiles cancel each other.
    pub projectiles_clash: bool,
    /// The reward for a hit during startup.
    pub counter_hit: Option<CounterHit>,
    /// How a combo's later hits weaken.
    pub scaling: Option<Scaling>,
    /// How many hits one combo can land on a victim who is already in the air.
    pub juggle_limit: Option<u8>,
    /// Falling down and getting up.
    pub knockdown: Option<Knockdown>,
    /// How throws are escaped.
    pub throw_escape: ThrowEscape,
}

/// Turns a launch's magnitude M into motion.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    /// The speed, in m/s, per unit of M.
    pub speed: f32,
    /// Frames of hitstun per unit of M. The product is rounded down, then turned into ticks.
    pub stun_frames: f32,
    /// The most that the stick bends the heading.
    pub bend_rad: f32,
}

/// A hit freezes for `base_frames + damage / damage_per_frame` frames, rounded down.
#[derive(Clone, Copy, Debug)]
pub struct Hitstop {
    /// The freeze of a hit that does no damage.
    pub base_frames: f32,
    /// The damage that adds a frame; above 0.
    pub damage_per_frame: f32,
    /// The longest freeze.
    pub most_frames: u8,
}

/// How characters guard. Either way they must be on the ground, and free or already guarding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guard {
    /// By holding the guard button, against attacks from the front.
    Button,
    /// By holding the stick away from the way that they face, or by the button.
    HoldBack,
}

/// The reward for a hit during startup.
#[derive(Clone, Copy, Debug)]
pub struct CounterHit {
    /// Multiplies the damage.
    pub damage_factor: f32,
    /// Added to the hitstun.
    pub extra_stun_ticks: u16,
}

/// How a combo's later hits weaken.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    /// The share of the damage that is lost for each earlier hit.
    pub step: f32,
    /// The least share that is left.
    pub least: f32,
}

/// A victim of a hit that knocks down, or of a juggle, is stunned until it lands, lies there, and gets up.
#[derive(Clone, Copy, Debug)]
pub struct Knockdown {
    /// How long it lies; at least 1.
    pub down_ticks: u16,
    /// How long it takes to get up, during which nothing can hit it; at least 1.
    pub wake_up_ticks: u16,
}

/// How throws are escaped. Two equal throws on one tick break in the same way.
#[derive(Clone, Copy, Debug)]
pub struct ThrowEscape {
    /// Pressing any of these escapes.
    pub buttons: Buttons,
    /// How far both are pushed.
    pub pushback_m: f32,
    /// How long both are stunned; at least 1.
    pub stun_ticks: u16,
}
