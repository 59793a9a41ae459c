//! What a heads-up display shows of the match.

use crate::{Characters, Hitstop};
use bevy_ecs::prelude::*;
use hitstop_sim::Outcome;

/// The phase, the timer and the stocks. It is empty outside a match, and marked as changed only when it changes.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct MatchState {
    /// The phase's name in the mode, such as `countdown` or `fight`.
    pub phase: String,
    /// What is left on its timer, if it has one.
    pub seconds_left: Option<f32>,
    /// How many rounds have been scored.
    pub rounds: u8,
    /// How the last round ended, until the next starts.
    pub round_result: Option<Outcome>,
    /// How the match ended, until the next starts.
    pub match_result: Option<Outcome>,
    /// Each player's entity and stocks, in order of joining, in modes that have stocks.
    pub stocks: Vec<(Entity, u8)>,
}

pub(crate) fn follow(
    hitstop: Res<Hitstop>,
    characters: Res<Characters>,
    mut state: ResMut<MatchState>,
    mut next: Local<MatchState>,
) {
    // Until the server has confirmed a tick, the view is not of the match.
    let Some(session) = hitstop.session().filter(|it| it.confirmed_tick().is_some() || it.disconnects() > 0) else {
        state.set_if_neq(MatchState::default());
        return;
    };
    let (view, rules) = (session.view(), session.rules());
    next.phase.clone_from(&rules[view.phase].name);
    next.seconds_left = view.phase_ticks_left.map(|ticks| ticks as f32 / f32::from(rules.mode.tick_hz));
    (next.rounds, next.round_result, next.match_result) = (view.rounds, view.round_result, view.match_result);
    let players = view.characters.iter().filter(|it| rules.mode.lives.stocks.is_some() && it.monster.is_none());
    next.stocks.clear();
    next.stocks.extend(players.filter_map(|it| Some((characters.get(it.id)?, it.stocks))));
    if *next != *state {
        std::mem::swap(&mut *next, &mut *state);
    }
}
