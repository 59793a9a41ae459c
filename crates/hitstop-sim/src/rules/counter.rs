//! Named counters: meters, ammunition and stances.

use super::CounterId;

/// The most counters in one mode.
pub const MAX_COUNTERS: usize = 8;

/// A whole number that every character has.
#[derive(Clone, Debug)]
pub struct Counter {
    /// Its name in the pack.
    pub name: String,
    /// Its value at the start of a match.
    pub start: i32,
    /// Changes stop here.
    pub min: i32,
    /// Changes stop here; at least `min`.
    pub max: i32,
    /// Whether it lasts through respawns and rounds, or starts again.
    pub kept: bool,
    /// What is added to it, and when.
    pub gains: Vec<(Trigger, i32)>,
}

/// Something that happens to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// Its attack hits.
    Hits,
    /// It is hit.
    IsHit,
    /// Its attack is guarded.
    IsGuarded,
    /// It guards an attack.
    Guards,
    /// It lands.
    Lands,
    /// This many more ticks of the phase have passed; at least 1.
    Every(u16),
}

/// A condition: a counter is within these values, both included.
#[derive(Clone, Copy, Debug)]
pub struct CounterRange {
    /// Which.
    pub counter: CounterId,
    /// The least.
    pub min: i32,
    /// The most.
    pub max: i32,
}

/// An action on a counter.
#[derive(Clone, Copy, Debug)]
pub enum CounterChange {
    /// Adds to it; negative spends.
    Add(CounterId, i32),
    /// Sets it.
    Set(CounterId, i32),
}
