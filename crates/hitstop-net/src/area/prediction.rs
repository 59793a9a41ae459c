//! A client's own character, played ahead of the host.

use super::stream::{Claim, MAX_CLAIMS};
use super::surroundings::Surroundings;
use crate::input::guess;
use crate::ledger::Ledger;
use hitstop_sim::shape::Shape;
use hitstop_sim::track::{Moment, Own};
use hitstop_sim::{Events, Input, Rules, Tick};
use std::collections::VecDeque;
use tinyvec::ArrayVec;

/// A claim goes with its input's first few packets.
const CLAIM_COPIES: u8 = 3;
/// Inputs are kept for this many ticks at most, should no state come.
const MAX_INPUTS: usize = 512;

pub(crate) struct Prediction {
    /// The tick of the host's state that the prediction starts from.
    pub base: Option<Tick>,
    /// From the last before that on.
    inputs: VecDeque<(Tick, Input)>,
    /// What was predicted for each of the last ticks, by the tick's low bits.
    states: Vec<(Option<Tick>, Own)>,
    claims: VecDeque<(Claim, u8)>,
    /// Ticks before this one have been played at least once.
    frontier: Tick,
    events: Events,
    saved: Own,
}

impl Prediction {
    pub(crate) fn new(rules: &Rules) -> Self {
        let slots = (usize::from(rules.mode.tick_hz) + 2).next_power_of_two();
        let (base, inputs, claims, frontier, events, saved) = Default::default();
        Self { base, inputs, states: (0..slots).map(|_| Default::default()).collect(), claims, frontier, events, saved }
    }

    pub(crate) fn push_input(&mut self, tick: Tick, input: Input) {
        if self.inputs.len() == MAX_INPUTS {
            self.inputs.pop_front();
        }
        self.inputs.push_back((tick, input));
    }

    /// What the host will play on `tick`, if every input is on time.
    fn input(&self, tick: Tick, rules: &Rules) -> Input {
        match self.inputs.iter().rev().find(|(of, _)| tick.since(*of) >= 0) {
            Some(&(of, input)) if of == tick => input,
            Some(&(of, input)) => guess(input, tick.since(of) as u32, rules.mode.tick_hz),
            None => Input::default(),
        }
    }

    fn slot(&self, tick: Tick) -> usize {
        tick.0 as usize % self.states.len()
    }

    /// Takes the host's newest state as its start, and says whether that differs from what was predicted.
    pub(crate) fn rebase(&mut self, around: &Surroundings) -> bool {
        let Some(tick) = around.own_tick.filter(|&tick| Some(tick) != self.base) else { return false };
        self.base = Some(tick);
        while self.inputs.get(1).is_some_and(|(of, _)| tick.since(*of) > 0) {
            self.inputs.pop_front();
        }
        let (predicted_for, predicted) = &self.states[self.slot(tick)];
        *predicted_for != Some(tick) || *predicted != around.own
    }

    /// Goes back to the host's newest state. `None` if that is not the client's character.
    pub(crate) fn restore(&mut self, around: &mut Surroundings, rules: &Rules) -> Option<()> {
        let (tick, (since, progress)) = self.base.zip(around.progress)?;
        around.world.restore(tick, progress.after(tick.since(since)), Some(&around.own), rules)
    }

    /// Plays up to `target`, or for a second from the host's newest state.
    pub(crate) fn predict(&mut self, target: Tick, around: &mut Surroundings, ledger: &mut Ledger, rules: &Rules) {
        let Some(limit) = self.base.map(|base| base + u32::from(rules.mode.tick_hz)) else { return };
        while target.since(around.world.tick()) > 0 && limit.since(around.world.tick()) > 0 {
            let tick = around.world.tick();
            let input = self.input(tick, rules);
            self.events.clear();
            around.world.play(input, rules, &mut self.events);
            ledger.predict(&self.events);
            let slot = self.slot(tick + 1);
            self.states[slot].0 = Some(tick + 1);
            around.world.save(&mut self.states[slot].1);
            if !(1..=MAX_INPUTS as i32).contains(&self.frontier.since(tick)) {
                self.frontier = tick + 1;
                self.claim(tick, input, around, rules);
            }
        }
    }

    /// If the tick fired a shot that met somebody, has the host told how that one was posed.
    fn claim(&mut self, tick: Tick, input: Input, around: &Surroundings, rules: &Rules) -> Option<()> {
        let contacts = around.world.scratch().contacts().iter();
        let target = contacts.filter(|it| it.solid.shape == Shape::Ray).find(|it| it.verdict.lands())?.victim;
        let snapshot = around.world.animation(target, Moment::near(input.seen?, tick), rules)?;
        if self.claims.len() == MAX_CLAIMS {
            self.claims.pop_front();
        }
        self.claims.push_back((Claim { tick, target, snapshot }, CLAIM_COPIES));
        Some(())
    }

    /// Those for the next packet.
    pub(crate) fn claims(&mut self) -> ArrayVec<[Claim; MAX_CLAIMS]> {
        self.claims.retain_mut(|(_, copies)| copies.checked_sub(1).map(|left| *copies = left).is_some());
        self.claims.iter().map(|(claim, _)| *claim).collect()
    }

    /// Shows `look` the tick after the predicted one, and then undoes it.
    pub(crate) fn glimpse(
        &mut self,
        unsent: Input,
        around: &mut Surroundings,
        rules: &Rules,
        look: impl FnOnce(&Surroundings),
    ) {
        let tick = around.world.tick();
        let is_sent = self.inputs.back().is_some_and(|(newest, _)| newest.since(tick) >= 0);
        around.world.save(&mut self.saved);
        let (input, progress) = (if is_sent { self.input(tick, rules) } else { unsent }, around.world.progress());
        self.events.clear();
        around.world.play(input, rules, &mut self.events);
        look(around);
        around.world.restore(tick, progress, Some(&self.saved), rules);
    }
}
