//! A host and its clients in this process, on a clock that can be stopped.

use crate::recording::Recording;
use crate::{Error, Offline, Player};
use hitstop_join::{Reason, check_name, choose_character};
use hitstop_net::{Conditions, Host, HostError, LocalMatch, Played};
use hitstop_sim::{CharacterId, Rules};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The most time that one update plays. After a longer hitch the match goes on from where it was.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
const FASTEST: f32 = 16.0;

/// Takes part in each tick of an offline match: to drive dummies, to measure, or to record. `()` does nothing.
pub trait Director {
    /// The host is about to play a tick, with any input that it is given now.
    fn before_tick(&mut self, _host: &mut Host) {}

    /// The host has played it.
    fn after_tick(&mut self, _played: Played) {}
}

impl Director for () {}

pub(crate) struct Local {
    pub game: LocalMatch,
    pub players: usize,
    pub names: BTreeMap<CharacterId, String>,
    pub recording: Option<Recording>,
    pub paused: bool,
    speed: f32,
    /// `None` until the first update, so that the match does not run while a game loads.
    updated_at: Option<Instant>,
}

impl Local {
    pub(crate) fn new(
        rules: Arc<Rules>,
        pack: &hitstop_pack::Pack,
        options: &Offline,
        director: &mut impl Director,
    ) -> Result<Self, Error> {
        let game = LocalMatch::new(Host::new(rules, options.seed), options.seed);
        let (players, names) = (options.players.len(), BTreeMap::new());
        let mut local = Self { game, players, names, recording: None, paused: false, speed: 1.0, updated_at: None };
        // Everybody joins over a perfect link, so that the match is there when this returns.
        for player in &options.players {
            let id = local.add(player)?;
            let client = local.game.connect(Some(id), Conditions::default()).map_err(refused)?;
            local.game.set_bot(client, player.bot_level);
        }
        if players == 0 {
            local.game.connect(None, Conditions::default()).map_err(refused)?;
        }
        for bot in &options.bots {
            let id = local.add(bot)?;
            local.game.host_mut().set_bot(id, bot.bot_level).map_err(refused)?;
        }
        let start = |folder| Recording::start(folder, pack.hash(), local.game.host_mut());
        local.recording = options.record.as_deref().map(start).transpose()?;
        local.game.settle(observer(&mut local.recording, &local.names, director));
        local.set_link(options.link);
        Ok(local)
    }

    fn add(&mut self, player: &Player) -> Result<CharacterId, Error> {
        let host = self.game.host_mut();
        check_name(player.name.as_deref())?;
        let kind = choose_character(host.rules(), player.character.as_deref(), player.team)?;
        let id = host.add_player(kind, player.team).map_err(refused)?;
        self.names.extend(player.name.clone().map(|name| (id, name)));
        Ok(id)
    }

    /// How many clients there are: one for each player, or one that watches.
    pub(crate) fn clients(&self) -> usize {
        self.players.max(1)
    }

    pub(crate) fn set_link(&mut self, link: Conditions) {
        (0..self.clients()).for_each(|client| self.game.set_conditions(client, link));
    }

    pub(crate) fn set_speed(&mut self, speed: f32) {
        self.speed = if speed.is_nan() { 1.0 } else { speed.clamp(0.0, FASTEST) };
    }

    pub(crate) fn update(&mut self, director: &mut impl Director) {
        let now = Instant::now();
        let elapsed = self.updated_at.replace(now).map_or(Duration::ZERO, |before| now - before);
        if !self.paused {
            self.advance(elapsed.min(LONGEST_FRAME).mul_f32(self.speed), director);
        }
    }

    pub(crate) fn advance(&mut self, time: Duration, director: &mut impl Director) {
        let end = self.game.now() + time;
        while self.game.host().next_tick_at() <= end {
            self.step(director);
        }
        self.game.advance(end.saturating_sub(self.game.now()), observer(&mut self.recording, &self.names, director));
    }

    pub(crate) fn step(&mut self, director: &mut impl Director) {
        director.before_tick(self.game.host_mut());
        self.game.step(observer(&mut self.recording, &self.names, director));
    }

    pub(crate) fn next_update_in(&self) -> Duration {
        self.game.host().next_tick_at().saturating_sub(self.game.now())
    }
}

fn observer(
    recording: &mut Option<Recording>,
    names: &BTreeMap<CharacterId, String>,
    director: &mut impl Director,
) -> impl FnMut(Played) {
    move |played| {
        recording.iter_mut().for_each(|recording| recording.add(played, names));
        director.after_tick(played);
    }
}

fn refused(error: HostError) -> Error {
    let reason = if matches!(error, HostError::Full(_)) { Reason::RoomFull } else { Reason::BadRequest };
    reason.because(error.to_string()).into()
}
