//! The encoded bulletins of the last few seconds.

use super::bulletin::MAX_PLAYERS;
use hitstop_sim::{Rules, Tick};

/// How many ticks are kept. A power of two, so that slots stay in order when the tick wraps.
pub(crate) const ARCHIVE_TICKS: usize = 256;

pub(crate) struct Archive {
    slots: Vec<(Option<Tick>, Vec<u8>)>,
}

impl Archive {
    pub(crate) fn new(rules: &Rules) -> Self {
        // Several times the usual size, so that a steady match never grows a slot.
        let bytes = 32 + 12 * usize::from(rules.mode.limits.players).min(MAX_PLAYERS);
        Self { slots: (0..ARCHIVE_TICKS).map(|_| (None, Vec::with_capacity(bytes))).collect() }
    }

    pub(crate) fn get(&self, tick: Tick) -> Option<&[u8]> {
        let (held, bytes) = &self.slots[tick.0 as usize % ARCHIVE_TICKS];
        (*held == Some(tick)).then_some(bytes)
    }

    /// The emptied slot for `tick`.
    pub(crate) fn slot(&mut self, tick: Tick) -> &mut Vec<u8> {
        let (held, bytes) = &mut self.slots[tick.0 as usize % ARCHIVE_TICKS];
        *held = Some(tick);
        bytes.clear();
        bytes
    }
}
