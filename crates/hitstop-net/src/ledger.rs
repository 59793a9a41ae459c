//! Turns events that are simulated many times into notices that a game gets once.

use hitstop_sim::{Event, Rules, Tick};
use std::collections::VecDeque;

/// Past this many open predictions, an event is announced only when it is confirmed.
const MAX_PREDICTED: usize = 1024;
/// A game that lets this many notices pile up loses the oldest.
const MAX_NOTICES: usize = 4096;

/// How sure an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// It happened in the prediction. Exactly one of the other two follows, with the same key.
    Predicted,
    /// It happened on the host.
    Confirmed,
    /// It was predicted, and did not happen. Its key is free again.
    Cancelled,
}

/// News of an event. Those of one event share its [`Event::key`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notice {
    /// The event, as it was last simulated.
    pub event: Event,
    /// How sure it is.
    pub status: Certainty,
    /// Whether this is the first news of it, and so the time to play its sound or spark.
    pub first: bool,
}

/// The predictions that are still open, and the notices that the game has not read.
pub(crate) struct Ledger {
    predicted: Vec<Event>,
    notices: VecDeque<Notice>,
    /// A correction often only puts an event off, so one that is missed gets this long to turn up: 0.1 s.
    grace_ticks: i32,
}

impl Ledger {
    pub(crate) fn new(rules: &Rules) -> Self {
        let grace_ticks = i32::from(rules.mode.tick_hz / 10);
        Self { predicted: Vec::with_capacity(256), notices: VecDeque::with_capacity(256), grace_ticks }
    }

    pub(crate) fn predict(&mut self, events: &[Event]) {
        for &event in events {
            if let Some(index) = self.find(&event) {
                self.predicted[index] = event;
            } else if self.predicted.len() < MAX_PREDICTED {
                self.predicted.push(event);
                self.notify(Notice { event, status: Certainty::Predicted, first: true });
            }
        }
    }

    pub(crate) fn confirm(&mut self, events: &[Event]) {
        for &event in events {
            let first = self.find(&event).map(|index| self.predicted.remove(index)).is_none();
            self.notify(Notice { event, status: Certainty::Confirmed, first });
        }
    }

    /// Cancels what should have been confirmed by `confirmed`.
    pub(crate) fn cancel_overdue(&mut self, confirmed: Tick) {
        while let Some(index) = self.predicted.iter().position(|event| confirmed.since(event.tick) > self.grace_ticks) {
            let event = self.predicted.remove(index);
            self.notify(Notice { event, status: Certainty::Cancelled, first: false });
        }
    }

    pub(crate) fn poll(&mut self) -> Option<Notice> {
        self.notices.pop_front()
    }

    fn find(&self, event: &Event) -> Option<usize> {
        let key = event.key();
        self.predicted.iter().position(|predicted| predicted.key() == key)
    }

    fn notify(&mut self, notice: Notice) {
        if self.notices.len() == MAX_NOTICES {
            self.notices.pop_front();
        }
        self.notices.push_back(notice);
    }
}
