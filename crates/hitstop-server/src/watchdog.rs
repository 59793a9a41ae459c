//! Looks at the server ten times a second: measures its load, stands in for workers that are held up, and gives up
//! rooms that are stuck.

use crate::shared::Shared;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const PERIOD: Duration = Duration::from_millis(100);
/// A worker whose turn has lasted this long does not count as available.
const OVERLONG: Duration = Duration::from_millis(10);
const MAX_STAND_INS: usize = 64;
/// The weight of the newest period in a load, which so averages about a second.
const SMOOTHING: f32 = 0.1;

pub(crate) fn run(shared: &Arc<Shared>) {
    let mut stuck = HashMap::new();
    let mut last = shared.now();
    while !shared.stopping.load(Relaxed) {
        std::thread::park_timeout(PERIOD);
        let now = shared.now();
        measure_load(shared, (now - last).max(PERIOD));
        stuck = watch_turns(shared, now, &stuck);
        shared.admission.forget_expired(now);
        last = now;
    }
}

fn measure_load(shared: &Shared, elapsed: Duration) {
    let mut total = 0.0;
    for room in shared.admission.rooms() {
        let share = Duration::from_nanos(room.busy_ns.swap(0, Relaxed)).div_duration_f32(elapsed).min(1.0);
        let mut load = room.load.lock();
        *load += (share - *load) * SMOOTHING;
        total += *load;
    }
    shared.metrics.load.set(f64::from(total) / shared.cores() as f64);
}

/// Time is counted in looks, so that a pause of the whole process condemns no room.
fn watch_turns(
    shared: &Arc<Shared>,
    now: Duration,
    before: &HashMap<(u64, Duration), Duration>,
) -> HashMap<(u64, Duration), Duration> {
    let mut overlong = HashMap::new();
    for (room, since) in shared.scheduler.running().into_iter().filter(|(_, since)| *since + OVERLONG < now) {
        let watched = before.get(&(room.id, since)).map_or(Duration::ZERO, |watched| *watched + PERIOD);
        if watched >= shared.config.limits.stuck_tick && shared.close_room(&room) {
            tracing::error!(room = room.info.name, "room given up: its tick does not end");
            shared.metrics.room_failures.inc();
        }
        overlong.insert((room.id, since), watched);
    }
    if let Err(error) = shared.scheduler.staff(shared, shared.workers() + overlong.len().min(MAX_STAND_INS)) {
        tracing::error!(%error, "cannot start another worker");
    }
    overlong
}
