//! Whether a room is in the middle of a match, and how each one ends.

use super::{Member, RoomInfo, Roster};
use crate::results::{MatchResult, PlayerResult};
use crate::shared::unix_time;
use hitstop_sim::rules::PhaseId;
use hitstop_sim::{CharacterId, Event, EventKind, Rules, Side, View};
use std::time::Duration;

/// How long clients get to learn the result before a drain closes their room.
const AFTERMATH: Duration = Duration::from_secs(1);
/// A mode without an end would otherwise remember all who ever came.
const MAX_LEAVERS: usize = 256;

pub(super) struct Course {
    phase: PhaseId,
    /// How many ticks the match has run, from the first on which a hit could land.
    ticks: Option<u32>,
    aftermath_until: Duration,
    leavers: Roster,
}

pub(super) struct Ending {
    winner: Option<Side>,
    ticks: u32,
    leavers: Roster,
}

fn is_fight(rules: &Rules, phase: PhaseId) -> bool {
    !rules[phase].harmless && !rules[phase].ignores_input
}

impl Course {
    pub(super) fn new(rules: &Rules) -> Self {
        let phase = PhaseId(0);
        Self {
            phase,
            ticks: is_fight(rules, phase).then_some(0),
            aftermath_until: Duration::ZERO,
            leavers: Roster::new(),
        }
    }

    pub(super) fn is_under_way(&self, now: Duration) -> bool {
        self.ticks.is_some() || now < self.aftermath_until
    }

    pub(super) fn note_leaver(&mut self, id: CharacterId, member: Member) {
        if self.ticks.is_some() && self.leavers.len() < MAX_LEAVERS {
            self.leavers.insert(id, member);
        }
    }

    /// Takes in one tick's events.
    pub(super) fn follow(&mut self, rules: &Rules, events: &[Event], players: usize, now: Duration) -> Option<Ending> {
        let mut ended = None;
        for event in events {
            match event.kind {
                EventKind::PhaseStarted(phase) => {
                    self.phase = phase;
                    self.ticks = self.ticks.or(is_fight(rules, phase).then_some(0));
                }
                EventKind::MatchEnded(winner) => ended = Some(winner),
                _ => {}
            }
        }
        self.ticks = self.ticks.map(|ticks| ticks.saturating_add(1));
        let is_abandoned =
            self.phase == PhaseId(0) && !is_fight(rules, self.phase) && players < rules.mode.limits.min_players.into();
        if ended.is_none() && !is_abandoned {
            return None;
        }
        let (ticks, leavers) = (self.ticks.take().unwrap_or_default(), std::mem::take(&mut self.leavers));
        let winner = ended?;
        self.aftermath_until = now + AFTERMATH;
        Some(Ending { winner, ticks, leavers })
    }
}

impl Ending {
    pub(super) fn result<'a>(&'a self, room: &'a RoomInfo, view: &View, roster: &'a Roster) -> MatchResult<'a> {
        let rules = &room.rules;
        let player = |(id, member): (&CharacterId, &'a Member)| {
            let seen = view.character(*id).copied();
            let score = seen.unwrap_or_default();
            PlayerResult {
                id: id.get(),
                name: member.name.as_deref(),
                sub: member.subject.as_deref(),
                bot: member.bot,
                character: &rules[seen.map_or(member.kind, |seen| seen.kind)].name,
                team: Some(score.team).filter(|team| *team > 0).or(member.team),
                won: seen.is_some_and(|seen| Some(seen.side()) == self.winner),
                left: self.leavers.contains_key(id),
                kos: score.kos,
                deaths: score.deaths,
                stocks: score.stocks,
                round_wins: score.round_wins,
            }
        };
        MatchResult {
            room: &room.name,
            mode: &rules.mode.name,
            arena: &rules.arena.name,
            ended_unix_s: unix_time().as_secs(),
            seconds: self.ticks as f32 * rules.mode.tick_s(),
            draw: self.winner.is_none(),
            players: roster.iter().chain(&self.leavers).map(player).collect(),
        }
    }
}
