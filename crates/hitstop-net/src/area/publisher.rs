//! The host's side of area sync.

use super::backlog::Backlog;
use super::newsroom::Newsroom;
use super::stream::{Asks, BLOCKS_BYTES, Claim, Greeting, MAX_CLAIMS, Outgoing};
use super::viewer::{Desk, Viewer};
use super::{INTERPOLATION_TICKS, MOST_JITTER_S, area};
use crate::input::Precision;
use crate::sync::{Admit, InputFor, Publisher};
use crate::wire::{Reader, Writer};
use crate::{Desync, Played};
use hitstop_sim::track::Moment;
use hitstop_sim::{CharacterId, Command, Input, Inputs, Rules, Tick, World};
use std::collections::VecDeque;
use std::sync::Arc;
use tinyvec::ArrayVec;

const MAX_SPECTATORS: usize = 256;
/// How much older than its newest block a client's picture can be, for a slow frame.
const SLOW_FRAME_S: f32 = 0.05;
/// A block can run a little over its room.
const SPARE_BYTES: usize = 60;

pub(crate) struct AreaPublisher {
    rules: Arc<Rules>,
    news: Newsroom,
    desk: Desk,
    subscriptions: Vec<Subscription>,
    subscribed: u32,
    backlog: Backlog,
    /// The block that is being written.
    block: Vec<u8>,
}

struct Subscription {
    character: Option<CharacterId>,
    stagger: u32,
    /// `None` until the client has been heard.
    stream: Option<(Viewer, Outgoing)>,
    epoch: u8,
    /// Whether the client has shown that it knows of this epoch.
    is_greeted: bool,
    /// Whether the next tick starts a new one.
    restarts: bool,
    copies: u8,
    /// The newest tick that the client has a block of.
    has: Option<Tick>,
    claims: ArrayVec<[Claim; 2 * MAX_CLAIMS]>,
    states_sent: u64,
}

impl AreaPublisher {
    pub(crate) fn new(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            news: Newsroom::new(),
            desk: Desk::default(),
            subscriptions: Vec::new(),
            subscribed: 0,
            backlog: Backlog::default(),
            block: Vec::new(),
        }
    }
}

impl Publisher for AreaPublisher {
    fn most_players(&self) -> usize {
        self.rules.mode.limits.players.into()
    }

    fn most_peers(&self) -> usize {
        self.most_players() + MAX_SPECTATORS
    }

    fn subscribe(&mut self, character: Option<CharacterId>) {
        self.subscribed = self.subscribed.wrapping_add(1);
        let (stream, epoch, is_greeted, restarts, has, claims, states_sent) = Default::default();
        let (stagger, copies) = (self.subscribed, 1);
        self.subscriptions.push(Subscription {
            character,
            stagger,
            stream,
            epoch,
            is_greeted,
            restarts,
            copies,
            has,
            claims,
            states_sent,
        });
    }

    fn unsubscribe(&mut self, peer: usize) {
        self.subscriptions.remove(peer);
        self.backlog.remove(peer);
    }

    fn fix_inputs(
        &mut self,
        world: &World,
        commands: &mut VecDeque<Command>,
        input_for: InputFor,
        inputs: &mut Inputs,
    ) {
        let precision = Precision::of(&self.rules);
        inputs.clear();
        inputs.commands.extend(commands.drain(..));
        let input = |&id| Some((id, precision.round(input_for(id, world.tick)?)));
        inputs.players.extend(self.news.players().iter().filter_map(input));
        for to in self.subscriptions.iter_mut().filter(|to| !to.claims.is_empty()) {
            let due = to.claims.iter().find(|claim| claim.tick == world.tick).zip(to.character);
            inputs.commands.extend(due.map(|(&Claim { target, snapshot, .. }, by)| Command::Claim {
                by,
                target,
                snapshot,
            }));
            to.claims.retain(|claim| claim.tick.since(world.tick) > 0);
        }
    }

    fn publish(&mut self, played: Played) {
        let Self { rules, news, desk, subscriptions, backlog, block, .. } = self;
        news.follow(played, rules);
        news.report(played, rules);
        desk.near.reset(played.world.tracks().len());
        let budget = (area(rules).budget_bytes_s / u32::from(rules.mode.tick_hz)) as usize;
        let (tick, mut most_owed) = (played.world.tick - 1, 0);
        backlog.open(tick);
        for peer in 0..subscriptions.len() {
            subscriptions.get(peer + 2).iter().flat_map(|soon| &soon.stream).for_each(|(viewer, _)| viewer.fetch());
            let to = &mut subscriptions[peer];
            if to.restarts || to.owed(backlog) > 2 * usize::from(rules.mode.tick_hz) + 1 {
                to.restart(tick);
            }
            block.clear();
            if let Some((viewer, _)) = &mut to.stream {
                let room = (budget.min(BLOCKS_BYTES) / usize::from(to.copies)).min(BLOCKS_BYTES - SPARE_BYTES);
                viewer.write(played, news, rules, room, desk, block);
            }
            backlog.push(block);
            most_owed = most_owed.max(to.owed(backlog));
        }
        backlog.keep(most_owed);
    }

    fn receive(&mut self, peer: usize, reader: &mut Reader, admit: Admit) -> Option<Option<Desync>> {
        let asks = Asks::read(reader)?;
        if admit()? {
            self.subscriptions[peer].hear(asks, &self.backlog);
        }
        Some(None)
    }

    /// A player cannot have been looking further back than the newest block that it has, less the interpolation delay.
    fn limit_inputs(&self, peer: usize, inputs: &mut [(Tick, Input)]) {
        let Some(&(newest, _)) = inputs.last() else { return };
        let slack_ticks = INTERPOLATION_TICKS + (MOST_JITTER_S + SLOW_FRAME_S) * f32::from(self.rules.mode.tick_hz);
        for (tick, input) in inputs {
            let earliest =
                self.subscriptions[peer].has.map(|has| has + 1 - slack_ticks as u32 - newest.since(*tick) as u32);
            input.seen = input
                .seen
                .zip(earliest)
                .map(|(seen, earliest)| Moment::near(seen, *tick).within(earliest, *tick).seen());
        }
    }

    fn write_piece(&mut self, peer: usize, writer: &mut Writer) -> Option<()> {
        let to = Some(&self.subscriptions[peer]).filter(|to| !to.is_greeted)?;
        let (fingerprint, epoch, first) = (self.rules.fingerprint, to.epoch, to.stream.as_ref()?.1.first);
        Greeting { fingerprint, epoch, first, character: to.character }.write(writer);
        Some(())
    }

    fn write(&mut self, peer: usize, tick: Tick, writer: &mut Writer) {
        let to = &mut self.subscriptions[peer];
        match &mut to.stream {
            Some((_, outgoing)) => outgoing.write(tick, to.copies, (&self.backlog, peer), writer),
            None => Outgoing::new(tick + 1).write(tick, to.copies, (&self.backlog, peer), writer),
        }
    }

    fn states_sent(&self, peer: usize) -> u64 {
        self.subscriptions[peer].states_sent
    }
}

impl Subscription {
    fn owed(&self, backlog: &Backlog) -> usize {
        self.stream.as_ref().map_or(0, |(_, outgoing)| outgoing.owed(backlog))
    }

    fn restart(&mut self, first: Tick) {
        self.stream = Some((Viewer::new(self.character, self.stagger), Outgoing::new(first)));
        (self.epoch, self.has) = (self.epoch.wrapping_add(1), None);
        (self.is_greeted, self.restarts) = (false, false);
        self.states_sent += 1;
    }

    /// Takes in the client's newest packet.
    fn hear(&mut self, asks: Asks, backlog: &Backlog) {
        self.copies = asks.copies;
        match asks.receipt.filter(|receipt| receipt.epoch == self.epoch).zip(self.stream.as_mut()) {
            Some((receipt, (_, outgoing))) => {
                self.has = outgoing.acknowledge(receipt, backlog);
                (self.is_greeted, self.restarts) = (true, self.has.is_none());
            }
            None => self.restarts |= self.is_greeted || self.stream.is_none(),
        }
        for claim in asks.claims {
            if self.claims.iter().all(|known| known.tick != claim.tick) {
                self.claims.try_push(claim);
            }
        }
    }
}
