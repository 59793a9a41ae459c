//! A client's side of area sync.

use super::prediction::Prediction;
use super::stream::{Asks, Greeting, Incoming, read_blocks};
use super::surroundings::Surroundings;
use crate::ClientStats;
use crate::ledger::Ledger;
use crate::sync::{Admit, Replica, Standing};
use crate::wire::{Reader, Writer};
use hitstop_sim::track::Moment;
use hitstop_sim::{Input, Rules, Tick, View};
use std::sync::Arc;

/// From these shares of packets lost, a client wants a second and a third copy of each block.
const LOSSY: [f32; 2] = [0.0005, 0.02];
/// An input's moment can be this many ticks before the newest.
const MOST_BEHIND_TICKS: u32 = 100;

pub(crate) struct AreaReplica {
    rules: Arc<Rules>,
    /// `None` until it is greeted, and after a block that it could not read.
    incoming: Option<Incoming>,
    around: Surroundings,
    prediction: Prediction,
    standing: Standing,
    newest: Option<Tick>,
    /// How many ticks it knows all about.
    confirmed: Tick,
    /// When it sees the others.
    moment: Moment,
    epochs: u64,
    corrections: u64,
    deepest_ticks: u32,
}

impl AreaReplica {
    pub(crate) fn new(rules: Arc<Rules>) -> Self {
        let (around, prediction) = (Surroundings::new(None, &rules), Prediction::new(&rules));
        let (incoming, newest, confirmed, moment, epochs, corrections, deepest_ticks) = Default::default();
        let standing = Standing::Joining;
        Self {
            rules,
            incoming,
            around,
            prediction,
            standing,
            newest,
            confirmed,
            moment,
            epochs,
            corrections,
            deepest_ticks,
        }
    }

    /// Whether its world can be shown and played.
    fn is_ready(&self) -> bool {
        self.around.progress.is_some() && (self.around.me.is_none() || self.prediction.base.is_some())
    }

    fn start_over(&mut self, greeting: Option<Greeting>) {
        self.incoming = greeting.map(Incoming::new);
        self.around = Surroundings::new(greeting.map_or(self.around.me, |it| it.character), &self.rules);
        self.prediction.base = None;
    }

    fn read_blocks(&mut self, ledger: &mut Ledger) -> Option<()> {
        let incoming = self.incoming.as_mut()?;
        while let Some(read) = incoming.poll(|tick, block| self.around.read(tick, block, ledger, &self.rules)) {
            if read.is_none() {
                self.start_over(None);
                return None;
            }
            self.confirmed = incoming.next;
        }
        Some(())
    }

    /// Puts the predicted world at `tick`, with the match as far as it has come by then.
    fn keep_time(&mut self, tick: Tick) {
        if let Some((since, progress)) = self.around.progress {
            self.around.world.restore(tick, progress.after(tick.since(since)), None, &self.rules);
        }
    }

    fn depth(&self) -> u32 {
        self.prediction.base.map_or(0, |base| self.around.world.tick().since(base).max(0) as u32)
    }
}

impl Replica for AreaReplica {
    fn standing(&self) -> Standing {
        self.standing
    }

    fn newest(&self) -> Option<Tick> {
        self.newest
    }

    fn receive_piece(&mut self, reader: &mut Reader) -> Option<()> {
        let greeting = Greeting::read(reader)?;
        if greeting.fingerprint != self.rules.fingerprint {
            return (self.newest.is_none()).then(|| self.standing = Standing::OtherRules);
        }
        if self.incoming.as_ref().is_none_or(|incoming| incoming.epoch != greeting.epoch) {
            self.start_over(Some(greeting));
            (self.newest, self.confirmed, self.epochs) = (Some(greeting.first), greeting.first, self.epochs + 1);
        }
        Some(())
    }

    fn receive(&mut self, tick: Tick, reader: &mut Reader, admit: Admit) -> Option<()> {
        let blocks = read_blocks(tick, reader)?;
        if admit()? {
            self.newest = Some(tick);
        }
        self.incoming.iter_mut().for_each(|incoming| incoming.store(tick, blocks));
        Some(())
    }

    fn write(&mut self, sequence: u16, loss: f32, writer: &mut Writer) {
        let mut receipt = self.incoming.as_ref().map(Incoming::receipt);
        let has_gap = receipt.is_some_and(|receipt| receipt.missing != 0);
        // Each request is answered in full, so asking in every packet would only waste bytes.
        receipt.iter_mut().filter(|_| !sequence.is_multiple_of(2)).for_each(|receipt| receipt.missing = 0);
        let copies = 1 + u8::from(has_gap || loss >= LOSSY[0]) + u8::from(loss >= LOSSY[1]);
        Asks { receipt, copies, claims: self.prediction.claims() }.write(writer);
    }

    fn push_input(&mut self, tick: Tick, input: Input) {
        self.prediction.push_input(tick, input);
    }

    fn correct(&mut self, ledger: &mut Ledger, before: Option<&mut View>) -> bool {
        let (was_ready, predicted) = (self.is_ready(), self.around.world.tick());
        self.read_blocks(ledger);
        let is_wrong = self.prediction.rebase(&self.around);
        let is_correction =
            is_wrong && was_ready && self.prediction.base.is_some_and(|base| predicted.since(base) >= 0);
        if let Some(before) = before.filter(|_| is_correction) {
            self.capture(before);
        }
        if !is_wrong {
            self.keep_time(predicted);
        } else if self.prediction.restore(&mut self.around, &self.rules).is_none() {
            self.start_over(None);
            return false;
        }
        if is_correction {
            self.prediction.predict(predicted, &mut self.around, ledger, &self.rules);
            (self.corrections, self.deepest_ticks) = (self.corrections + 1, self.deepest_ticks.max(self.depth()));
        }
        if self.is_ready() {
            self.standing = Standing::Joined(self.around.me);
        }
        is_correction
    }

    fn look_at(&mut self, moment: Moment) -> Option<Moment> {
        // When news stops, the others go on for a little while, and then wait.
        let latest = self.confirmed + u32::from(self.rules.mode.tick_hz / 4);
        self.moment = moment.within(self.confirmed - MOST_BEHIND_TICKS, latest);
        Some(self.moment)
    }

    fn advance(&mut self, target: Tick, ledger: &mut Ledger) -> Option<Tick> {
        if !self.is_ready() {
            return (self.standing != Standing::Joining).then_some(target - 1);
        }
        match self.around.me {
            Some(_) => self.prediction.predict(target, &mut self.around, ledger, &self.rules),
            None => self.keep_time(target),
        }
        self.around.release(self.moment, ledger, &self.rules);
        ledger.cancel_overdue(self.confirmed);
        Some(self.around.world.tick())
    }

    fn capture(&mut self, view: &mut View) {
        if self.is_ready() {
            self.around.capture(self.moment, view, &self.rules);
        }
    }

    fn capture_next(&mut self, unsent: Input, view: &mut View) -> Option<()> {
        self.is_ready().then_some(())?;
        let Self { rules, around, prediction, moment, .. } = self;
        match around.me {
            Some(_) => prediction.glimpse(unsent, around, rules, |around| around.capture(*moment, view, rules)),
            None => around.capture(*moment, view, rules),
        }
        Some(())
    }

    fn confirmed_tick(&self) -> Option<Tick> {
        matches!(self.standing, Standing::Joined(_)).then_some(self.confirmed)
    }

    fn fill_stats(&self, stats: &mut ClientStats) {
        (stats.states_received, stats.rollbacks) = (self.epochs, self.corrections);
        (stats.rollback_ticks, stats.deepest_rollback_ticks) = (self.depth(), self.deepest_ticks);
    }
}
