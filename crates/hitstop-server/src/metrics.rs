//! What a server counts: for `GET /metrics`, and for the program that embeds it.

use crate::admission::Census;
use hitstop_join::Reason;
use hitstop_net::HostStats;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use serde::Serialize;
use std::sync::atomic::AtomicU64;

/// What a [`Server`](crate::Server) holds now, and what it has done since it started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Rooms that are open.
    pub rooms: usize,
    /// Players with a place, those who have dropped and may come back included.
    pub players: usize,
    /// Spectators, likewise.
    pub spectators: usize,
    /// Places given.
    pub joins: u64,
    /// Ticks that were due, in all rooms.
    pub ticks: u64,
    /// Those of them that were sent over a period after they were due, or skipped.
    pub late_ticks: u64,
    /// Ticks times the native players who were connected.
    pub inputs: u64,
    /// Inputs that came after their tick was played.
    pub late_inputs: u64,
    /// Desyncs that clients reported.
    pub desyncs: u64,
    /// Connections that fell silent, or stopped reading.
    pub disconnects: u64,
    /// Matches that were played to their end.
    pub matches: u64,
    /// Rooms that were closed after a panic, or a tick that did not end.
    pub room_failures: u64,
    /// Datagrams that were malformed, unexpected, forged or over the rate.
    pub dropped_datagrams: u64,
    /// HTTP connections that were stalled, malformed or over a limit.
    pub dropped_connections: u64,
}

/// Declares each metric once: its field, its name after `hitstop_`, and its help.
macro_rules! metrics {
    ($($name:ident: $kind:ty = $new:expr, $help:literal;)*) => {
        pub(crate) struct Metrics {
            registry: Registry,
            $(pub $name: $kind,)*
        }

        impl Metrics {
            pub(crate) fn new() -> Self {
                let mut registry = Registry::with_prefix("hitstop");
                $(
                    let $name: $kind = $new;
                    registry.register(stringify!($name), $help, $name.clone());
                )*
                Self { registry, $($name,)* }
            }
        }
    };
}

fn seconds() -> Histogram {
    Histogram::new(exponential_buckets(31.25e-6, 2.0, 14))
}

metrics! {
    rooms: Gauge = Gauge::default(), "Rooms that are open";
    players: Gauge = Gauge::default(), "Players with a place";
    spectators: Gauge = Gauge::default(), "Spectators with a place";
    load: Gauge<f64, AtomicU64> = Gauge::default(), "The share of the cores' time that rooms take";
    tick_seconds: Histogram = seconds(), "The time that a room takes to read, play and send a tick";
    tick_delay_seconds: Histogram = seconds(), "The time from when a tick is due until it is sent";
    ticks: Counter = Counter::default(), "Ticks that were due";
    late_ticks: Counter = Counter::default(), "Ticks sent over a period after they were due, or skipped";
    inputs: Counter = Counter::default(), "Ticks times the native players who were connected";
    late_inputs: Counter = Counter::default(), "Inputs that came after their tick";
    expired_presses: Counter = Counter::default(), "Presses that came too late to play";
    attack_gaps: Counter = Counter::default(), "Attacks of the event API that skipped a sequence number";
    desyncs: Counter = Counter::default(), "Desyncs that clients reported";
    loss_ratio: Histogram = Histogram::new([0.0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]), "Each client's packet loss, sampled four times a second";
    sent_bytes: Counter = Counter::default(), "UDP payload sent";
    received_bytes: Counter = Counter::default(), "UDP payload received";
    disconnects: Counter = Counter::default(), "Connections that fell silent, or stopped reading";
    reconnects: Counter = Counter::default(), "Players who came back to their character";
    matches: Counter = Counter::default(), "Matches played to their end";
    room_failures: Counter = Counter::default(), "Rooms closed after a panic, or a tick that did not end";
    refusals: Family<[(&'static str, String); 1], Counter> = Family::default(), "Requests refused, by reason";
    dropped_datagrams: Counter = Counter::default(), "Datagrams that were malformed, unexpected, forged or over the rate";
    dropped_connections: Counter = Counter::default(), "HTTP connections that were stalled, malformed or over a limit";
}

impl Metrics {
    pub(crate) fn count_refusal(&self, reason: Reason) {
        self.refusals.get_or_create(&[("reason", reason.name())]).inc();
    }

    /// Adds what a room's host has counted between two moments.
    pub(crate) fn count_host(&self, before: HostStats, now: HostStats) {
        self.late_inputs.inc_by(now.late_inputs - before.late_inputs);
        self.expired_presses.inc_by(now.presses_expired - before.presses_expired);
        self.desyncs.inc_by(now.desyncs - before.desyncs);
        self.dropped_datagrams.inc_by(now.refused_packets - before.refused_packets);
    }

    pub(crate) fn render(&self, census: Census) -> String {
        self.rooms.set(census.rooms as i64);
        self.players.set(census.players as i64);
        self.spectators.set(census.spectators as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("writing to memory does not fail");
        text
    }

    pub(crate) fn stats(&self, Census { rooms, players, spectators, seats_given }: Census) -> Stats {
        Stats {
            rooms,
            players,
            spectators,
            joins: seats_given,
            ticks: self.ticks.get(),
            late_ticks: self.late_ticks.get(),
            inputs: self.inputs.get(),
            late_inputs: self.late_inputs.get(),
            desyncs: self.desyncs.get(),
            disconnects: self.disconnects.get(),
            matches: self.matches.get(),
            room_failures: self.room_failures.get(),
            dropped_datagrams: self.dropped_datagrams.get(),
            dropped_connections: self.dropped_connections.get(),
        }
    }
}
