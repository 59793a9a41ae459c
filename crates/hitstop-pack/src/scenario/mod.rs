//! Scenarios: fighters, their inputs, and what must happen. `hitstop-lab` runs them, and `docs/lab.md` describes them.
//!
//! Times here are ticks, counted from 0. A fighter is named by its index in the [`Setup`].

mod expect;
mod read;

use glam::Vec2;
use hitstop_sim::rules::{CounterId, KindId, MoveId, Spawn};
use hitstop_sim::{Buttons, Points, Rules};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// The buttons, by their names in a scenario.
#[doc(hidden)]
pub const BUTTONS: [(&str, Buttons); 11] = [
    ("1", Buttons::SLOT_1),
    ("2", Buttons::SLOT_2),
    ("3", Buttons::SLOT_3),
    ("4", Buttons::SLOT_4),
    ("5", Buttons::SLOT_5),
    ("6", Buttons::SLOT_6),
    ("jump", Buttons::JUMP),
    ("dash", Buttons::DASH),
    ("sprint", Buttons::SPRINT),
    ("crouch", Buttons::CROUCH),
    ("guard", Buttons::GUARD),
];

/// The names of the ways in [`Heading::Own`].
#[doc(hidden)]
pub const OWN_WAYS: [(&str, Vec2); 4] =
    [("forward", Vec2::Y), ("back", Vec2::NEG_Y), ("left", Vec2::X), ("right", Vec2::NEG_X)];

/// The kinds of event that a scenario can expect.
pub(crate) const EVENTS: [&str; 20] = [
    "hit",
    "guarded",
    "move_started",
    "jumped",
    "landed",
    "dashed",
    "grabbed",
    "throw_broken",
    "launched",
    "exploded",
    "clashed",
    "shot",
    "cue",
    "status_damage",
    "collected",
    "knocked_out",
    "respawned",
    "phase_started",
    "round_ended",
    "match_ended",
];

/// The letters of a timeline, with their meanings.
#[doc(hidden)]
pub const TIMELINE_LETTERS: [(char, &str); 13] = [
    ('.', "free"),
    ('s', "startup"),
    ('c', "charging"),
    ('A', "active"),
    ('r', "recovery"),
    ('f', "frozen"),
    ('X', "struck"),
    ('h', "hitstun"),
    ('G', "guards a hit"),
    ('g', "blockstun"),
    ('d', "dashing"),
    ('k', "knocked down"),
    ('#', "knocked out"),
];

/// One checked file of a pack's `scenarios/`.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// Its file, from the pack's folder.
    pub path: String,
    /// What it shows.
    pub description: String,
    /// Those of its mode and arena.
    pub rules: Arc<Rules>,
    /// How they are changed for it.
    pub venue: Venue,
    /// With this, each fighter plays through a client.
    pub latency: Option<Latency>,
    /// Who does what.
    pub setup: Setup,
    /// How long it runs.
    pub ticks: usize,
    /// At least one.
    pub expectations: Vec<Expectation>,
}

/// Where an experiment takes place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Venue {
    /// What the fighters stand on.
    pub ground: Ground,
    /// Whether the mode's phases run. Without them, the fight never ends.
    pub phases: bool,
}

/// What the fighters stand on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// A floor that no move crosses.
    Flat {
        /// From the origin to a wall on each side.
        walls_m: Option<f32>,
    },
    /// The rules' own arena.
    Arena {
        /// Whether it keeps its hazards, pickups and monsters.
        hazards: bool,
    },
}

/// Each fighter's connection.
#[derive(Clone, Copy, Debug)]
pub struct Latency {
    /// The round trip.
    pub rtt_ms: u16,
    /// How much each packet's delay can differ.
    pub jitter_ms: u16,
    /// The share of packets that is lost each way.
    pub loss: f32,
}

/// Who does what. The same setup under the same rules gives the same match.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Seeds the world, the bots and the links.
    pub seed: u64,
    /// From 1 to 8.
    pub fighters: Vec<Fighter>,
}

/// One who takes part.
#[derive(Clone, Debug)]
pub struct Fighter {
    /// What the scenario calls it.
    pub name: String,
    /// Which character.
    pub kind: KindId,
    /// Where it is on tick 0.
    pub start: Spawn,
    /// What it has taken by then.
    pub damage: Points,
    /// The counters that do not start as usual.
    pub counters: Vec<(CounterId, i32)>,
    /// With `None`, the mode deals it one.
    pub team: Option<u8>,
    /// The level of the bot that plays it.
    pub bot: Option<u8>,
    /// What it does. Where two set the stick or the aim, the later counts.
    pub actions: Vec<Action>,
}

impl Fighter {
    /// One who is whole, and does nothing.
    pub fn new(name: &str, kind: KindId, start: Spawn) -> Self {
        let (counters, actions) = (Vec::new(), Vec::new());
        Self { name: name.into(), kind, start, damage: Points::ZERO, counters, team: None, bot: None, actions }
    }
}

/// Something that a fighter does from one tick to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// The first tick.
    pub first: i32,
    /// The last.
    pub last: i32,
    /// What.
    pub act: Act,
}

impl Action {
    /// For one tick.
    pub fn at(tick: i32, act: Act) -> Self {
        Self { first: tick, last: tick, act }
    }

    /// From a tick to the end.
    pub fn from(tick: i32, act: Act) -> Self {
        Self { first: tick, last: i32::MAX, act }
    }
}

/// What a fighter can be told to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// Gives the input that starts this move, and holds its slot.
    Move(MoveId),
    /// Presses on every tick.
    Press(Buttons),
    /// Presses on the first tick, and holds.
    Hold(Buttons),
    /// Number-pad directions, one a tick, that end on the first tick.
    Motion(Vec<u8>),
    /// Pushes the stick.
    Stick(Heading),
    /// Aims along world X and Z.
    Aim(Vec2),
    /// Aims at a fighter.
    AimAt(usize),
    /// Aims this many degrees upward.
    Pitch(f32),
    /// Locks a fighter as the target.
    Lock(usize),
    /// Has its damage set, on the first tick.
    Damage(Points),
}

/// Where a stick points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    /// To the fighter's left, and ahead of it.
    Own(Vec2),
    /// Along world X and Z.
    World(Vec2),
}

/// Something that must hold.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// Its line in the file.
    pub line: u32,
    /// When; never empty, and within the scenario.
    pub ticks: Range<usize>,
    /// What.
    pub claim: Claim,
}

/// What an [`Expectation`] says.
#[derive(Clone, Debug)]
pub enum Claim {
    /// This many events have all these facts.
    Events {
        /// How many.
        count: RangeInclusive<f64>,
        /// The first is the kind of event.
        facts: Vec<Fact>,
    },
    /// These hold of a fighter on every tick.
    Fighter(usize, Vec<Fact>),
    /// A fighter's timeline has these [`TIMELINE_LETTERS`], where `?` is any.
    Timeline(usize, String),
    /// After its last hit, a fighter can act this many frames before its victim.
    Advantage(usize, RangeInclusive<f64>),
}

/// One value in the record of a fighter or an event.
#[derive(Clone, Debug)]
pub struct Fact {
    /// Its key, with `.` for one inside another.
    pub key: String,
    /// What it must be.
    pub wanted: Wanted,
}

/// What a value must be.
#[derive(Clone, Debug)]
pub enum Wanted {
    /// True or false. What does not apply counts as false.
    Flag(bool),
    /// Within a range.
    Number(RangeInclusive<f64>),
    /// A name, in any letter case.
    Name(String),
}
