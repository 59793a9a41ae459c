//! A client's two worlds: the one that the host has confirmed, and the one that it predicts from there.

use super::MAX_ROLLBACK_TICKS;
use super::bulletin::{Bulletin, Lanes, MAX_COMMANDS, MAX_PLAYERS};
use crate::input::{Inbox, Precision, guess};
use crate::ledger::Ledger;
use hitstop_sim::{CharacterId, Command, Events, Input, Inputs, Rules, Scratch, Tick, World, tick};
use std::sync::Arc;

/// Room for every predicted tick and one more. A power of two, so that slots stay in order when the tick wraps.
const GUESS_SLOTS: usize = (MAX_ROLLBACK_TICKS as usize + 1).next_power_of_two();

pub(crate) struct Prediction {
    rules: Arc<Rules>,
    pub character: Option<CharacterId>,
    pub confirmed: World,
    lanes: Lanes,
    pub predicted: World,
    /// The inputs that each tick from the confirmed world to the predicted one was played with.
    guesses: Vec<Inputs>,
    /// Whether any of those has turned out wrong.
    wrong: bool,
    /// The client's inputs that the host has not been seen to play.
    pub own: Inbox,
    /// Confirmed ticks before this one have been announced, though healing may play them again.
    announced: Tick,
    /// A command to add to the next confirmed tick, to cause a desync.
    pub planted: Option<Command>,
    work: Work,
}

/// Buffers whose contents never outlive a call.
struct Work {
    own: Inbox,
    inputs: Inputs,
    world: World,
    scratch: Scratch,
    events: Events,
}

impl Prediction {
    pub(crate) fn new(rules: Arc<Rules>, character: Option<CharacterId>, world: &World, lanes: Lanes) -> Self {
        let inputs = || Inputs { players: Vec::with_capacity(MAX_PLAYERS), commands: Vec::with_capacity(MAX_COMMANDS) };
        // A new world has room for all that the mode allows, which a decoded one may not.
        let copy = || {
            let mut copy = World::new(&rules, 0);
            copy.clone_from(world);
            copy
        };
        let (scratch, events) = (Scratch::new(&rules), Events::with_capacity(256));
        Self {
            character,
            confirmed: copy(),
            lanes,
            predicted: copy(),
            guesses: (0..GUESS_SLOTS).map(|_| inputs()).collect(),
            wrong: false,
            own: Inbox::new(&rules),
            announced: world.tick,
            planted: None,
            work: Work { own: Inbox::new(&rules), inputs: inputs(), world: copy(), scratch, events },
            rules,
        }
    }

    /// How many ticks are predicted.
    pub(crate) fn depth(&self) -> u32 {
        self.predicted.tick.since(self.confirmed.tick).max(0) as u32
    }

    /// Takes the host's word for the confirmed world.
    pub(crate) fn replace(&mut self, world: &World, lanes: Lanes) {
        self.confirmed.clone_from(world);
        (self.lanes, self.wrong) = (lanes, true);
        if self.predicted.tick.since(world.tick) < 0 {
            self.predicted.clone_from(world);
            (self.announced, self.wrong) = (world.tick, false);
        }
    }

    /// Plays the confirmed world's next tick. `None` if the bulletin does not fit the lanes.
    pub(crate) fn confirm(&mut self, bulletin: &Bulletin, ledger: &mut Ledger) -> Option<()> {
        let (now, mut lanes) = (self.confirmed.tick, self.lanes);
        lanes.follow(bulletin, Precision::of(&self.rules), &mut self.work.inputs)?;
        self.lanes = lanes;
        let Work { inputs, scratch, events, .. } = &mut self.work;
        inputs.commands.extend(self.planted.take());
        play(&mut self.confirmed, &self.rules, inputs, scratch, events);
        if now.since(self.announced) >= 0 {
            self.announced = now + 1;
            ledger.confirm(events);
            if let Some(&(_, played)) = inputs.players.iter().find(|(id, _)| Some(*id) == self.character) {
                self.own.settle(now, played);
            }
        }
        if now == self.predicted.tick {
            self.predicted.clone_from(&self.confirmed);
        } else {
            self.wrong |= self.guesses[slot(now)] != *inputs;
        }
        Some(())
    }

    /// Guesses the predicted ticks again from all that is known now, and says whether any guess was wrong.
    pub(crate) fn review(&mut self) -> bool {
        self.guess(self.depth().min(MAX_ROLLBACK_TICKS), None);
        self.wrong
    }

    /// Plays the predicted ticks again with the guesses of the last [`Self::review`].
    pub(crate) fn roll_back(&mut self, ledger: &mut Ledger) {
        let depth = self.depth().min(MAX_ROLLBACK_TICKS);
        self.predicted.clone_from(&self.confirmed);
        self.wrong = false;
        (0..depth).for_each(|_| self.play_guess(ledger));
    }

    /// Predicts up to `target`, or as near as the limit on rollback allows.
    pub(crate) fn predict(&mut self, target: Tick, ledger: &mut Ledger) {
        let depth = target.since(self.confirmed.tick).clamp(0, MAX_ROLLBACK_TICKS as i32) as u32;
        if depth > self.depth() {
            self.guess(depth, None);
            (self.depth()..depth).for_each(|_| self.play_guess(ledger));
        }
    }

    /// The world one tick after the predicted one, for drawing only. `unsent` is the input that the client would send
    /// next, and `bulletin` the confirmed world's next, if it has come.
    pub(crate) fn glimpse(&mut self, unsent: Input, bulletin: Option<&Bulletin>) -> &World {
        let (mut lanes, precision) = (self.lanes, Precision::of(&self.rules));
        let known = bulletin.filter(|_| self.depth() == 0);
        if known.and_then(|bulletin| lanes.follow(bulletin, precision, &mut self.work.inputs)).is_none() {
            self.guess(self.depth().min(MAX_ROLLBACK_TICKS) + 1, Some(unsent));
        }
        let Work { inputs, world, scratch, events, .. } = &mut self.work;
        world.clone_from(&self.predicted);
        play(world, &self.rules, inputs, scratch, events);
        world
    }

    /// Guesses the inputs of `count` ticks after the confirmed world. The last is also left in the work buffer.
    fn guess(&mut self, count: u32, unsent: Option<Input>) {
        let Work { own, inputs, .. } = &mut self.work;
        own.copy_from(&self.own);
        if let Some(unsent) = unsent.filter(|_| !own.has(self.predicted.tick)) {
            own.push(self.predicted.tick, unsent);
        }
        for ahead in 0..count {
            let tick = self.confirmed.tick + ahead;
            inputs.clear();
            inputs.players.extend(self.lanes.0.iter().map(|lane| {
                let input = match (lane.ahead.get(ahead as usize), Some(lane.id) == self.character) {
                    (Some(&fixed), true) => {
                        own.settle(tick, fixed);
                        fixed
                    }
                    (Some(&fixed), false) => fixed,
                    (None, true) => own.take(tick),
                    (None, false) => guess(lane.last, ahead + 1 - lane.ahead.len() as u32, self.rules.mode.tick_hz),
                };
                (lane.id, input)
            }));
            let guessed = &mut self.guesses[slot(tick)].players;
            self.wrong |= self.predicted.tick.since(tick) > 0 && *guessed != inputs.players;
            guessed.clone_from(&inputs.players);
        }
    }

    fn play_guess(&mut self, ledger: &mut Ledger) {
        let inputs = &self.guesses[slot(self.predicted.tick)];
        play(&mut self.predicted, &self.rules, inputs, &mut self.work.scratch, &mut self.work.events);
        ledger.predict(&self.work.events);
    }
}

fn slot(tick: Tick) -> usize {
    tick.0 as usize % GUESS_SLOTS
}

fn play(world: &mut World, rules: &Rules, inputs: &Inputs, scratch: &mut Scratch, events: &mut Events) {
    events.clear();
    tick(world, rules, inputs, scratch, events);
}
