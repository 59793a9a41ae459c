//! A set of nearby ticks.

use super::{Reader, Writer};
use hitstop_sim::Tick;

/// Some of 64 ticks in a row.
#[derive(Clone, Copy)]
pub(crate) struct TickSet {
    pub first: Tick,
    pub mask: u64,
}

impl TickSet {
    pub(crate) fn of(first: Tick, mut contains: impl FnMut(Tick) -> bool) -> Self {
        Self { first, mask: (0..64).fold(0, |mask, bit| mask | u64::from(contains(first + bit)) << bit) }
    }

    pub(crate) fn contains(self, tick: Tick) -> bool {
        self.mask.checked_shr(tick.since(self.first) as u32).is_some_and(|mask| mask & 1 == 1)
    }

    pub(crate) fn ticks(self) -> impl Iterator<Item = Tick> {
        (0..64 - self.mask.leading_zeros()).map(move |bit| self.first + bit).filter(move |&tick| self.contains(tick))
    }

    pub(crate) fn write(self, writer: &mut Writer) {
        let width = 64 - self.mask.leading_zeros();
        writer.bits(self.first.0, 32);
        writer.small(width, 2);
        writer.bits(self.mask, width);
    }

    pub(crate) fn read(reader: &mut Reader) -> Option<Self> {
        let first = Tick(reader.bits(32)?);
        let width = reader.small(2).filter(|&width| width <= 64)?;
        Some(Self { first, mask: reader.bits(width)? })
    }
}
