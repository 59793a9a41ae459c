//! The datagrams that wait for a room's next tick.

use super::Line;
use std::net::SocketAddr;
use std::time::Duration;

/// Reached only if a room stalls: a thousand clients send 50 KB a tick.
const MAX_BYTES: usize = 1 << 20;

/// Datagrams, end to end in one buffer that is used again.
#[derive(Default)]
pub(crate) struct Inbox {
    bytes: Vec<u8>,
    arrivals: Vec<Arrival>,
}

#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub at: Duration,
    pub from: SocketAddr,
    pub line: Line,
    length: usize,
}

impl Inbox {
    /// Whether there was room for it.
    pub(super) fn push(&mut self, at: Duration, from: SocketAddr, line: Line, datagram: &[u8]) -> bool {
        let fits = self.bytes.len() + datagram.len() <= MAX_BYTES;
        if fits {
            self.bytes.extend_from_slice(datagram);
            self.arrivals.push(Arrival { at, from, line, length: datagram.len() });
        }
        fits
    }

    /// Hands over each datagram, oldest first, and returns their total size.
    pub(crate) fn drain(&mut self, mut each: impl FnMut(Arrival, &mut [u8])) -> usize {
        let mut start = 0;
        for arrival in self.arrivals.drain(..) {
            each(arrival, &mut self.bytes[start..start + arrival.length]);
            start += arrival.length;
        }
        self.bytes.clear();
        start
    }
}
