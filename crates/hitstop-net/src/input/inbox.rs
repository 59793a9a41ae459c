//! One player's inputs, waiting for their ticks.

use super::{Batch, expiry_ticks, guess, presses};
use hitstop_sim::{Input, Rules, Tick};
use std::collections::VecDeque;

/// How far ahead of the host an input can be.
pub(crate) const MAX_LEAD_TICKS: i32 = 128;
const CAPACITY: usize = 256;
/// A queue starts this small, so that it goes round in few cache lines.
const USUAL_INPUTS: usize = 8;

#[derive(Clone, Copy)]
struct Entry {
    tick: Tick,
    input: Input,
    /// Whether it is played even if it is late: it has a press, or is a step of a motion input.
    matters: bool,
}

/// What became of a player's inputs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub late_inputs: u64,
    pub presses_played: u64,
    pub presses_expired: u64,
}

/// Gives one input per tick. Late presses come out in order, one per tick, each with its own stick and aim.
///
/// The host keeps one per player. A client keeps one of its own inputs, to predict what the host will make of them.
pub(crate) struct Inbox {
    tick_hz: u16,
    expiry_ticks: i32,
    reads_motions: bool,
    queue: VecDeque<Entry>,
    newest: Option<(Tick, Input)>,
    /// The sender's wrapping count of presses, up to the newest input.
    presses_seen: u16,
    last_played: Input,
    guesses: u32,
    pub tally: Tally,
}

impl Inbox {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self {
            tick_hz: rules.mode.tick_hz,
            expiry_ticks: expiry_ticks(rules),
            reads_motions: !rules.motions.is_empty(),
            queue: VecDeque::with_capacity(USUAL_INPUTS),
            newest: None,
            presses_seen: 0,
            last_played: Input::default(),
            guesses: 0,
            tally: Tally::default(),
        }
    }

    /// Becomes a copy of `other`, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        let mut queue = std::mem::take(&mut self.queue);
        queue.clone_from(&other.queue);
        *self = Self { queue, ..*other };
    }

    /// The tick of the newest input that has come.
    pub(crate) fn newest(&self) -> Option<Tick> {
        self.newest.map(|(tick, _)| tick)
    }

    /// Whether no more inputs can come for `tick`.
    pub(crate) fn has(&self, tick: Tick) -> bool {
        self.newest().is_some_and(|newest| newest.since(tick) >= 0)
    }

    /// Takes in what is new in `batch`, when `due` is the next tick to play.
    pub(crate) fn receive(&mut self, batch: &Batch, due: Tick) {
        let mut presses_sent = batch.presses_before;
        for &(tick, input) in &batch.inputs {
            let presses_before = presses_sent;
            presses_sent = presses_sent.wrapping_add(presses(input) as u16);
            if self.has(tick) {
                continue;
            }
            // The sender gave up on these before any packet with them got through.
            self.tally.presses_expired += u64::from(presses_before.wrapping_sub(self.presses_seen));
            self.presses_seen = presses_sent;
            self.tally.late_inputs += u64::from(tick.since(due) < 0);
            self.push(tick, input);
        }
    }

    /// Adds an input that is newer than all before it.
    pub(crate) fn push(&mut self, tick: Tick, input: Input) {
        let before = self.newest.replace((tick, input)).map_or(Input::default(), |(_, input)| input);
        let matters = !input.pressed.is_empty() || (self.reads_motions && input.numpad() != before.numpad());
        if self.queue.len() == CAPACITY {
            self.expire_oldest();
        }
        self.queue.push_back(Entry { tick, input, matters });
    }

    /// The input to play on `tick`.
    pub(crate) fn take(&mut self, tick: Tick) -> Input {
        self.expire(tick);
        let mut found = None;
        while let Some(entry) = self.queue.pop_front_if(|entry| entry.tick.since(tick) <= 0) {
            found = Some(entry.input);
            if entry.matters {
                break;
            }
        }
        self.guesses = if found.is_some() { 0 } else { self.guesses.saturating_add(1) };
        self.last_played = found.unwrap_or_else(|| guess(self.last_played, self.guesses, self.tick_hz));
        self.tally.presses_played += presses(self.last_played);
        self.last_played
    }

    /// Learns what the host played on `tick`. A press that it has not played yet stays, and is predicted to come next.
    pub(crate) fn settle(&mut self, tick: Tick, played: Input) {
        self.expire(tick);
        let due = || self.queue.iter().take_while(|entry| entry.tick.since(tick) <= 0);
        let was_late = due().last().is_some_and(|entry| entry.tick == tick && entry.input != played);
        if let Some(index) = due().position(|entry| entry.input == played && !played.pressed.is_empty()) {
            self.queue.drain(..=index);
        }
        while self.queue.pop_front_if(|entry| entry.tick.since(tick) <= 0 && entry.input.pressed.is_empty()).is_some() {
        }
        self.tally.late_inputs += u64::from(was_late);
        (self.last_played, self.guesses) = (played, 0);
    }

    /// Drops every input that waits.
    pub(crate) fn abandon(&mut self) {
        while !self.queue.is_empty() {
            self.expire_oldest();
        }
    }

    fn expire(&mut self, tick: Tick) {
        while self.queue.front().is_some_and(|entry| tick.since(entry.tick) > self.expiry_ticks) {
            self.expire_oldest();
        }
    }

    fn expire_oldest(&mut self) {
        self.tally.presses_expired += self.queue.pop_front().map_or(0, |entry| presses(entry.input));
    }
}
