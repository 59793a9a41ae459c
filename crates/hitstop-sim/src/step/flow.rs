//! A match's phases, rounds and winner.

use super::crowd::Crowd;
use super::{Log, lives};
use crate::rules::{Condition, FlowAction, MONSTER_TEAM, PhaseId, Ranking};
use crate::world::{Action, Character, Progress};
use crate::{Buttons, EventKind, Outcome, Rules, Side, Source, World};
use glam::Vec3;

pub(super) fn advance(world: &mut World, rules: &Rules, crowd: &mut Crowd, log: &mut Log) {
    // A KO ends the round on its own tick, though the blow that dealt it freezes both.
    let waits = rules.mode.flow.waits_for_hitstop
        && world.players(rules).iter().any(|player| player.hitstop_ticks > 0)
        && !holds(Condition::AnyKo, world, rules);
    if waits {
        return;
    }
    world.progress.phase_ticks = world.progress.phase_ticks.saturating_add(1);
    if world.focus.is_some() {
        return;
    }
    let (phase, ticks) = (&rules[world.progress.phase], world.progress.phase_ticks);
    let exit = phase.exits.iter().find(|exit| ticks >= exit.after_ticks && holds(exit.when, world, rules));
    let timed_out = phase.timer.filter(|(length, _)| ticks >= *length).map(|(_, next)| next);
    if let Some(next) = exit.map(|exit| exit.to).or(timed_out) {
        go_to(next, world, rules, log);
        crowd.rouse(0..world.characters.len());
    }
}

pub(super) fn go_to(next: PhaseId, world: &mut World, rules: &Rules, log: &mut Log) {
    rules[world.progress.phase].on_leave.iter().for_each(|&action| perform(action, world, rules, log));
    enter(next, world, rules, log);
}

pub(super) fn end_match(winner: Option<Side>, world: &mut World, log: &mut Log) {
    world.progress.match_result = Some(winner.map_or(Outcome::Draw, Outcome::Won));
    announce(&world.progress, EventKind::MatchEnded(winner), log);
}

pub(super) fn restart(world: &mut World, rules: &Rules, log: &mut Log) {
    perform(FlowAction::ResetMatch, world, rules, log);
    enter(PhaseId(0), world, rules, log);
}

fn enter(phase: PhaseId, world: &mut World, rules: &Rules, log: &mut Log) {
    let progress = &mut world.progress;
    (progress.phase, progress.phase_ticks) = (phase, 0);
    progress.phases_entered = progress.phases_entered.wrapping_add(1);
    announce(progress, EventKind::PhaseStarted(phase), log);
    rules[phase].on_enter.iter().for_each(|&action| perform(action, world, rules, log));
}

fn announce(progress: &Progress, kind: EventKind, log: &mut Log) {
    // A rollback that changes the phase or the winner makes another event.
    let entry = match kind {
        EventKind::RoundEnded(Some(side)) | EventKind::MatchEnded(Some(side)) => match side {
            Side::Team(team) => u32::from(team),
            Side::Solo(id) => id.get().wrapping_add(256),
        },
        EventKind::PhaseStarted(phase) => u32::from(phase.0),
        _ => 0,
    };
    log.add(Source { owner: None, activation: progress.phases_entered, entry }, Vec3::ZERO, kind);
}

fn holds(condition: Condition, world: &World, rules: &Rules) -> bool {
    let (monsters, players) = world.characters.split_at(world.first_player(rules));
    let enough = players.len() >= usize::from(rules.mode.limits.min_players);
    match condition {
        Condition::EnoughPlayers => enough,
        Condition::TooFewPlayers => !enough,
        Condition::OneSideLeft => {
            let mut sides = players.iter().filter(|player| !lives::is_out_for_good(player, rules)).map(Character::side);
            sides.next().is_none_or(|first| sides.all(|side| side == first))
        }
        Condition::AnyKo => players.iter().any(|player| matches!(player.action, Action::Dead { .. })),
        Condition::Score(least) => {
            standings(players, |player| (player.score.kos.into(), 0)).any(|(_, (kos, _))| kos >= i64::from(least))
        }
        Condition::Rounds(least) => world.progress.rounds >= least,
        Condition::WinsInARow(least) => world.progress.streak.is_some_and(|(_, wins)| wins >= least),
        Condition::NoPlayerLeft => players.iter().all(|player| lives::is_out_for_good(player, rules)),
        Condition::Defeated(kind) => {
            !monsters.iter().any(|it| it.is_alive() && kind.is_none_or(|kind| kind == it.kind))
        }
        Condition::AllReady => {
            let is_one_sided = || rules.mode.teams > 1 && players.iter().all(|player| player.team == players[0].team);
            let is_no_match =
                || rules[world.progress.phase].lobby && (!enough || (players.len() > 1 && is_one_sided()));
            !players.is_empty() && players.iter().all(|player| player.holds(Buttons::READY)) && !is_no_match()
        }
    }
}

fn perform(action: FlowAction, world: &mut World, rules: &Rules, log: &mut Log) {
    match action {
        FlowAction::ResetMatch => {
            let Progress { phase, phase_ticks, phases_entered, .. } = world.progress;
            world.progress = Progress { phase, phase_ticks, phases_entered, ..Progress::default() };
            world.characters.iter_mut().for_each(|player| player.clear_record(rules));
            if let Some((block, custom)) = world.custom.as_mut().zip(rules.custom.as_ref()) {
                block.state = custom.start.state;
            }
            reset_round(world, rules);
        }
        FlowAction::ResetRound => reset_round(world, rules),
        FlowAction::ScoreRound => score_round(world, rules, log),
        // The winner that custom rules have named stands.
        FlowAction::EndMatch(_) if rules.custom.is_some() && world.progress.match_result.is_some() => {}
        FlowAction::EndMatch(ranking) => {
            let winner = match ranking {
                Ranking::Survival if holds(Condition::NoPlayerLeft, world, rules) => Some(Side::Team(MONSTER_TEAM)),
                _ => leader(world.players(rules), |player| standing(player, ranking)),
            };
            end_match(winner, world, log);
        }
    }
}

fn reset_round(world: &mut World, rules: &Rules) {
    world.progress.round_result = None;
    world.hitboxes.clear();
    let spawns = rules.arena.monsters.iter().map(|home| &home.spawn).chain(rules.arena.spawns.iter().cycle());
    for (character, &spawn) in world.characters.iter_mut().zip(spawns) {
        character.renew(spawn, rules);
    }
    let arena = &rules.arena;
    world.pickups.iter_mut().zip(&arena.pickups).for_each(|(wait, pickup)| wait.ticks_left = pickup.first_ticks);
    world.hazards.iter_mut().zip(&arena.hazards).for_each(|(wait, hazard)| wait.ticks_left = hazard.first_ticks);
}

fn score_round(world: &mut World, rules: &Rules, log: &mut Log) {
    let health_left = |player: &Character| {
        let share = if player.is_alive() { 1_000.0 - player.percent(rules) } else { 0.0 };
        ((share * 1_000.0) as i64, 0)
    };
    let winner = leader(world.players(rules), health_left);
    for player in world.characters.iter_mut().filter(|player| Some(player.side()) == winner) {
        player.score.round_wins = player.score.round_wins.saturating_add(1);
    }
    let progress = &mut world.progress;
    let earlier_wins = progress.streak.filter(|(side, _)| Some(*side) == winner).map_or(0, |(_, wins)| wins);
    progress.streak = winner.map(|side| (side, earlier_wins.saturating_add(1)));
    progress.rounds = progress.rounds.saturating_add(1);
    progress.round_result = Some(winner.map_or(Outcome::Draw, Outcome::Won));
    announce(progress, EventKind::RoundEnded(winner), log);
}

/// What counts most, and what settles a tie. More is better.
type Standing = (i64, i64);

fn standing(player: &Character, ranking: Ranking) -> Standing {
    let sat_out = player.action == Action::Out && player.score.deaths == 0;
    match ranking {
        Ranking::Stocks | Ranking::Survival if sat_out || player.score.stocks == 0 => (0, 0),
        Ranking::Stocks | Ranking::Survival => {
            (player.score.stocks.into(), if player.is_alive() { -i64::from(player.damage.0) } else { 0 })
        }
        Ranking::Rounds => (player.score.round_wins.into(), 0),
        Ranking::Score => (player.score.kos.into(), 0),
    }
}

/// Each side once, with the sum of its players' standings.
fn standings(players: &[Character], of: impl Fn(&Character) -> Standing) -> impl Iterator<Item = (Side, Standing)> {
    let mut teams_seen = [false; 256];
    players.iter().filter_map(move |player| {
        if player.team == 0 {
            return Some((player.side(), of(player)));
        }
        let first = !std::mem::replace(&mut teams_seen[usize::from(player.team)], true);
        let members = players.iter().filter(|other| other.team == player.team).map(&of);
        first.then(|| (player.side(), members.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1))))
    })
}

/// The side that stands above all others, if there is one.
fn leader(players: &[Character], of: impl Fn(&Character) -> Standing) -> Option<Side> {
    let (mut best, mut leader) = ((i64::MIN, 0), None);
    for (side, standing) in standings(players, of) {
        if standing >= best {
            (leader, best) = ((standing > best).then_some(side), standing);
        }
    }
    leader
}
