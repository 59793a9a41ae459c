//! A room's turn.

use super::course::Course;
use super::seats::Occupant;
use super::{Mail, Observer, Order, RoomHandle, Roster};
use crate::admission::SeatId;
use crate::gateway::Gateway;
use crate::shared::Shared;
use crate::udp::{Connections, Line};
use hitstop_join::Farewell;
use hitstop_net::{Host, HostStats, PeerId};
use hitstop_sim::CharacterId;
use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// How often a room looks for silent clients and lapsed seats.
const CHORES_EVERY: Duration = Duration::from_millis(250);

/// What a turn works with.
pub(super) struct Turn<'a> {
    pub shared: &'a Shared,
    pub connections: &'a mut Connections,
    pub now: Duration,
}

pub(super) struct Game {
    pub room: Arc<RoomHandle>,
    pub host: Host,
    pub seats: BTreeMap<SeatId, Occupant>,
    /// Those who are connected and wait for the host, which takes only so many on one tick.
    pub arriving: VecDeque<SeatId>,
    pub lines: BTreeMap<PeerId, Line>,
    pub gateway: Gateway,
    pub roster: Roster,
    pub bots: Vec<CharacterId>,
    pub course: Course,
    observers: Vec<Box<dyn Observer>>,
    period: Duration,
    chores_at: Duration,
    /// The ticks since the last chores, and the host's counts then.
    uncounted_ticks: u64,
    counted: HostStats,
    /// Whether the log has been told of a fault in the custom rules, which can recur on every tick.
    told_fault: bool,
}

impl Game {
    pub(super) fn new(shared: &Shared, room: Arc<RoomHandle>) -> Self {
        let (rules, seed) = (&room.info.rules, u64::from_le_bytes(renetcode2::generate_random_bytes()));
        tracing::info!(room = room.info.name, mode = rules.mode.name, arena = rules.arena.name, "room opened");
        let mut host = Host::starting_at(rules.clone(), seed, shared.config.first_tick);
        let recording = shared.replays.as_ref().and_then(|replays| replays.record(&room.info, &mut host));
        Self {
            told_fault: false,
            seats: BTreeMap::new(),
            arriving: VecDeque::new(),
            lines: BTreeMap::new(),
            gateway: Gateway::new(rules.clone(), room.info.name.clone(), shared.config.debug_events),
            roster: Roster::new(),
            bots: Vec::new(),
            course: Course::new(rules),
            observers: shared
                .config
                .observers
                .iter()
                .filter_map(|make| make(&room.info, &host))
                .chain(recording)
                .collect(),
            period: Duration::from_secs(1) / u32::from(rules.mode.tick_hz),
            chores_at: Duration::ZERO,
            uncounted_ticks: 0,
            counted: HostStats::default(),
            host,
            room,
        }
    }

    pub(super) fn play(&mut self, turn: &mut Turn, mail: &mut Mail) -> ControlFlow<Farewell, Duration> {
        turn.connections.set_time(turn.now);
        for order in mail.orders.drain(..) {
            self.obey(turn, order);
        }
        self.read_datagrams(turn, &mut mail.inbox);
        self.seat_arrivals(turn);
        // The first tick is due whenever it is played.
        let due = Some(self.host.next_tick_at()).filter(|due| !due.is_zero()).unwrap_or(turn.now);
        self.run_ticks(turn);
        self.send_datagrams(turn);
        self.count_ticks(turn.shared, due);
        if turn.now >= self.chores_at {
            self.chores_at = turn.now + CHORES_EVERY;
            self.do_chores(turn);
        }
        if turn.shared.draining.load(Relaxed) && !self.is_needed(turn.now) {
            return ControlFlow::Break(Farewell::Stopping);
        }
        ControlFlow::Continue(self.host.next_tick_at())
    }

    fn obey(&mut self, turn: &mut Turn, order: Order) {
        match order {
            Order::Native { claim, client_id, nonce } => self.expect_native(turn, claim, client_id, nonce),
            Order::Guest { claim, end, entity } => self.welcome_guest(turn, claim, end, entity),
        }
    }

    fn run_ticks(&mut self, turn: &mut Turn) {
        while self.host.next_tick_at() <= turn.now {
            turn.shared.metrics.attack_gaps.inc_by(self.gateway.obey(&mut self.host));
            let Some(played) = self.host.poll_tick(turn.now) else { return };
            self.gateway.report(played);
            if let Some(fault) =
                played.scratch.custom_fault().filter(|_| !std::mem::replace(&mut self.told_fault, true))
            {
                tracing::warn!(room = self.room.info.name, %fault, "a change to the custom rules' state was dropped");
            }
            self.uncounted_ticks += 1;
            self.observers.iter_mut().for_each(|observer| observer.tick(played, &self.roster));
            if let Some(ending) = self.course.follow(&self.room.info.rules, played.events, self.roster.len(), turn.now)
            {
                turn.shared.metrics.matches.inc();
                turn.shared.results.add(&ending.result(&self.room.info, self.host.view(), &self.roster));
            }
        }
    }

    /// Judges each tick from `due` on, whether it was played or skipped, by when this turn finished sending.
    fn count_ticks(&self, shared: &Shared, due: Duration) {
        let (delay, period) = (shared.now().saturating_sub(due), self.period.as_nanos());
        let ticks = ((self.host.next_tick_at().saturating_sub(due).as_nanos() + period / 2) / period) as u64;
        shared.metrics.ticks.inc_by(ticks);
        shared.metrics.late_ticks.inc_by(ticks.min((delay.as_nanos() / period) as u64));
        shared.metrics.tick_delay_seconds.observe(delay.as_secs_f64());
    }

    fn do_chores(&mut self, turn: &mut Turn) {
        self.drop_silent(turn);
        self.see_guests_off(turn);
        self.free_lapsed_seats(turn);
        self.fill_with_bots(turn.shared);
        let (metrics, stats) = (&turn.shared.metrics, self.host.stats());
        metrics.count_host(std::mem::replace(&mut self.counted, stats), stats);
        let playing = self.seats.values().filter(|seat| seat.character.is_some() && seat.peer().is_some()).count();
        metrics.inputs.inc_by(std::mem::take(&mut self.uncounted_ticks) * playing as u64);
        let losses = self.lines.keys().filter_map(|peer| self.host.peer_loss(*peer));
        losses.for_each(|loss| metrics.loss_ratio.observe(loss.into()));
        while let Some((_, desync)) = self.host.poll_desync() {
            tracing::warn!(room = self.room.info.name, tick = desync.tick.0, field = desync.field, "desync");
        }
    }

    /// Whether a drain must wait for this room. Nobody waits for a match between bots.
    fn is_needed(&self, now: Duration) -> bool {
        self.roster.len() > self.bots.len() && self.course.is_under_way(now)
    }
}
