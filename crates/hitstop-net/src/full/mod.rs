//! Full sync: the host publishes every tick's inputs, and each client runs the whole world.

mod archive;
mod bulletin;
mod messages;
mod prediction;
mod publisher;
mod replica;
mod transfer;

pub(crate) use publisher::FullPublisher;
pub(crate) use replica::FullReplica;

use hitstop_sim::Tick;
use std::fmt;

/// The furthest that a client predicts past what the host has confirmed. There the picture waits; input goes on.
pub const MAX_ROLLBACK_TICKS: u32 = 30;

/// A client's world differed from the host's. The client has since taken the host's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Desync {
    /// The first tick whose hash differed. Every 16th tick is hashed.
    pub tick: Tick,
    /// The first field that differed then, as printable ASCII; `None` if the host no longer had that tick.
    pub field: Option<String>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "desync at tick {} in {}", self.tick, self.field.as_deref().unwrap_or("an unknown field"))
    }
}
