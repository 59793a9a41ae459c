//! A match that is being played, at this machine or on a server.

mod last_shot;
mod log;
mod pilot;
mod sight;
mod start;

pub(crate) use start::seats_two;

use crate::controls::Hands;
use crate::hud::flow::is_practice;
use crate::moment::Moment;
use crate::show::{Frame, Show};
use crate::training::Training;
use crate::{Setup, Shown};
use anyhow::Result;
use hitstop_client::{Session, Status};
use hitstop_pack::Pack;
use hitstop_server::Server;
use hitstop_sim::{Buttons, CharacterId, Event, Rules, Tick, View};
use last_shot::LastShot;
use pilot::Pilot;
use std::time::Duration;

/// The most time that one frame plays at this machine. After a longer hitch the match goes on from where it was.
const LONGEST_FRAME_S: f32 = 0.25;

/// What the window is to do with a game in one frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Played,
    /// A menu is over it, so hands are off and a match at this machine waits.
    Covered,
    /// It is scenery behind the main menu.
    Backdrop,
}

pub(crate) struct Game {
    pub session: Session,
    /// The server that this player hosts. It is dropped after the session, which leaves it first.
    pub server: Option<Server>,
    pub training: Option<Training>,
    pub show: Show,
    pub last_shot: LastShot,
    /// What cannot be drawn, until it has been told.
    pub flaws: Vec<String>,
    /// How many players are at this machine.
    pub seats: usize,
    /// Whether a bot plays for the first of them.
    autoplay: bool,
    pilots: [Pilot; 2],
    players: Vec<CharacterId>,
    events: Vec<Event>,
    first_tick: Option<Tick>,
}

impl Game {
    pub(crate) fn new(session: Session, server: Option<Server>, setup: &Setup) -> Result<Self> {
        let (rules, mut flaws) = (session.rules(), Vec::new());
        Ok(Self {
            show: Show::new(rules, session.pack().looks(rules)?, &mut flaws),
            seats: if session.room().is_some() { 1 } else { setup.seats() },
            session,
            server,
            training: None,
            last_shot: LastShot::default(),
            flaws,
            autoplay: setup.autoplay.is_some(),
            pilots: Default::default(),
            players: Vec::new(),
            events: Vec::new(),
            first_tick: None,
        })
    }

    /// A match against bots, or training if the rules put nothing at stake.
    pub(crate) fn alone(pack: &Pack, setup: &Setup) -> Result<Self> {
        let rules = setup.rules(pack)?;
        let mut game = Self::new(setup.offline(pack, &rules, is_practice(&rules), &mut ())?, None, setup)?;
        game.training = is_practice(&rules).then(|| Training::new(&mut game.session, game.seats, setup.bot_level));
        game.show.volumes = game.training.is_some();
        Ok(game)
    }

    /// Bots in the setup's mode and arena, already fighting.
    pub(crate) fn backdrop(pack: &Pack, setup: &Setup) -> Result<Self> {
        let setup = Setup {
            bots: None,
            bot_level: 6,
            two_players: false,
            autoplay: Some(6),
            name: None,
            record: None,
            ..setup.clone()
        };
        let mut session = setup.offline(pack, &setup.rules(pack)?, false, &mut ())?;
        session.advance(Duration::from_secs(4), &mut ());
        while session.poll_event().is_some() {}
        Self::new(session, None, &setup)
    }

    /// Goes on with training under another pack's rules. With an error, nothing changes.
    pub(crate) fn reload(&mut self, pack: &Pack, setup: &Setup) -> Result<()> {
        let names = Setup {
            mode: Some(self.rules().mode.name.clone()),
            arena: Some(self.rules().arena.name.clone()),
            ..setup.clone()
        };
        let mut new = Self::alone(pack, &names)?;
        if let Some((training, old)) = new.training.as_mut().zip(self.training.as_ref()) {
            training.inherit(old, &mut new.session);
        }
        new.show.camera = std::mem::take(&mut self.show.camera);
        new.show.camera.forgives_jump = true;
        new.show.volumes = self.show.volumes;
        *self = new;
        Ok(())
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.session.rules()
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.session.room().is_none()
    }

    pub(crate) fn ticks_shown(&self) -> u32 {
        self.first_tick.map_or(0, |first| self.session.view().tick.since(first).max(0) as u32)
    }

    /// Plays one frame, and fills its picture. `hands` has one entry for each seat.
    pub(crate) fn play(&mut self, frame: &mut Frame, hands: &[Hands], role: Role) {
        self.players.clear();
        self.players.extend(
            (0..self.seats).filter(|_| role != Role::Backdrop).filter_map(|seat| self.session.player_character(seat)),
        );
        self.give_input(hands, role);
        let played_s = self.advance(frame.seconds.min(LONGEST_FRAME_S), role);
        self.events.clear();
        while let Some(notice) = self.session.poll_event() {
            self.events.extend(notice.first.then_some(notice.event));
            self.players.first().into_iter().for_each(|&me| self.last_shot.hear(&notice, me));
        }
        if *self.session.status() == Status::Playing {
            self.first_tick.get_or_insert(self.session.view().tick);
        }
        self.show.camera.drifts = self.autoplay;
        self.show.camera.aside = if role == Role::Backdrop { 0.24 } else { 0.0 };
        self.with_moment(|show, moment, events, _| show.present(frame, moment, events, played_s));
        if self.show.volumes {
            self.last_shot.draw(frame, &self.show.scene.shapes, self.session.rules());
        }
    }

    fn give_input(&mut self, hands: &[Hands], role: Role) {
        for (seat, &me) in self.players.iter().enumerate() {
            let hands = hands.get(seat).filter(|_| role == Role::Played);
            let input =
                self.pilots[seat].input(hands, &self.show.camera, self.session.rules(), self.session.view(), me);
            self.session.set_player_input(seat, input);
            if seat == 0 {
                self.last_shot.look(self.session.view(), input.pressed.intersects(Buttons::SLOTS));
            }
            if let Some(training) = self.training.as_mut().filter(|_| seat == 0) {
                training.history.note(input, self.session.view().tick);
            }
        }
    }

    /// Returns how much of the match's own time passed.
    fn advance(&mut self, seconds: f32, role: Role) -> f32 {
        if !self.is_offline() {
            self.session.update();
            return seconds;
        }
        let seconds = if role == Role::Covered { 0.0 } else { seconds };
        match &mut self.training {
            Some(training) => return training.advance(&mut self.session, seconds),
            None => self.session.advance(Duration::from_secs_f32(seconds), &mut ()),
        }
        seconds
    }

    fn with_moment<T>(&mut self, act: impl FnOnce(&mut Show, &Moment, &[Event], Option<&Training>) -> T) -> T {
        let Self { session, training, players, .. } = self;
        let view: &View = training.as_ref().and_then(Training::frozen_view).unwrap_or(session.view());
        let moment = Moment { rules: session.rules(), view, players, locked: self.pilots[0].locked, names: &*session };
        act(&mut self.show, &moment, &self.events, training.as_ref())
    }

    pub(crate) fn draw_hud(&mut self, frame: &Frame, hands: &[Hands]) {
        self.with_moment(|show, moment, _, training| {
            if show.volumes {
                crate::hud::brains::draw(frame.canvas, moment, &frame.picture.eye);
            }
            show.hud.draw(frame.canvas, &show.sheet(moment), &frame.picture.eye, hands);
            training.into_iter().for_each(|training| training.draw(frame.canvas, moment.rules));
        });
    }

    /// A line for each of this frame's phases, hits and knockouts.
    pub(crate) fn describe_events(&mut self, lines: &mut Vec<String>) {
        self.with_moment(|show, moment, events, _| {
            lines.extend(events.iter().filter_map(|event| log::describe(event, &show.sheet(moment))))
        });
    }

    pub(crate) fn characters(&mut self) -> Vec<Shown> {
        self.with_moment(|show, moment, _, _| log::characters(&show.sheet(moment)))
    }
}
