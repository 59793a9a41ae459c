//! A client's side of full sync: collects bulletins, asks for what is missing, checks hashes and heals.

use super::Desync;
use super::archive::{ARCHIVE_TICKS, Archive};
use super::bulletin::Bulletin;
use super::messages::{Asks, MAX_FIELD_BYTES, Piece, is_printable};
use super::prediction::Prediction;
use super::transfer::{Incoming, WholeState};
use crate::ClientStats;
use crate::ledger::Ledger;
use crate::sync::{Admit, Replica, Standing};
use crate::wire::{Reader, TickSet, Writer};
use hitstop_sim::{Command, Input, Rules, Tick, View, World};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

/// With a gap older than this, a whole state is quicker than the bulletins.
const MAX_GAP_TICKS: i32 = 120;
/// From this share of packets lost, two copies of a bulletin are too few.
const LOSSY: f32 = 0.04;
/// A desync report is repeated in this many packets.
const REPORT_COPIES: u32 = 60;
const MAX_UNREAD_DESYNCS: usize = 16;

pub(crate) struct FullReplica {
    rules: Arc<Rules>,
    archive: Archive,
    /// The newest tick that the host is known to have reached.
    newest: Option<Tick>,
    prediction: Option<Prediction>,
    /// Whether the host turned out to run other rules.
    other_rules: bool,
    incoming: Option<Incoming>,
    requests: u8,
    /// The confirmed world at the tick whose hash differed, until the host's arrives.
    suspect: Option<World>,
    /// The report for the host, and how many more times to send it.
    report: Option<(Desync, u32)>,
    unread_desyncs: VecDeque<Desync>,
    desyncs: u64,
    states: u64,
    rollbacks: u64,
    deepest_rollback_ticks: u32,
    bulletin: Bulletin,
    /// Where each bulletin of the packet that was last checked lies in it, counted from the first.
    checked: Vec<(Tick, Range<usize>)>,
}

impl FullReplica {
    pub(crate) fn new(rules: Arc<Rules>) -> Self {
        Self {
            archive: Archive::new(&rules),
            newest: None,
            prediction: None,
            other_rules: false,
            incoming: Some(Incoming::new(0, None)),
            requests: 0,
            suspect: None,
            report: None,
            unread_desyncs: VecDeque::new(),
            desyncs: 0,
            states: 0,
            rollbacks: 0,
            deepest_rollback_ticks: 0,
            bulletin: Bulletin::new(),
            checked: Vec::with_capacity(3 + 64),
            rules,
        }
    }

    /// Checks the rest of the packet for `tick`, and returns its bulletins for [`Self::store`].
    fn check<'a>(&mut self, tick: Tick, reader: &mut Reader<'a>) -> Option<&'a [u8]> {
        let copies: u32 = reader.bits(2)?;
        let again = reader.option(TickSet::read)?;
        let all = reader.rest()?;
        let mut start = 0;
        self.checked.clear();
        for of in (0..copies).map(|back| tick - back).chain(again.into_iter().flat_map(TickSet::ticks)) {
            (0..ARCHIVE_TICKS as i32).contains(&tick.since(of)).then_some(())?;
            let end = all.len() - self.bulletin.read(&all[start..])?.len();
            self.checked.push((of, start..end));
            start = end;
        }
        (start == all.len()).then_some(all)
    }

    /// Keeps the bulletins that were last checked.
    fn store(&mut self, tick: Tick, bulletins: &[u8]) {
        let newest = self.newest.filter(|newest| newest.since(tick) > 0).unwrap_or(tick);
        self.newest = Some(newest);
        for (of, range) in self.checked.drain(..) {
            if newest.since(of) < ARCHIVE_TICKS as i32 && self.archive.get(of).is_none() {
                self.archive.slot(of).extend_from_slice(&bulletins[range]);
            }
        }
    }

    /// Plays the bulletins that have come, up to `until`.
    fn confirm(&mut self, until: Tick, ledger: &mut Ledger) {
        while let Some(tick) = self.read_next().filter(|&tick| until.since(tick) > 0) {
            let Some(prediction) = &mut self.prediction else { return };
            let checks = self.bulletin.hash.filter(|_| self.incoming.is_none());
            let differs = checks.is_some_and(|hash| hash != prediction.confirmed.hash() as u32);
            if differs {
                self.suspect = Some(prediction.confirmed.clone());
            }
            // A world that differs plays on until the host's arrives, so that the game does not freeze.
            let played = prediction.confirm(&self.bulletin, ledger).is_some();
            if self.incoming.is_none() && (differs || !played) {
                self.request(differs.then_some(tick));
            }
            if !played {
                return;
            }
        }
    }

    /// What to ask of the host in the packet with this sequence number.
    fn asks(&mut self, sequence: u16, loss: f32) -> Asks {
        let missing = self.missing();
        let too_old = |(missing, newest): (TickSet, Tick)| newest.since(missing.first) > MAX_GAP_TICKS;
        if self.incoming.is_none() && missing.zip(self.newest).is_some_and(too_old) {
            self.request(None);
        }
        self.report = self.report.take().and_then(|(desync, copies)| Some((desync, copies.checked_sub(1)?)));
        Asks {
            lossy: loss >= LOSSY,
            // Each request is answered in full, so asking in every packet would only waste bytes.
            missing: missing.filter(|_| sequence.is_multiple_of(2)),
            need: self.incoming.as_ref().map(Incoming::need),
            desync: self.report.as_ref().map(|(desync, _)| desync.clone()),
        }
    }

    /// The oldest bulletins that are needed and have not come.
    fn missing(&self) -> Option<TickSet> {
        let confirmed = self.prediction.as_ref().map(|prediction| prediction.confirmed.tick);
        let from = self.incoming.as_ref().and_then(|incoming| incoming.tick).or(confirmed)?;
        let newest = self.newest?;
        let is_missing = |tick: Tick| newest.since(tick) > 0 && self.archive.get(tick).is_none();
        let span = newest.since(from).clamp(0, ARCHIVE_TICKS as i32 + 1) as u32;
        Some(TickSet::of((0..span).map(|ahead| from + ahead).find(|&tick| is_missing(tick))?, is_missing))
    }

    /// Reads the bulletin for the confirmed world's next tick, if it has come, and names that tick.
    fn read_next(&mut self) -> Option<Tick> {
        let tick = self.prediction.as_ref()?.confirmed.tick;
        self.bulletin.read(self.archive.get(tick)?).map(|_| tick)
    }

    fn request(&mut self, at: Option<Tick>) {
        self.requests = self.requests.wrapping_add(1);
        self.incoming = Some(Incoming::new(self.requests, at));
    }

    fn install(&mut self, bytes: &[u8], tick: Tick) -> Option<()> {
        let state: WholeState = postcard::from_bytes(bytes).ok()?;
        if state.fingerprint != self.rules.fingerprint {
            self.other_rules = self.prediction.is_none();
            return self.other_rules.then_some(());
        }
        let world = World::decode(state.world, &self.rules).ok().filter(|world| world.tick == tick)?;
        if let Some(suspect) = self.suspect.take() {
            self.report(&suspect, &world);
        }
        match &mut self.prediction {
            Some(prediction) => prediction.replace(&world, state.lanes),
            None => self.prediction = Some(Prediction::new(self.rules.clone(), state.character, &world, state.lanes)),
        }
        self.states += 1;
        Some(())
    }

    fn report(&mut self, suspect: &World, truth: &World) {
        let field = suspect.first_difference(truth).filter(|_| suspect.tick == truth.tick);
        let field = field.map(|field| field.chars().filter(|&it| is_printable(it)).take(MAX_FIELD_BYTES).collect());
        let desync = Desync { tick: suspect.tick, field };
        self.desyncs += 1;
        if self.unread_desyncs.len() < MAX_UNREAD_DESYNCS {
            self.unread_desyncs.push_back(desync.clone());
        }
        self.report = Some((desync, REPORT_COPIES));
    }
}

impl Replica for FullReplica {
    fn standing(&self) -> Standing {
        match &self.prediction {
            Some(prediction) => Standing::Joined(prediction.character),
            None if self.other_rules => Standing::OtherRules,
            None => Standing::Joining,
        }
    }

    fn newest(&self) -> Option<Tick> {
        self.newest
    }

    fn receive_piece(&mut self, reader: &mut Reader) -> Option<()> {
        let piece = Piece::read(reader)?;
        let Some(incoming) = &mut self.incoming else { return Some(()) };
        incoming.receive(&piece);
        self.newest = self.newest.or(incoming.tick);
        if let Some(bytes) = incoming.whole() {
            self.incoming = None;
            if self.install(&bytes, piece.tick).is_none() {
                self.request(None);
            }
        }
        Some(())
    }

    fn receive(&mut self, tick: Tick, reader: &mut Reader, admit: Admit) -> Option<()> {
        let bulletins = self.check(tick, reader)?;
        admit().map(|_| self.store(tick, bulletins))
    }

    fn write(&mut self, sequence: u16, loss: f32, writer: &mut Writer) {
        self.asks(sequence, loss).write(writer);
    }

    fn push_input(&mut self, tick: Tick, input: Input) {
        if let Some(prediction) = &mut self.prediction {
            prediction.own.push(tick, input);
        }
    }

    fn correct(&mut self, ledger: &mut Ledger, before: Option<&mut View>) -> bool {
        let Some(predicted) = self.prediction.as_ref().map(|prediction| prediction.predicted.tick) else {
            return false;
        };
        self.confirm(predicted, ledger);
        let Some(prediction) = self.prediction.as_mut().and_then(|it| it.review().then_some(it)) else { return false };
        if let Some(before) = before {
            before.capture(&prediction.predicted, &self.rules);
        }
        prediction.roll_back(ledger);
        self.rollbacks += u64::from(prediction.depth() > 0);
        self.deepest_rollback_ticks = self.deepest_rollback_ticks.max(prediction.depth());
        true
    }

    fn advance(&mut self, target: Tick, ledger: &mut Ledger) -> Option<Tick> {
        self.confirm(target, ledger);
        let prediction = self.prediction.as_mut()?;
        prediction.predict(target, ledger);
        ledger.cancel_overdue(prediction.confirmed.tick);
        Some(prediction.predicted.tick)
    }

    fn capture(&mut self, view: &mut View) {
        if let Some(prediction) = &self.prediction {
            view.capture(&prediction.predicted, &self.rules);
        }
    }

    fn capture_next(&mut self, unsent: Input, view: &mut View) -> Option<()> {
        let bulletin = self.read_next().map(|_| &self.bulletin);
        view.capture(self.prediction.as_mut()?.glimpse(unsent, bulletin), &self.rules);
        Some(())
    }

    fn confirmed_tick(&self) -> Option<Tick> {
        Some(self.prediction.as_ref()?.confirmed.tick)
    }

    fn plant(&mut self, command: Command) {
        if let Some(prediction) = &mut self.prediction {
            prediction.planted = Some(command);
        }
    }

    fn poll_desync(&mut self) -> Option<Desync> {
        self.unread_desyncs.pop_front()
    }

    fn fill_stats(&self, stats: &mut ClientStats) {
        (stats.states_received, stats.desyncs) = (self.states, self.desyncs);
        (stats.rollbacks, stats.deepest_rollback_ticks) = (self.rollbacks, self.deepest_rollback_ticks);
        if let Some(prediction) = &self.prediction {
            (stats.rollback_ticks, stats.late_inputs) = (prediction.depth(), prediction.own.tally.late_inputs);
        }
    }
}
