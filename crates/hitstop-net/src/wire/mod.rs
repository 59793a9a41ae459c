//! What every packet starts with, whatever the sync style.

mod bits;
mod ticks;
mod window;

pub(crate) use bits::{Reader, Writer};
pub(crate) use ticks::TickSet;
pub(crate) use window::Window;

use hitstop_sim::Tick;
use std::time::Duration;

/// The start of a client's packet. Its inputs follow, then what its sync style asks for.
#[derive(Clone, Copy)]
pub(crate) struct UpHeader {
    pub sequence: u16,
    /// When it was sent, as [`stamp_ms`] of the client's clock.
    pub stamp_ms: u16,
}

impl UpHeader {
    pub(crate) fn write(self, writer: &mut Writer) {
        writer.bits(self.sequence, 16);
        writer.bits(self.stamp_ms, 16);
    }

    pub(crate) fn read(reader: &mut Reader) -> Option<Self> {
        Some(Self { sequence: reader.bits(16)?, stamp_ms: reader.bits(16)? })
    }
}

/// The start of the host's packet for one tick.
#[derive(Clone, Copy)]
pub(crate) struct DownHeader {
    /// The tick that was just played. Its low 16 bits travel, and are the packet's sequence number.
    pub tick: Tick,
    pub receipt: Option<Receipt>,
}

/// The host's answer to a client's packets.
#[derive(Clone, Copy)]
pub(crate) struct Receipt {
    /// A packet sent at this time on the client's clock would have arrived just as the tick was due. It gives the
    /// client both its deadline and the round trip, and does not depend on the pace that the client kept.
    pub deadline_ms: u16,
    /// The newest input that has arrived.
    pub input: Option<Tick>,
}

impl DownHeader {
    pub(crate) fn write(self, writer: &mut Writer) {
        writer.bits(self.tick.0, 16);
        writer.option(self.receipt, |writer, receipt| {
            writer.bits(receipt.deadline_ms, 16);
            writer.option(receipt.input, |writer, input| writer.signed(input.since(self.tick), 2));
        });
    }

    /// Takes the tick to be the nearest to `near` that has the packet's low bits.
    pub(crate) fn read(reader: &mut Reader, near: Tick) -> Option<Self> {
        let tick = near + reader.bits::<u16>(16)?.wrapping_sub(near.0 as u16) as i16 as u32;
        let receipt = reader.option(|reader| {
            let deadline_ms = reader.bits(16)?;
            let input = reader.option(|reader| Some(tick + reader.signed::<i32>(2)? as u32))?;
            Some(Receipt { deadline_ms, input })
        })?;
        Some(Self { tick, receipt })
    }
}

/// A time in milliseconds, wrapping.
pub(crate) fn stamp_ms(time: Duration) -> u16 {
    time.as_millis() as u16
}
