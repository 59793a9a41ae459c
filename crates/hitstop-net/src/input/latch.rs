//! From any number of frames to one input per tick.

use super::presses;
use hitstop_sim::{Input, Seen};
use tinyvec::ArrayVec;

/// Keeps each press until a tick takes it, with the stick and aim of the frame that it was made on.
#[derive(Default)]
pub(crate) struct Latch {
    newest: Input,
    /// A button pressed twice between ticks takes two of them.
    waiting: ArrayVec<[Input; 4]>,
    /// How many presses were dropped.
    pub expired: u64,
}

impl Latch {
    /// A press keeps `seen` as its moment, unless it has its own.
    pub(crate) fn set(&mut self, input: Input, seen: Option<Seen>) {
        self.newest = input.repeated();
        let input = Input { seen: input.seen.or(seen), ..input };
        if input.pressed.is_empty() {
            return;
        }
        match self.waiting.last_mut() {
            Some(last) if !last.pressed.intersects(input.pressed) => {
                *last = Input { pressed: last.pressed | input.pressed, ..input };
            }
            _ => self.expired += self.waiting.try_push(input).map_or(0, presses),
        }
    }

    pub(crate) fn has_presses(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// What [`Self::take`] would give.
    pub(crate) fn peek(&self) -> Input {
        self.waiting.first().copied().unwrap_or(self.newest)
    }

    pub(crate) fn take(&mut self) -> Input {
        if self.waiting.is_empty() { self.newest } else { self.waiting.remove(0) }
    }

    /// Drops the presses that wait.
    pub(crate) fn expire(&mut self) {
        self.expired += self.waiting.drain(..).map(presses).sum::<u64>();
    }
}
