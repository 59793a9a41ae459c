//! The input channel, from a player's frames to the host's ticks. It knows nothing of sync styles.
//!
//! A [`Latch`] turns frames into one input per tick, an [`Outbox`] repeats those until they are acknowledged, and an
//! [`Inbox`] hands the host one per tick, whatever was late or lost.

mod delta;
mod inbox;
mod latch;
mod outbox;

pub(crate) use delta::{Delta, Precision};
pub(crate) use inbox::{Inbox, MAX_LEAD_TICKS};
pub(crate) use latch::Latch;
pub(crate) use outbox::{Batch, Outbox};

use hitstop_sim::{Input, Rules};

/// How many presses an input carries.
pub(crate) fn presses(input: Input) -> u64 {
    input.pressed.bits().count_ones().into()
}

/// How long a late press is kept: 0.5 s.
pub(crate) fn expiry_ticks(rules: &Rules) -> i32 {
    i32::from(rules.mode.tick_hz / 2)
}

/// The guess for the `nth` tick in a row without an input, from 1: no press, and hands off after 0.25 s.
pub(crate) fn guess(last: Input, nth: u32, tick_hz: u16) -> Input {
    if nth > u32::from(tick_hz / 4) { last.neutral() } else { last.repeated() }
}
