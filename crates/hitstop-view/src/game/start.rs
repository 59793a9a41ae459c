//! From a [`Setup`] to a session.

use crate::Setup;
use crate::hud::flow::is_practice;
use crate::training::MAX_DUMMIES;
use anyhow::{Context, Result, ensure};
use hitstop_client::{Director, Join, Offline, Player, Session};
use hitstop_pack::Pack;
use hitstop_server::{Config, Server};
use hitstop_sim::Rules;
use hitstop_sim::rules::{Plane, SyncStyle};
use std::ops::RangeInclusive;

const MAX_BOTS: usize = 31;

impl Setup {
    pub(crate) fn mode_in<'a>(&'a self, pack: &'a Pack) -> &'a str {
        self.mode.as_deref().unwrap_or(pack.default_mode())
    }

    /// Compiles its rules, and checks the rest of it against them.
    pub(crate) fn rules(&self, pack: &Pack) -> Result<Rules> {
        let rules = pack.compile(self.mode_in(pack), self.arena.as_deref())?;
        let (mode, most) = (&rules.mode.name, *self.bot_range(&rules).end());
        hitstop_join::choose_character(&rules, self.character.as_deref(), None)?;
        ensure!(
            !self.two_players || seats_two(&rules),
            "two players share a screen only in a mode on a line, which {mode} is not"
        );
        ensure!(self.bots.is_none_or(|bots| bots <= most), "the most bots that {mode} has room for is {most}");
        Ok(rules)
    }

    pub(crate) fn seats(&self) -> usize {
        1 + usize::from(self.two_players)
    }

    /// How many bots make a match at this machine.
    pub(crate) fn bot_range(&self, rules: &Rules) -> RangeInclusive<usize> {
        let left = |players: u16| usize::from(players).saturating_sub(self.seats());
        let most = left(rules.mode.limits.players).min(if is_practice(rules) { MAX_DUMMIES } else { MAX_BOTS });
        left(rules.mode.limits.min_players).min(most)..=most
    }

    pub(crate) fn bot_count(&self, rules: &Rules) -> usize {
        let range = self.bot_range(rules);
        let usual = match rules.mode.sync {
            _ if is_practice(rules) => usize::from(!self.two_players),
            SyncStyle::Full => 3,
            SyncStyle::Area(_) => {
                if rules.arena.monsters.is_empty() {
                    7
                } else {
                    1
                }
            }
        };
        self.bots.unwrap_or(usual.clamp(*range.start(), *range.end()))
    }

    fn player(&self) -> Player {
        let name = self.name.clone().filter(|name| !name.is_empty());
        Player { character: self.character.clone(), name, bot_level: self.autoplay, ..Player::default() }
    }

    pub(crate) fn join(&self, pack: &Pack) -> Join {
        Join { pack: Some(pack.clone()), player: self.player(), ..Join::default() }
    }

    /// A match at this machine. The others take the pack's characters in turn, starting after the player's.
    pub(crate) fn offline(
        &self,
        pack: &Pack,
        rules: &Rules,
        dummies: bool,
        director: &mut impl Director,
    ) -> Result<Session> {
        let kinds = pack.characters(&rules.mode.name);
        let mine = kinds
            .iter()
            .position(|kind| self.character.as_ref().is_some_and(|name| kind.name.eq_ignore_ascii_case(name)));
        let mut others = kinds
            .iter()
            .cycle()
            .skip(mine.unwrap_or(0) + 1)
            .map(|kind| Player { character: Some(kind.name.clone()), ..Player::default() });
        let options = Offline {
            pack: Some(pack.clone()),
            mode: Some(rules.mode.name.clone()),
            arena: Some(rules.arena.name.clone()),
            players: [self.player()].into_iter().chain(others.by_ref().take(self.seats() - 1)).collect(),
            bots: others
                .take(self.bot_count(rules))
                .map(|bot| Player { bot_level: (!dummies).then_some(self.bot_level), ..bot })
                .collect(),
            seed: self.seed,
            record: self.record.clone(),
            ..Offline::default()
        };
        Ok(Session::offline_with(options, director)?)
    }

    /// A server with `bots` of its own.
    pub(crate) fn host(&self, pack: &Pack) -> Result<Server> {
        let config = Config {
            listen: self.listen,
            pack: Some(pack.clone()),
            mode: self.mode.clone(),
            arena: self.arena.clone(),
            bots: self.bots.unwrap_or(0) as u16,
            bot_level: self.bot_level,
            workers: Some(1),
            record: self.record.clone(),
            ..Config::default()
        };
        Server::start(config).context("cannot host")
    }
}

/// Whether one camera can serve two players.
pub(crate) fn seats_two(rules: &Rules) -> bool {
    rules.mode.plane == Plane::Line && rules.mode.sync == SyncStyle::Full && rules.mode.limits.players >= 2
}
