//! What the host counts.

use std::ops::Add;

/// Counts since the start, for one connection or for all that a host has had. Bytes are payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HostStats {
    /// Bytes sent to clients.
    pub down_bytes: u64,
    /// Bytes received from them.
    pub up_bytes: u64,
    /// Packets that were malformed, repeated or out of range, and so changed nothing.
    pub refused_packets: u64,
    /// Inputs that came after their tick was played.
    pub late_inputs: u64,
    /// Clients' presses that were given a tick.
    pub presses_played: u64,
    /// Clients' presses that were dropped, because they were over 0.5 s late or their connection ended.
    pub presses_expired: u64,
    /// Whole states sent: on joining, after a stall, or to heal a desync.
    pub states_sent: u64,
    /// Desyncs that clients reported.
    pub desyncs: u64,
    /// Shots whose claimed pose was too unlike the host's own. They are counted for the room, not by connection.
    pub claims_refused: u64,
}

impl Add for HostStats {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            down_bytes: self.down_bytes + other.down_bytes,
            up_bytes: self.up_bytes + other.up_bytes,
            refused_packets: self.refused_packets + other.refused_packets,
            late_inputs: self.late_inputs + other.late_inputs,
            presses_played: self.presses_played + other.presses_played,
            presses_expired: self.presses_expired + other.presses_expired,
            states_sent: self.states_sent + other.states_sent,
            desyncs: self.desyncs + other.desyncs,
            claims_refused: self.claims_refused + other.claims_refused,
        }
    }
}
