//! What custom rules can read and do, before and after a tick.

use super::{Log, Scratch, flow};
use crate::custom::{Custom, Fault};
use crate::rules::{CounterChange, CounterId, CueId, Inflict, PhaseId, Spawn, StatusId};
use crate::world::{Character, is_tame};
use crate::{CharacterId, CharacterView, Event, EventKind, Events, Input, Outcome, Points, Random, Rules, Side};
use crate::{Source, Tick, World};
use glam::Vec3;

/// No move has this id, so the keys of custom cues are apart from those of timelines.
const CUE_ENTRY: u32 = 0xFFFF_0000;

/// The match, as a hook of [`CustomRules`](crate::custom::CustomRules) has it. Nothing done here can break the world: a
/// character that is not there, an id that the rules lack, or a place that is no place, is ignored.
pub struct Game<'a> {
    world: &'a mut World,
    rules: &'a Rules,
    scratch: &'a mut Scratch,
    events: &'a mut Events,
    /// Where this tick's events start.
    first_event: usize,
    /// Whether the scratch's crowd is this tick's.
    is_after: bool,
    next_phase: Option<PhaseId>,
}

/// Runs one hook. A client under area sync has too little of the world to run it, and is sent the state.
#[inline(never)]
pub(super) fn run_hook(
    custom: &Custom,
    (world, rules, scratch): (&mut World, &Rules, &mut Scratch),
    log: &mut Log,
    first_event: usize,
    is_after: bool,
) {
    if world.focus.is_some() {
        return;
    }
    let game = &mut Game { world, rules, scratch, events: log.events, first_event, is_after, next_phase: None };
    if is_after {
        custom.hooks.after_tick(game);
    } else {
        game.scratch.fault = None;
        custom.hooks.before_tick(game);
    }
    if let Some(next) = game.next_phase {
        flow::go_to(next, world, rules, log);
        scratch.crowd.rouse((0..world.characters.len()).filter(|_| is_after));
    }
}

impl<'a> Game<'a> {
    /// What the pack compiled to.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// The tick that is being played.
    pub fn tick(&self) -> Tick {
        self.world.tick
    }

    /// The phase.
    pub fn phase(&self) -> PhaseId {
        self.world.progress.phase
    }

    /// How many ticks it has run.
    pub fn phase_ticks(&self) -> u32 {
        self.world.progress.phase_ticks
    }

    /// Whether, in this phase, players can act and be hit.
    pub fn is_fight(&self) -> bool {
        let phase = &self.rules[self.phase()];
        !phase.harmless && !phase.ignores_input
    }

    /// How the match ended, until the next starts.
    pub fn match_result(&self) -> Option<Outcome> {
        self.world.progress.match_result
    }

    /// The character with this id.
    pub fn character(&self, id: CharacterId) -> Option<CharacterView> {
        self.world.character(id, self.rules)
    }

    /// Everybody, dead or alive, in order of id: the monsters, then the players.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView> {
        self.world.characters.iter().map(|character| character.view(self.rules))
    }

    /// The players and bots, dead or alive, in order of id.
    pub fn players(&self) -> impl Iterator<Item = CharacterView> {
        self.world.players(self.rules).iter().map(|character| character.view(self.rules))
    }

    /// Calls `visit` with each of [`players`](Self::players), and lets it change the game.
    pub fn each_player(&mut self, mut visit: impl FnMut(&mut Self, CharacterView)) {
        for index in self.world.first_player(self.rules)..self.world.characters.len() {
            visit(self, self.world.characters[index].view(self.rules));
        }
    }

    /// A player's input on this tick.
    pub fn input(&self, id: CharacterId) -> Option<Input> {
        Some(self.world.characters[self.world.index_of(id)?].input)
    }

    /// What has happened on this tick so far: joins, hits, KOs, a new phase.
    pub fn events(&self) -> &[Event] {
        &self.events[self.first_event..]
    }

    /// Calls `visit` with each of [`events`](Self::events), and lets it change the game.
    pub fn each_event(&mut self, mut visit: impl FnMut(&mut Self, Event)) {
        for index in self.first_event..self.events.len() {
            visit(self, self.events[index]);
        }
    }

    /// The world's own generator, which is saved and restored with it.
    pub fn random(&mut self) -> &mut Random {
        &mut self.world.random
    }

    /// Hurts one who is alive, or with a negative amount heals it. There is no stun and no event. An empty bar is a KO
    /// when KOs are next settled, which for `after_tick` is on the next tick.
    pub fn hurt(&mut self, id: CharacterId, damage: Points) {
        let rules = self.rules;
        self.living(id).map(|character| character.take(damage, rules));
    }

    /// Sets a counter, within its limits.
    pub fn set_counter(&mut self, id: CharacterId, counter: CounterId, value: i32) {
        self.change_counter(id, counter, CounterChange::Set(counter, value));
    }

    /// Adds to a counter, within its limits.
    pub fn add_to_counter(&mut self, id: CharacterId, counter: CounterId, amount: i32) {
        self.change_counter(id, counter, CounterChange::Add(counter, amount));
    }

    /// Gives a status to one who is alive. One that is already on lasts for the longer of the two times.
    pub fn inflict(&mut self, id: CharacterId, status: StatusId, ticks: u16) {
        let is_sound = status.is_in(self.rules) && ticks > 0;
        if let Some(character) = self.living(id).filter(|_| is_sound) {
            character.statuses.inflict(Inflict { status, ticks });
        }
    }

    /// Takes a status away.
    pub fn cure(&mut self, id: CharacterId, status: StatusId) {
        if let Some(character) = self.living(id) {
            character.statuses.cure(status);
        }
    }

    /// Changes the score that KOs add to, and that a mode's `score` and `end_match_by_score` read.
    pub fn add_score(&mut self, id: CharacterId, amount: i16) {
        if let Some(character) = self.touch(id) {
            character.score.kos = character.score.kos.saturating_add_signed(amount);
        }
    }

    /// Sets how many stocks a player has left.
    pub fn set_stocks(&mut self, id: CharacterId, stocks: u8) {
        if let Some(character) = self.touch(id) {
            character.score.stocks = stocks;
        }
    }

    /// Puts one who is alive somewhere, at rest and free to act.
    pub fn place(&mut self, id: CharacterId, spawn: Spawn) {
        if self.living(id).is_some() {
            super::commands::place(self.world, self.rules, id, spawn);
        }
    }

    /// Asks the game for an effect or sound, with a cue from [`Setup::cue`](crate::custom::Setup::cue). It arrives as an
    /// [`EventKind::Cue`], whose key is its cue, its owner and how often that cue was given before.
    pub fn cue(&mut self, cue: CueId, position: Vec3, owner: Option<CharacterId>) {
        let slot = self.rules.custom.as_ref().and_then(|custom| custom.cues.iter().position(|&own| own == cue));
        let Some((slot, block)) = slot.zip(self.world.custom.as_mut()).filter(|_| is_tame(&position)) else { return };
        block.cues_given[slot] = block.cues_given[slot].wrapping_add(1);
        let source = Source { owner, activation: block.cues_given[slot], entry: CUE_ENTRY | u32::from(cue.0) };
        let kind = EventKind::Cue { cue, direction: Vec3::Y, charge: 0.0, detached: true };
        self.log().add(source, position, kind);
    }

    /// Names the winner, or with `None` a draw, unless the match is decided already. The phase goes on: see
    /// [`go_to`](Self::go_to).
    pub fn end_match(&mut self, winner: Option<Side>) {
        if self.match_result().is_none() {
            let log = &mut Log { tick: self.world.tick, events: self.events };
            flow::end_match(winner, self.world, log);
        }
    }

    /// Leaves this phase for another as the hook returns, with the `on_leave` and `on_enter` of both.
    pub fn go_to(&mut self, phase: PhaseId) {
        self.next_phase = Some(phase).filter(|phase| phase.is_in(self.rules));
    }

    pub(crate) fn state(&self) -> &[u8] {
        self.world.custom_state()
    }

    pub(crate) fn keep(&mut self, state: &impl serde::Serialize) {
        let fault = self.world.custom.as_mut().and_then(|block| block.write(state).err());
        self.scratch.fault = self.scratch.fault.or(fault);
    }

    fn log(&mut self) -> Log<'_> {
        Log { tick: self.world.tick, events: self.events }
    }

    fn change_counter(&mut self, id: CharacterId, counter: CounterId, change: CounterChange) {
        let rules = self.rules;
        if let Some(character) = self.touch(id).filter(|_| counter.is_in(rules)) {
            character.change_counter(change, rules);
        }
    }

    fn living(&mut self, id: CharacterId) -> Option<&mut Character> {
        self.touch(id).filter(|character| character.is_alive())
    }

    /// A monster that rests is woken, so that clients and replays learn of the change.
    fn touch(&mut self, id: CharacterId) -> Option<&mut Character> {
        let index = self.world.index_of(id)?;
        self.scratch.crowd.rouse(self.is_after.then_some(index));
        let character = &mut self.world.characters[index];
        character.mind.resting = false;
        Some(character)
    }
}

impl Scratch {
    /// Why the last tick dropped a change to the custom rules' state, if it did.
    pub fn custom_fault(&self) -> Option<Fault> {
        self.fault
    }
}
