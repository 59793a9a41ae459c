//! What enters the tick: the host's commands, and the players' inputs.

use super::{Log, flow};
use crate::rules::{CounterChange, KindId, MAX_COORDINATE_M, MONSTER_TEAM, Plane, Spawn};
use crate::world::{Action, Character};
use crate::{Buttons, CharacterId, Command, EventKind, Input, Inputs, Points, Rules, State, World};

pub(super) fn obey(world: &mut World, rules: &Rules, inputs: &Inputs, log: &mut Log) {
    for &command in &inputs.commands {
        match command {
            Command::Join { id, kind, team } => join(world, rules, id, kind, team, log),
            Command::Leave(id) => leave(world, id, log),
            Command::Restart => flow::restart(world, rules, log),
            Command::Place(id, spawn) => place(world, rules, id, spawn),
            Command::SetDamage(id, damage) => {
                if let Some(character) = world.character_mut(id) {
                    character.damage = Points::ZERO;
                    character.take(damage, rules);
                }
            }
            Command::Claim { .. } => {}
            Command::SetCounter(id, counter, value) => {
                if let Some(character) = world.character_mut(id).filter(|_| counter.is_in(rules)) {
                    character.change_counter(CounterChange::Set(counter, value), rules);
                }
            }
        }
    }
    hand_out(world, rules, &inputs.players);
}

fn hand_out(world: &mut World, rules: &Rules, inputs: &[(CharacterId, Input)]) {
    let first_player = world.first_player(rules);
    for character in &mut world.characters[first_player..] {
        character.input = character.input.neutral();
    }
    let ignored = rules[world.progress.phase].ignores_input;
    let chooses = ignored && rules[world.progress.phase].lobby && rules.mode.area().is_none();
    for &(id, mut input) in inputs {
        let Some(character) = world.character_mut(id).filter(|it| !it.is_monster()) else { continue };
        // A tap shorter than a tick is held for one.
        input.held |= input.pressed;
        if chooses && !input.held.contains(Buttons::READY) {
            choose(character, input.pressed, rules);
        }
        if ignored {
            input = Input { held: input.held & Buttons::READY, seen: input.seen, ..input.neutral() };
        }
        if rules.mode.plane == Plane::Line {
            input.stick.z = 0;
        }
        character.input = input;
    }
}

/// Choices are presses, so they are predicted, rolled back and recorded like any other.
#[cold]
fn choose(character: &mut Character, pressed: Buttons, rules: &Rules) {
    if pressed.contains(Buttons::SLOT_1) {
        let count = rules.kinds.len();
        let mut later = (1..=count).map(|step| KindId(((usize::from(character.kind.0) + step) % count) as u16));
        character.kind = later.find(|&kind| rules[kind].playable).unwrap_or(character.kind);
        character.renew(Spawn { position: character.position, facing: character.facing }, rules);
    }
    if pressed.contains(Buttons::SLOT_2) && rules.mode.teams > 1 {
        character.team = character.team % rules.mode.teams + 1;
    }
}

fn join(world: &mut World, rules: &Rules, id: CharacterId, kind: KindId, team: Option<u8>, log: &mut Log) {
    let drawn = rules.mode.random_colours.then(|| world.random.next_u32() as u8);
    let players = world.players(rules);
    let full = players.len() >= usize::from(rules.mode.limits.players);
    if full || id < world.next_id || id.next() == id || !kind.is_in(rules) || team == Some(MONSTER_TEAM) {
        return;
    }
    let team = team.unwrap_or_else(|| least_used(players, 1..=rules.mode.teams, |player| player.team));
    let colour = drawn.unwrap_or_else(|| least_used(players, 0..=u8::MAX, |player| player.colour));
    let mut character = Character::new(id, kind, team, colour, rules);
    character.renew(super::lives::spawn_for(&character, players, rules), rules);
    if rules[world.progress.phase].joiners_wait {
        (character.action, character.state) = (Action::Out, State::Out);
    }
    log.add(character.source(0), character.position, EventKind::Joined);
    world.admit(character, rules);
}

/// The first of `values` that the fewest players have; 0 if there are no values.
fn least_used(players: &[Character], values: impl Iterator<Item = u8>, of: impl Fn(&Character) -> u8) -> u8 {
    let mut uses = [0_u32; 256];
    for player in players {
        uses[usize::from(of(player))] += 1;
    }
    values.min_by_key(|&value| uses[usize::from(value)]).unwrap_or(0)
}

fn leave(world: &mut World, id: CharacterId, log: &mut Log) {
    let Some(index) = world.index_of(id).filter(|&index| !world.characters[index].is_monster()) else { return };
    let character = world.dismiss(index);
    log.add(character.source(0), character.position, EventKind::Left);
}

pub(super) fn place(world: &mut World, rules: &Rules, id: CharacterId, spawn: Spawn) {
    let possible = spawn.position.to_array().iter().chain(spawn.facing.as_ref()).all(|n| n.abs() <= MAX_COORDINATE_M);
    if let Some(character) = world.character_mut(id).filter(|_| possible) {
        character.place(spawn, rules);
    }
}
