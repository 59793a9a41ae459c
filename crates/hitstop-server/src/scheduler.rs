//! Runs each room when its tick is due, on whichever worker is free.
//!
//! No room belongs to a thread, so one that overruns holds up only itself. Idle workers sleep to staggered times:
//! the first wakes on time and usually does all that is due, and the next covers for it.

use crate::room::{Room, RoomHandle};
use crate::shared::Shared;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Rooms that are due within one step share a wake-up, which costs as much as a small room's whole tick.
const GRID_NS: u128 = 1_000_000;
const STAGGER: Duration = Duration::from_millis(2);

#[derive(Default)]
pub(crate) struct Scheduler {
    state: Mutex<State>,
    work: Condvar,
    idle: Condvar,
}

#[derive(Default)]
struct State {
    waiting: BTreeMap<(Duration, u64), Box<Room>>,
    workers: Vec<Worker>,
    /// Those that are waiting, and those that are running.
    rooms: usize,
    stopped: bool,
    threads: Vec<JoinHandle<()>>,
}

enum Worker {
    Parked,
    SleepsUntil(Duration),
    Runs { room: Arc<RoomHandle>, since: Duration },
}

impl Scheduler {
    pub(crate) fn add(&self, room: Room) {
        let mut state = self.state.lock();
        state.rooms += 1;
        state.waiting.insert((Duration::ZERO, room.handle().id), Box::new(room));
        self.work.notify_all();
    }

    /// Starts workers until there are `count`.
    pub(crate) fn staff(&self, shared: &Arc<Shared>, count: usize) -> io::Result<()> {
        let mut state = self.state.lock();
        for index in state.workers.len()..count {
            let shared = shared.clone();
            let serve = move || shared.scheduler.serve(&shared, index);
            state.threads.push(thread::Builder::new().name("hitstop-room".into()).spawn(serve)?);
            state.workers.push(Worker::Parked);
        }
        Ok(())
    }

    /// The rooms that are in the middle of a turn, and when each began.
    pub(crate) fn running(&self) -> Vec<(Arc<RoomHandle>, Duration)> {
        let state = self.state.lock();
        let running = state.workers.iter().filter_map(|worker| match worker {
            Worker::Runs { room, since } => Some((room.clone(), *since)),
            _ => None,
        });
        running.collect()
    }

    /// Gives rooms that are closing some time to finish.
    pub(crate) fn wait_until_idle(&self, patience: Duration) {
        self.idle.wait_while_for(&mut self.state.lock(), |state| state.rooms > 0, patience);
    }

    /// Lets the workers go. One that is stuck is left behind.
    pub(crate) fn stop(&self) {
        let mut state = self.state.lock();
        state.stopped = true;
        state.waiting.clear();
        self.work.notify_all();
        let threads = std::mem::take(&mut state.threads).into_iter().zip(&state.workers);
        let free: Vec<_> =
            threads.filter(|(_, worker)| !matches!(worker, Worker::Runs { .. })).map(|(it, _)| it).collect();
        drop(state);
        free.into_iter().for_each(|thread| drop(thread.join()));
    }

    fn serve(&self, shared: &Shared, index: usize) {
        let mut state = self.state.lock();
        while !state.stopped {
            let now = shared.now();
            match state.take_due(now) {
                Some(room) => self.run(&mut state, index, room, shared, now),
                None => self.sleep(&mut state, index, now),
            }
        }
    }

    fn run(&self, state: &mut MutexGuard<State>, index: usize, room: Box<Room>, shared: &Shared, now: Duration) {
        state.workers[index] = Worker::Runs { room: room.handle().clone(), since: now };
        if state.next_due().is_some_and(|due| due + STAGGER < now) {
            self.work.notify_one();
        }
        let next = MutexGuard::unlocked(state, || room.take_turn(shared, now));
        state.workers[index] = Worker::Parked;
        match next {
            Some((due, room)) => drop(state.waiting.insert((due, room.handle().id), room)),
            None => {
                state.rooms -= 1;
                self.idle.notify_all();
            }
        }
    }

    fn sleep(&self, state: &mut MutexGuard<State>, index: usize, now: Duration) {
        match state.free_wake_time() {
            Some(wake) => {
                state.workers[index] = Worker::SleepsUntil(wake);
                self.work.wait_for(state, wake.saturating_sub(now));
            }
            None => self.work.wait(state),
        }
        state.workers[index] = Worker::Parked;
    }
}

impl State {
    fn next_due(&self) -> Option<Duration> {
        self.waiting.first_key_value().map(|((due, _), _)| *due)
    }

    fn take_due(&mut self, now: Duration) -> Option<Box<Room>> {
        self.waiting.first_entry().filter(|entry| entry.key().0 <= now).map(|entry| entry.remove())
    }

    /// The first staggered time that no other worker covers, unless each waiting room has a worker already.
    fn free_wake_time(&self) -> Option<Duration> {
        let first = Duration::from_nanos(self.next_due()?.as_nanos().next_multiple_of(GRID_NS) as u64);
        let is_covered = |time: Duration| {
            let covers =
                |worker: &Worker| matches!(worker, Worker::SleepsUntil(wake) if (time..time + STAGGER).contains(wake));
            self.workers.iter().any(covers)
        };
        (0..self.waiting.len() as u32).map(|rank| first + STAGGER * rank).find(|time| !is_covered(*time))
    }
}
