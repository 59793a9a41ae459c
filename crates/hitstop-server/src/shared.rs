//! What all of a server's threads have in common.

use crate::Config;
use crate::admission::Admission;
use crate::metrics::Metrics;
use crate::replays::Replays;
use crate::results::Results;
use crate::room::RoomHandle;
use crate::scheduler::Scheduler;
use crate::udp::Udp;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

pub(crate) struct Shared {
    pub config: Config,
    pub admission: Admission,
    pub scheduler: Scheduler,
    pub udp: Udp,
    pub metrics: Metrics,
    pub results: Results,
    pub replays: Option<Arc<Replays>>,
    /// No new match starts.
    pub draining: AtomicBool,
    /// Every thread ends.
    pub stopping: AtomicBool,
    pub started: Instant,
    pub machine_cores: usize,
}

impl Shared {
    /// The time since the server started. It never jumps, whatever is done to the wall clock.
    pub(crate) fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// How many cores the rooms can use.
    pub(crate) fn cores(&self) -> usize {
        self.config.workers.map_or(self.machine_cores, |workers| workers.min(self.machine_cores))
    }

    /// How many workers should be available. One is a spare, for the moment that a tick overruns.
    pub(crate) fn workers(&self) -> usize {
        self.config.workers.unwrap_or(self.machine_cores) + 1
    }

    /// Makes a room unreachable and frees its seats. True for the first caller.
    pub(crate) fn close_room(&self, room: &RoomHandle) -> bool {
        self.admission.forget_room(room);
        self.udp.forget_room(room);
        !room.closed.swap(true, Relaxed)
    }
}

/// The wall clock, since 1970.
pub(crate) fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
