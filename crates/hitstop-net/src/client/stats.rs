//! What a client measures.

use std::time::Duration;

/// How a client's connection is doing. Counts run from its start, and bytes are payload.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClientStats {
    /// The recent round trip to the host.
    pub ping: Duration,
    /// The share of the host's recent packets that were lost.
    pub loss: f32,
    /// How many ticks pass between an input and its effect on screen.
    pub input_delay_ticks: u8,
    /// How many ticks are predicted now, and so how deep a rollback would go.
    pub rollback_ticks: u32,
    /// The deepest rollback.
    pub deepest_rollback_ticks: u32,
    /// How many times a guess was wrong, and ticks were played again.
    pub rollbacks: u64,
    /// Ticks on which the picture waited, because the prediction had reached its limit.
    pub stalled_ticks: u64,
    /// Bytes received.
    pub down_bytes: u64,
    /// Bytes sent.
    pub up_bytes: u64,
    /// Bytes received per second, over the last whole second.
    pub down_bytes_per_s: u32,
    /// Bytes sent per second, likewise.
    pub up_bytes_per_s: u32,
    /// Packets that were malformed, repeated or out of range, and so changed nothing.
    pub refused_packets: u64,
    /// Ticks on which the host played something other than the input sent for them.
    pub late_inputs: u64,
    /// Presses sent to the host.
    pub presses_sent: u64,
    /// Presses that were never sent, because no tick took them within 0.5 s.
    pub presses_dropped: u64,
    /// Whole states received: on joining, after a stall, or to heal a desync.
    pub states_received: u64,
    /// Desyncs found and healed.
    pub desyncs: u64,
}

/// Works out the rates in [`ClientStats`].
#[derive(Default)]
pub(crate) struct Meter {
    /// When this second began, and the bytes down and up by then.
    start: Option<(Duration, u64, u64)>,
}

impl Meter {
    pub(crate) fn update(&mut self, now: Duration, stats: &mut ClientStats) {
        let current = (now, stats.down_bytes, stats.up_bytes);
        let (since, down_bytes, up_bytes) = *self.start.get_or_insert(current);
        let seconds = now.saturating_sub(since).as_secs_f64();
        if seconds >= 1.0 {
            stats.down_bytes_per_s = ((stats.down_bytes - down_bytes) as f64 / seconds) as u32;
            stats.up_bytes_per_s = ((stats.up_bytes - up_bytes) as f64 / seconds) as u32;
            self.start = Some(current);
        }
    }
}
