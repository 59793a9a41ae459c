//! A simulated network path.

use hitstop_sim::Random;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

/// A link drops what is sent while it holds this many packets, as a full router does.
const MAX_IN_FLIGHT: usize = 4096;
/// How long a packet that is picked for reordering is held back.
const REORDER_DELAY: Duration = Duration::from_millis(40);

/// How one direction of a path treats packets. The default is perfect. Shares run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// How long a packet takes, one way.
    pub delay: Duration,
    /// Each packet's delay differs by up to this much either way, but is never below zero.
    pub jitter: Duration,
    /// The share of packets that are lost.
    pub loss: f32,
    /// The mean number of packets that are lost in a row. At 1 or less, each is lost independently.
    pub burst: f32,
    /// The share of packets that arrive twice.
    pub duplication: f32,
    /// The share of packets that are held back for 40 ms, so that later ones overtake them.
    pub reordering: f32,
}

impl Conditions {
    /// One direction of a path with this round trip, and no other fault.
    pub fn round_trip(time: Duration) -> Self {
        Self { delay: time / 2, ..Self::default() }
    }

    /// The same, with this jitter.
    pub fn with_jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// The same, losing this share of packets.
    pub fn with_loss(self, loss: f32) -> Self {
        Self { loss, ..self }
    }
}

/// One direction of a path. The same seed and calls give the same result.
///
/// To put it in front of a socket, [`send`](Self::send) each datagram into it, and pass on what
/// [`poll`](Self::poll) gives.
pub struct Link {
    conditions: Conditions,
    random: Random,
    lost_last: bool,
    /// Ordered by arrival, then by the order of sending.
    in_flight: BinaryHeap<Reverse<(Duration, u64, Vec<u8>)>>,
    sent: u64,
    /// Buffers to use again. The last holds the packet that was last given out.
    spare: Vec<Vec<u8>>,
}

impl Link {
    /// An empty link.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        let random = Random::new(seed);
        Self { conditions, random, lost_last: false, in_flight: BinaryHeap::new(), sent: 0, spare: Vec::new() }
    }

    /// Changes how it treats packets that are sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.conditions = conditions;
    }

    /// Puts a packet on its way.
    pub fn send(&mut self, now: Duration, packet: &[u8]) {
        self.lost_last = self.chance(self.loss_chance());
        if self.lost_last {
            return;
        }
        self.launch(now, packet);
        if self.chance(self.conditions.duplication) {
            self.launch(now, packet);
        }
    }

    /// When the next packet arrives.
    pub fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.peek().map(|Reverse((at, ..))| *at)
    }

    /// The next packet that has arrived by `now`.
    pub fn poll(&mut self, now: Duration) -> Option<&[u8]> {
        self.next_arrival().filter(|&at| at <= now)?;
        let Reverse((.., packet)) = self.in_flight.pop()?;
        self.spare.push(packet);
        self.spare.last().map(Vec::as_slice)
    }

    /// Gilbert's model: two states, whose odds of changing give the stated loss and mean burst.
    fn loss_chance(&self) -> f32 {
        let Conditions { loss, burst, .. } = self.conditions;
        if loss <= 0.0 || loss >= 1.0 || burst * (1.0 - loss) <= 1.0 {
            loss
        } else if self.lost_last {
            1.0 - 1.0 / burst
        } else {
            loss / (burst * (1.0 - loss))
        }
    }

    fn launch(&mut self, now: Duration, packet: &[u8]) {
        if self.in_flight.len() == MAX_IN_FLIGHT {
            return;
        }
        let Conditions { delay, jitter, reordering, .. } = self.conditions;
        let mut delay = (delay + jitter.mul_f32(2.0 * self.random.unit())).saturating_sub(jitter);
        if self.chance(reordering) {
            delay += REORDER_DELAY;
        }
        let mut buffer = self.spare.pop().unwrap_or_default();
        packet.clone_into(&mut buffer);
        self.sent += 1;
        self.in_flight.push(Reverse((now + delay, self.sent, buffer)));
    }

    fn chance(&mut self, share: f32) -> bool {
        self.random.unit() < share
    }
}
