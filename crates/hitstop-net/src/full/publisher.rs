//! The host's side of full sync. A tick's bulletin is encoded once, and copied to every client.

use super::Desync;
use super::archive::Archive;
use super::bulletin::{Bulletin, LANE_TICKS, Lanes, MAX_COMMANDS, MAX_PLAYERS};
use super::messages::{Asks, Need};
use super::transfer::{Outgoing, WholeState};
use crate::input::{Delta, Precision};
use crate::sync::{Admit, InputFor, Publisher};
use crate::wire::{Reader, TickSet, Writer};
use crate::{MAX_PACKET_BYTES, Played};
use hitstop_sim::{CharacterId, Command, Inputs, Rules, Tick, World};
use std::collections::VecDeque;
use std::sync::Arc;
use tinyvec::ArrayVec;

/// The most connections to one host, spectators included.
const MAX_PEERS: usize = 256;
const HASH_EVERY_TICKS: u32 = 16;
/// How many hashed worlds are kept, so that a client can be shown the very one that it disagreed with.
const CHECKPOINTS: usize = 8;
/// Room for bulletins in a packet, after the longest header.
const BULLETIN_BYTES: usize = MAX_PACKET_BYTES - 32;

pub(crate) struct FullPublisher {
    rules: Arc<Rules>,
    precision: Precision,
    lanes: Lanes,
    bulletin: Bulletin,
    archive: Archive,
    checkpoints: VecDeque<(World, Lanes)>,
    subscriptions: Vec<Subscription>,
}

impl FullPublisher {
    pub(crate) fn new(rules: Arc<Rules>) -> Self {
        Self {
            precision: Precision::of(&rules),
            lanes: Lanes::default(),
            bulletin: Bulletin::new(),
            archive: Archive::new(&rules),
            checkpoints: VecDeque::with_capacity(CHECKPOINTS),
            subscriptions: Vec::new(),
            rules,
        }
    }

    /// Keeps a copy of `world`, and returns the part of its hash that travels.
    fn checkpoint(&mut self, world: &World) -> u32 {
        if self.checkpoints.len() < CHECKPOINTS {
            self.checkpoints.push_front((World::new(&self.rules, 0), self.lanes));
        } else {
            self.checkpoints.rotate_right(1);
        }
        self.checkpoints[0].0.clone_from(world);
        self.checkpoints[0].1 = self.lanes;
        world.hash() as u32
    }
}

impl Publisher for FullPublisher {
    fn most_players(&self) -> usize {
        MAX_PLAYERS
    }

    fn most_peers(&self) -> usize {
        MAX_PEERS
    }

    fn subscribe(&mut self, character: Option<CharacterId>) {
        self.subscriptions.push(Subscription { character, ..Subscription::default() });
    }

    fn unsubscribe(&mut self, peer: usize) {
        self.subscriptions.remove(peer);
    }

    fn fix_inputs(
        &mut self,
        world: &World,
        commands: &mut VecDeque<Command>,
        input_for: InputFor,
        inputs: &mut Inputs,
    ) {
        let is_hashed = !self.subscriptions.is_empty() && world.tick.0.is_multiple_of(HASH_EVERY_TICKS);
        self.bulletin.hash = is_hashed.then(|| self.checkpoint(world));
        let Self { precision, lanes, bulletin, archive, .. } = self;
        bulletin.commands.clear();
        bulletin.commands.extend(commands.drain(..commands.len().min(MAX_COMMANDS)));
        lanes.open_and_close(&bulletin.commands).expect("the host seats no more players than there are lanes");
        bulletin.additions.clear();
        for lane in &mut lanes.0 {
            let mut deltas = ArrayVec::new();
            while deltas.len() < deltas.capacity() && lane.ahead.len() < LANE_TICKS {
                let Some(input) = input_for(lane.id, world.tick + lane.ahead.len() as u32) else { break };
                let input = precision.round(input);
                deltas.push(Delta::between(lane.last, input, *precision));
                lane.push(input);
            }
            bulletin.additions.push(deltas);
        }
        bulletin.write(&mut Writer::new(archive.slot(world.tick)));
        lanes.pop(&bulletin.commands, inputs).expect("every player has an input for this tick");
    }

    /// Starts each transfer that a client has asked for, if its turn has come.
    fn publish(&mut self, Played { world, .. }: Played) {
        for to in &mut self.subscriptions {
            to.wait_ticks = to.wait_ticks.saturating_sub(1);
            let Some(need) = to.need.filter(|_| to.wait_ticks == 0 && !to.is_being_served()) else { continue };
            let checkpoint = self.checkpoints.iter().find(|(world, _)| Some(world.tick) == need.at);
            let (world, lanes) = checkpoint.map_or((world, self.lanes), |(world, lanes)| (world, *lanes));
            let fingerprint = self.rules.fingerprint;
            let state = WholeState { fingerprint, character: to.character, lanes, world: &world.encode() };
            to.outgoing = Outgoing::new(need.request, world.tick, &state);
            to.wait_ticks = self.rules.mode.tick_hz / 2;
            to.may_report = need.at.is_some();
            to.states_sent += 1;
        }
    }

    fn receive(&mut self, peer: usize, reader: &mut Reader, admit: Admit) -> Option<Option<Desync>> {
        let asks = Asks::read(reader)?;
        reader.rest()?.is_empty().then_some(())?;
        Some(if admit()? { self.subscriptions[peer].hear(asks) } else { None })
    }

    fn write_piece(&mut self, peer: usize, writer: &mut Writer) -> Option<()> {
        let to = &mut self.subscriptions[peer];
        to.outgoing.as_mut()?.poll(to.need?).map(|piece| piece.write(writer))
    }

    /// The tick's bulletin, those just before, and those that the client asked for.
    fn write(&mut self, peer: usize, tick: Tick, writer: &mut Writer) {
        let to = &mut self.subscriptions[peer];
        let mut room = BULLETIN_BYTES;
        let mut fits = |tick| {
            let left = self.archive.get(tick).and_then(|bytes| room.checked_sub(bytes.len()));
            left.map(|left| room = left).is_some()
        };
        let copies = (0..if to.lossy { 3 } else { 2 }).take_while(|&back| fits(tick - back)).count() as u32;
        let again = to.missing.take().map(|missing| {
            TickSet::of(missing.first, |old| missing.contains(old) && tick.since(old) >= copies as i32 && fits(old))
        });
        let again = again.filter(|again| again.mask != 0);
        writer.bits(copies, 2);
        writer.option(again, |writer, again| again.write(writer));
        for tick in (0..copies).map(|back| tick - back).chain(again.into_iter().flat_map(TickSet::ticks)) {
            writer.bytes(self.archive.get(tick).unwrap_or_default());
        }
    }

    fn states_sent(&self, peer: usize) -> u64 {
        self.subscriptions[peer].states_sent
    }
}

/// What one client has asked for.
#[derive(Default)]
struct Subscription {
    character: Option<CharacterId>,
    lossy: bool,
    missing: Option<TickSet>,
    need: Option<Need>,
    outgoing: Option<Outgoing>,
    /// Until it can have another whole state.
    wait_ticks: u16,
    /// A client can report one desync for each state that it was sent to heal one.
    may_report: bool,
    states_sent: u64,
}

impl Subscription {
    /// Takes in the client's newest packet, and returns the desync that it reports, if that is news.
    fn hear(&mut self, asks: Asks) -> Option<Desync> {
        self.lossy = asks.lossy;
        self.missing = asks.missing.or(self.missing);
        self.need = asks.need;
        // Until the client stops asking for a state, what it repeats is the report of an earlier one.
        if self.is_being_served() {
            return None;
        }
        self.outgoing = None;
        asks.desync.filter(|_| std::mem::take(&mut self.may_report))
    }

    fn is_being_served(&self) -> bool {
        self.outgoing.as_ref().zip(self.need).is_some_and(|(outgoing, need)| outgoing.request == need.request)
    }
}
