//! One room. Other threads reach it only by its mail, and it takes its turns on whichever worker is free.

mod course;
mod game;
mod guests;
mod native;
mod roster;
mod seats;

pub use roster::{Member, Observer, ObserverFactory, RoomInfo, Roster};

use crate::admission::Claim;
use crate::gateway::RoomEnd;
use crate::shared::Shared;
use crate::udp::{Connections, Inbox, Nonce};
use game::{Game, Turn};
use hitstop_join::Farewell;
use parking_lot::Mutex;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// What other threads can see of a room.
pub(crate) struct RoomHandle {
    pub id: u64,
    pub info: RoomInfo,
    pub mail: Mutex<Mail>,
    pub closed: AtomicBool,
    /// The time that its turns have taken since the watchdog last looked.
    pub busy_ns: AtomicU64,
    /// The share of one core that it takes.
    pub load: Mutex<f32>,
}

#[derive(Default)]
pub(crate) struct Mail {
    pub inbox: Inbox,
    orders: Vec<Order>,
}

/// Somebody has been admitted.
pub(crate) enum Order {
    /// A client holds this connect token.
    Native { claim: Claim, client_id: u64, nonce: Nonce },
    /// A client of the event API is connected, or with an entity number, one of plain UDP.
    Guest { claim: Claim, end: RoomEnd, entity: Option<u64> },
}

impl RoomHandle {
    pub(crate) fn new(id: u64, info: RoomInfo) -> Self {
        Self { id, info, mail: Mutex::default(), closed: false.into(), busy_ns: 0.into(), load: 0.0.into() }
    }

    pub(crate) fn order(&self, order: Order) {
        self.mail.lock().orders.push(order);
    }
}

pub(crate) struct Room {
    handle: Arc<RoomHandle>,
    /// Apart from the game, so that they can still say farewell after it has panicked.
    connections: Connections,
    /// Made on the first turn, so that admission need not wait for it.
    game: Option<Game>,
    /// Swapped with the handle's, so that the lock is held for no time.
    mail: Mail,
}

impl Room {
    pub(crate) fn new(handle: Arc<RoomHandle>) -> Self {
        Self { connections: Connections::new(handle.clone()), handle, game: None, mail: Mail::default() }
    }

    pub(crate) fn handle(&self) -> &Arc<RoomHandle> {
        &self.handle
    }

    /// Reads its mail, plays the ticks that are due, and sends. Unless it has closed, it says when it is next due.
    pub(crate) fn take_turn(mut self: Box<Self>, shared: &Shared, now: Duration) -> Option<(Duration, Box<Self>)> {
        let outcome = catch_unwind(AssertUnwindSafe(|| self.play(shared, now)));
        let spent = shared.now() - now;
        self.handle.busy_ns.fetch_add(spent.as_nanos() as u64, Relaxed);
        shared.metrics.tick_seconds.observe(spent.as_secs_f64());
        let farewell = match outcome {
            Ok(ControlFlow::Continue(due)) => return Some((due, self)),
            Ok(ControlFlow::Break(farewell)) => farewell,
            Err(_) => {
                tracing::error!(room = self.handle.info.name, "room given up: it panicked");
                shared.metrics.room_failures.inc();
                Farewell::RoomFailed
            }
        };
        // An observer can panic as it is dropped, too.
        let _ = catch_unwind(AssertUnwindSafe(|| self.close(shared, farewell)));
        None
    }

    fn play(&mut self, shared: &Shared, now: Duration) -> ControlFlow<Farewell, Duration> {
        let Self { handle, connections, game, mail } = self;
        if shared.stopping.load(Relaxed) {
            return ControlFlow::Break(Farewell::Stopping);
        }
        // Either nobody is left to hear it, or the watchdog has given the room up.
        if handle.closed.load(Relaxed) {
            return ControlFlow::Break(Farewell::RoomFailed);
        }
        std::mem::swap(mail, &mut *handle.mail.lock());
        game.get_or_insert_with(|| Game::new(shared, handle.clone())).play(&mut Turn { shared, connections, now }, mail)
    }

    fn close(mut self: Box<Self>, shared: &Shared, farewell: Farewell) {
        self.connections.close_all(&shared.udp, farewell);
        self.game.iter().for_each(|game| game.dismiss_guests(farewell));
        shared.close_room(&self.handle);
        // An order holds the handle, which would so keep itself alive.
        self.handle.mail.lock().orders.clear();
        tracing::info!(room = self.handle.info.name, "room closed");
    }
}
