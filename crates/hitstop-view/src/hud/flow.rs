//! What a phase means to a player. It is read from the phase's mechanisms, never from its name.

use hitstop_sim::rules::{Condition, FlowAction, Phase, Ranking};
use hitstop_sim::{Outcome, Rules, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// For enough players.
    Waiting,
    /// For everybody to be ready.
    Lobby,
    /// Announcing this round, from 1.
    Round(u8),
    /// This many seconds to the fight, rounded up.
    Countdown(u32),
    Fight,
    /// A round is over, and its winner has yet to be announced.
    Stopped,
    Scored(Outcome),
    Results(Outcome),
    Between,
}

pub(crate) fn stage(rules: &Rules, view: &View) -> Stage {
    let phase = &rules[view.phase];
    let next = phase.timer.map(|(_, next)| &rules[next]);
    match (view.match_result, view.round_result) {
        (Some(outcome), _) => Stage::Results(outcome),
        _ if ends_when(phase, Condition::EnoughPlayers) => Stage::Waiting,
        _ if phase.lobby || ends_when(phase, Condition::AllReady) => Stage::Lobby,
        _ if is_fight(phase) => Stage::Fight,
        _ if next.is_some_and(is_fight) => {
            Stage::Countdown(view.phase_ticks_left.unwrap_or(0).div_ceil(rules.mode.tick_hz.into()).max(1))
        }
        // A knockout is announced before its winner is, if a later phase still shows the result.
        _ if scores(phase) && next.is_some_and(|next| !next.on_enter.contains(&FlowAction::ResetRound)) => {
            Stage::Stopped
        }
        (_, Some(outcome)) => Stage::Scored(outcome),
        _ if phase.on_leave.contains(&FlowAction::ScoreRound) => Stage::Stopped,
        _ if next.is_some_and(scores) => Stage::Stopped,
        _ if has_rounds(rules) && next.and_then(|next| next.timer).is_some_and(|(_, then)| is_fight(&rules[then])) => {
            Stage::Round(view.rounds.saturating_add(1))
        }
        _ => Stage::Between,
    }
}

fn scores(phase: &Phase) -> bool {
    phase.on_enter.contains(&FlowAction::ScoreRound)
}

fn is_fight(phase: &Phase) -> bool {
    !phase.ignores_input && !phase.harmless
}

pub(crate) fn ends_when(phase: &Phase, condition: Condition) -> bool {
    phase.exits.iter().any(|exit| exit.when == condition)
}

fn does(rules: &Rules, action: FlowAction) -> bool {
    rules.mode.flow.phases.iter().any(|phase| phase.on_enter.contains(&action) || phase.on_leave.contains(&action))
}

pub(crate) fn has_rounds(rules: &Rules) -> bool {
    does(rules, FlowAction::ScoreRound)
}

pub(crate) fn counts_kos(rules: &Rules) -> bool {
    does(rules, FlowAction::EndMatch(Ranking::Score))
}

/// Whether nothing is at stake: one fight that never ends, in which everybody comes back.
pub(crate) fn is_practice(rules: &Rules) -> bool {
    let mode = &rules.mode;
    let endless = |phase: &Phase| phase.exits.is_empty() && phase.timer.is_none();
    mode.sync == hitstop_sim::rules::SyncStyle::Full
        && mode.lives.stocks.is_none()
        && rules.custom.is_none()
        && mode.flow.phases.iter().all(endless)
}

/// How many marks a side's rounds need: the fewest wins that can end the match.
pub(crate) fn round_marks(rules: &Rules) -> u8 {
    let wins = rules.mode.flow.phases.iter().flat_map(|phase| &phase.exits).filter_map(|exit| match exit.when {
        Condition::WinsInARow(wins) => Some(wins),
        Condition::Rounds(rounds) => Some(rounds / 2 + 1),
        _ => None,
    });
    wins.min().unwrap_or(0)
}
