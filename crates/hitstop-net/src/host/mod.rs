//! The authority over one match.

mod peer;
mod seats;
mod stats;

pub use stats::HostStats;

use crate::input::Batch;
use crate::pacing::Schedule;
use crate::sync::{self, Publisher};
use crate::{Desync, MAX_PACKET_BYTES};
use hitstop_sim::{CharacterId, Command, Events, Input, Inputs, Rules, Scratch, Tick, View, World};
use peer::Peer;
use seats::{Driver, Seat};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const MAX_UNREAD_DESYNCS: usize = 64;

/// Names one connection to a [`Host`]. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(u64);

/// Why a [`Host`] refused something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HostError {
    /// The room has as many players as it can hold.
    #[error("the room is full: it holds {0} players")]
    Full(usize),
    /// The host has as many connections as it can hold.
    #[error("the room is full: it holds {0} connections")]
    TooManyConnections(usize),
    /// The rules have no character with this index.
    #[error("the pack has no character number {0}")]
    UnknownKind(u16),
    /// Nobody in the room has this id.
    #[error("character {0} is not in the room")]
    UnknownCharacter(CharacterId),
    /// Too many commands wait for a tick.
    #[error("too many commands are waiting; try again after the next tick")]
    Busy,
    /// A join or leave was given as a plain command.
    #[error("players join and leave through `add_player` and `remove_player`")]
    NeedsSeat,
    /// A claim was given as a plain command.
    #[error("a claim comes only from a client, with its shot")]
    NeedsClient,
}

/// A tick that the host has just played.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    /// All that entered it.
    pub inputs: &'a Inputs,
    /// What happened.
    pub events: &'a Events,
    /// The world after it.
    pub world: &'a World,
    /// Its contacts and their verdicts.
    pub scratch: &'a Scratch,
}

/// Runs one match, and keeps its clients in step.
///
/// Give it each packet as it arrives with [`handle_packet`](Self::handle_packet). At
/// [`next_tick_at`](Self::next_tick_at), call [`poll_tick`](Self::poll_tick) and then
/// [`poll_packet`](Self::poll_packet) until each gives `None`. The transport says who sent a packet, and decides when a
/// silent client is gone.
pub struct Host {
    rules: Arc<Rules>,
    seed: u64,
    world: World,
    scratch: Scratch,
    inputs: Inputs,
    events: Events,
    view: View,
    view_is_current: bool,
    schedule: Schedule,
    /// When the newest tick was due.
    played_at: Duration,
    publisher: Box<dyn Publisher>,
    /// In order of id.
    seats: Vec<Seat>,
    next_id: CharacterId,
    commands: VecDeque<Command>,
    /// In order of id.
    peers: Vec<Peer>,
    connections: u64,
    /// Peers before this index are owed no packet.
    next_peer: usize,
    /// What no open connection counts.
    departed: HostStats,
    desyncs: VecDeque<(PeerId, Desync)>,
    batch: Batch,
    packet: Vec<u8>,
}

impl Host {
    /// An empty room. Its first tick is due at once.
    pub fn new(rules: Arc<Rules>, seed: u64) -> Self {
        Self::starting_at(rules, seed, Tick(0))
    }

    /// The same, counting ticks from `tick`.
    #[doc(hidden)]
    pub fn starting_at(rules: Arc<Rules>, seed: u64, tick: Tick) -> Self {
        let world = World::starting_at(&rules, seed, tick);
        Self {
            seed,
            scratch: Scratch::new(&rules),
            inputs: Inputs::default(),
            events: Events::with_capacity(64),
            view: View::default(),
            view_is_current: false,
            schedule: Schedule::new(&rules),
            played_at: Duration::ZERO,
            publisher: sync::publisher(&rules),
            seats: Vec::new(),
            next_id: world.next_id(),
            commands: VecDeque::new(),
            peers: Vec::new(),
            connections: 0,
            next_peer: 0,
            departed: HostStats::default(),
            desyncs: VecDeque::new(),
            batch: Batch::new(&rules),
            packet: Vec::with_capacity(MAX_PACKET_BYTES),
            world,
            rules,
        }
    }

    /// The rules of the match.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// What its world was seeded with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// With a distance, each [`Played`] also lists the misses within it, as [`Scratch::explain`] does.
    #[doc(hidden)]
    pub fn explain(&mut self, near_miss_m: Option<f32>) {
        self.scratch.explain(near_miss_m);
    }

    /// The true state of the match.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, as a game or bot reads it.
    pub fn view(&mut self) -> &View {
        if !std::mem::replace(&mut self.view_is_current, true) {
            self.view.capture(&self.world, &self.rules);
        }
        &self.view
    }

    /// Takes in a packet that arrived at `now`. The nearer that is to the truth, the less early clients need to be.
    /// One that is malformed, repeated or out of range is counted, and changes nothing else.
    pub fn handle_packet(&mut self, now: Duration, from: PeerId, packet: &[u8]) {
        let Some(index) = self.peer_index(from) else { return };
        let seam = (self.publisher.as_mut() as _, index);
        let desync = self.peers[index].receive(now, packet, self.world.tick, &mut self.batch, seam);
        if self.desyncs.len() < MAX_UNREAD_DESYNCS {
            self.desyncs.extend(desync.map(|desync| (from, desync)));
        }
    }

    /// When the next tick is due.
    pub fn next_tick_at(&self) -> Duration {
        self.schedule.next_at()
    }

    /// Plays one tick, if one is due. After a stall, at most five are due at once.
    pub fn poll_tick(&mut self, now: Duration) -> Option<Played<'_>> {
        self.played_at = self.schedule.poll(now)?;
        self.fix_inputs();
        self.events.clear();
        hitstop_sim::tick(&mut self.world, &self.rules, &self.inputs, &mut self.scratch, &mut self.events);
        self.departed.claims_refused += self.scratch.claims().iter().filter(|claim| !claim.used).count() as u64;
        self.view_is_current = false;
        self.next_peer = 0;
        self.peers.iter_mut().for_each(|peer| peer.owe_packet(now));
        let played = Played { inputs: &self.inputs, events: &self.events, world: &self.world, scratch: &self.scratch };
        self.publisher.publish(played);
        Some(played)
    }

    /// The next packet to send, and to whom.
    pub fn poll_packet(&mut self) -> Option<(PeerId, &[u8])> {
        loop {
            let peer = self.peers.get_mut(self.next_peer)?;
            let seam = (self.publisher.as_mut() as _, self.next_peer);
            if peer.write(self.world.tick - 1, self.played_at, &mut self.packet, seam).is_some() {
                return Some((peer.id, &self.packet));
            }
            self.next_peer += 1;
        }
    }

    /// The next desync that a client has reported. Up to 64 are kept.
    pub fn poll_desync(&mut self) -> Option<(PeerId, Desync)> {
        self.desyncs.pop_front()
    }

    /// The counts of every connection so far, open or ended.
    pub fn stats(&self) -> HostStats {
        (0..self.peers.len()).fold(self.departed, |sum, index| sum + self.stats_at(index))
    }

    /// The counts of one connection; `None` once it has ended.
    pub fn peer_stats(&self, peer: PeerId) -> Option<HostStats> {
        self.peer_index(peer).map(|index| self.stats_at(index))
    }

    /// The share of a client's recent packets that were lost; `None` once its connection has ended.
    pub fn peer_loss(&self, peer: PeerId) -> Option<f32> {
        Some(self.peers[self.peer_index(peer)?].window.loss())
    }

    fn stats_at(&self, index: usize) -> HostStats {
        self.peers[index].stats(self.publisher.states_sent(index))
    }

    fn peer_index(&self, id: PeerId) -> Option<usize> {
        peer::index_of(&self.peers, id)
    }

    fn fix_inputs(&mut self) {
        let sees_all = self.rules.mode.area().is_none();
        if sees_all && self.seats.iter().any(|seat| matches!(seat.driver, Driver::Bot(_))) {
            self.view();
        }
        let Self { rules, world, scratch, view, view_is_current, seats, peers, .. } = self;
        let mut input_for = |id, tick| {
            let due = tick == world.tick;
            match seats::driver(seats, id) {
                Some(Driver::Peer(peer)) => {
                    let index = peer::index_of(peers, *peer)?;
                    let inbox = &mut peers[index].inbox;
                    (due || inbox.has(tick)).then(|| inbox.take(tick))
                }
                _ if !due => None,
                Some(Driver::Local(latch)) => Some(latch.take()),
                Some(Driver::Bot(bot)) if world.contains(id) => {
                    if !sees_all {
                        view.capture_around(id, world, rules, scratch);
                        *view_is_current = false;
                    }
                    Some(bot.input(view, rules, id))
                }
                // It is about to join or to leave.
                _ => Some(Input::default()),
            }
        };
        self.publisher.fix_inputs(world, &mut self.commands, &mut input_for, &mut self.inputs);
    }
}
