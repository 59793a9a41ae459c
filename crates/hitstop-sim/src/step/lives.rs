//! Knockouts and respawns.

use super::Log;
use crate::rules::{Health, Spawn};
use crate::world::{Action, Character, Mind};
use crate::{EventKind, Rules, State, World};
use glam::Vec3;

const MANY_PLAYERS: usize = 128;

pub(super) fn settle(world: &mut World, rules: &Rules, active: &[u32], log: &mut Log) {
    for index in active.iter().map(|&index| index as usize) {
        let character = &world.characters[index];
        match character.action {
            // Where one comes back depends on players that a client may not know of.
            Action::Dead { ticks_left: Some(0) } if world.focus.is_none() => come_back(world, index, rules, log),
            Action::Dead { .. } | Action::Out => {}
            _ if is_beaten(character, rules) => knock_out(world, index, rules, log),
            _ => {}
        }
    }
}

fn is_beaten(character: &Character, rules: &Rules) -> bool {
    !rules.arena.blast_zone.contains(character.position)
        || matches!(rules[character.kind].health, Health::Bar(whole) if character.damage >= whole)
}

/// Whether only a new round or match can bring it back.
pub(super) fn is_out_for_good(character: &Character, rules: &Rules) -> bool {
    match character.action {
        Action::Out | Action::Dead { ticks_left: None } => true,
        Action::Dead { .. } => is_eliminated(character, rules),
        _ => false,
    }
}

fn is_eliminated(character: &Character, rules: &Rules) -> bool {
    rules.mode.lives.stocks.is_some() && !character.is_monster() && character.score.stocks == 0
}

fn knock_out(world: &mut World, index: usize, rules: &Rules, log: &mut Log) {
    let counts = !rules[world.progress.phase].harmless;
    let victim = &mut world.characters[index];
    if counts {
        victim.score.stocks = victim.score.stocks.saturating_sub(1);
        victim.score.deaths = victim.score.deaths.saturating_add(1);
    }
    victim.tally.deaths = victim.tally.deaths.wrapping_add(1);
    let brain = victim.brain(rules);
    victim.action =
        Action::Dead { ticks_left: brain.map_or(rules.mode.lives.respawn_ticks, |brain| brain.respawn_ticks) };
    victim.mind = Mind { wait_ticks: brain.map_or(0, |brain| brain.corpse_ticks), ..Mind::default() };
    (victim.press, victim.movement_press, victim.statuses) = (None, None, Default::default());
    // Only a body that was launched flies on.
    if victim.is_grounded() && (victim.velocity.y <= 0.0 || brain.is_some()) {
        victim.velocity = Vec3::ZERO;
    }
    victim.show_at_once(State::Dead, rules);
    let (by, side) = (victim.last_attacker.take().map(|(id, _)| id), victim.side());
    let kind = EventKind::KnockedOut { by, eliminated: is_eliminated(victim, rules) };
    log.add(victim.source(victim.tally.deaths), victim.position, kind);
    if let Some(attacker) = by.and_then(|id| world.character_mut(id)).filter(|by| counts && by.side() != side) {
        attacker.score.kos = attacker.score.kos.saturating_add(1);
    }
}

fn come_back(world: &mut World, index: usize, rules: &Rules, log: &mut Log) {
    if is_eliminated(&world.characters[index], rules) {
        let character = &mut world.characters[index];
        (character.action, character.state, character.velocity) = (Action::Out, State::Out, Vec3::ZERO);
        return;
    }
    let spawn = spawn_for(&world.characters[index], world.players(rules), rules);
    let character = &mut world.characters[index];
    character.renew(spawn, rules);
    character.invulnerable_ticks = if character.is_monster() { 0 } else { rules.mode.lives.invulnerable_ticks };
    log.add(character.source(character.tally.deaths), character.position, EventKind::Respawned);
}

/// A monster's own spawn point. For a player, the first of those that are furthest from any living player; or, among so
/// many that none is lonely, any.
pub(super) fn spawn_for(character: &Character, players: &[Character], rules: &Rules) -> Spawn {
    let spawns = &rules.arena.spawns;
    if character.is_monster() {
        return rules.arena.monsters[character.id.get() as usize - 1].spawn;
    }
    if players.len() > MANY_PLAYERS || spawns.len() > MANY_PLAYERS {
        return spawns
            [(character.id.get() as usize % spawns.len() + 7 * usize::from(character.tally.deaths)) % spawns.len()];
    }
    let room = |spawn: &Spawn| {
        let living = players.iter().filter(|player| player.is_alive());
        living.map(|player| player.position.distance_squared(spawn.position)).fold(f32::MAX, f32::min)
    };
    let rated = spawns.iter().map(|spawn| (room(spawn), spawn));
    *rated.min_by(|a, b| b.0.total_cmp(&a.0)).expect("an arena has a spawn point").1
}
