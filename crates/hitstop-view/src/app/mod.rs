//! The whole game but for its window: given input and time, it makes a picture and a list of shapes.

mod hints;
mod menus;
mod preferences;
mod reload;
#[cfg(test)]
mod tests;

use crate::controls::{Controls, Hands, Layout};
use crate::game::{Game, Role};
use crate::picture::Picture;
use crate::settings::{Settings, Store};
use crate::show::Frame;
use crate::sound::Sounds;
use crate::ui::{Canvas, Lettering, Nav};
use crate::watch::Watch;
use crate::{Options, Setup, Shown, Start};
use anyhow::Result;
use hitstop_client::{Invite, Joining, Status};
use hitstop_server::Server;
use hitstop_sim::rules::Plane;
use menus::{Menu, Page};
use std::rc::Rc;
use winit::keyboard::KeyCode;

/// How far the camera turns for one count of the mouse, and in a second at a stick's edge, at a sensitivity of 1.
const RAD_PER_COUNT: f32 = 0.0022;
const RAD_PER_S: f32 = 3.2;
const MAX_WARNINGS: usize = 3;

pub(crate) struct App {
    pub egui: egui::Context,
    pub controls: Controls,
    pub settings: Settings,
    pub picture: Picture,
    /// For the terminal.
    pub lines: Vec<String>,
    /// What a recent frame cost.
    pub frame_s: f32,
    pub quit: bool,
    /// Why it cannot go on, when nobody is there to read a message.
    pub failure: Option<anyhow::Error>,
    options: Options,
    store: Option<Store>,
    lettering: Rc<Lettering>,
    sounds: Sounds,
    game: Game,
    /// Whether the game is the player's, or only the main menu's backdrop.
    playing: bool,
    /// A server that has been asked for a place, and that server if it is this player's own.
    joining: Option<(Joining, Option<Server>)>,
    /// A replay, which takes the place of the game and its menus.
    watch: Option<Watch>,
    menu: Menu,
    reload: Option<reload::Reload>,
    /// Messages over everything, each with the seconds that it has left.
    warnings: Vec<(String, f32)>,
    shows_network: bool,
    shows_keys: bool,
}

impl App {
    /// Finds what is wrong with the options before any window opens.
    pub(crate) fn check(options: &Options) -> Result<()> {
        match &options.start {
            Start::Join(_) => Ok(()),
            Start::Watch { file, tick } => Watch::check(file, *tick).map(drop),
            _ => options.setup.rules(&options.pack).map(drop),
        }
    }

    pub(crate) fn new(mut options: Options) -> Result<Self> {
        let egui = egui::Context::default();
        egui.set_theme(egui::Theme::Dark);
        egui.options_mut(|options| {
            (options.zoom_with_keyboard, options.max_passes) = (false, std::num::NonZero::<usize>::MIN)
        });
        let (opened, flaw) = match options.settings.clone().map(Store::open).transpose() {
            Ok(opened) => (opened, None),
            Err(flaw) => (None, Some(format!("{flaw:#}"))),
        };
        let (store, settings) = opened.unzip();
        let settings = settings.unwrap_or_default();
        options.setup.name.get_or_insert_with(|| settings.name.clone());
        let plain = Setup::default();
        let game = match options.start {
            Start::Alone => Game::alone(&options.pack, &options.setup)?,
            Start::Join(_) | Start::Watch { .. } => Game::backdrop(&options.pack, &plain)?,
            Start::Menu | Start::Host => Game::backdrop(&options.pack, &options.setup)?,
        };
        let mut app = Self {
            lettering: Rc::new(Lettering::new(&egui)),
            egui,
            controls: Controls::default(),
            settings,
            picture: Picture::default(),
            lines: Vec::new(),
            frame_s: 0.0,
            quit: false,
            failure: None,
            store,
            sounds: Sounds::new(options.screenshot.is_none()),
            game,
            playing: false,
            joining: None,
            watch: None,
            menu: Menu::default(),
            reload: None,
            warnings: Vec::new(),
            shows_network: options.overlays,
            shows_keys: true,
            options,
        };
        flaw.into_iter().for_each(|flaw| app.warn(flaw));
        match app.options.start.clone() {
            Start::Menu => app.open(Page::Main),
            Start::Alone => app.begin(),
            Start::Host => app.host()?,
            Start::Join(invite) => app.join(invite, None),
            Start::Watch { file, tick } => {
                app.watch = Some(Watch::open(&file, tick, &app.options, &mut app.game.flaws)?);
                app.tell_flaws();
            }
        }
        Ok(app)
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.game.is_offline() && self.joining.is_none()
    }

    pub(crate) fn tick_s(&self) -> f32 {
        self.watch.as_ref().map_or(self.game.rules().mode.tick_s(), Watch::tick_s)
    }

    pub(crate) fn ticks_shown(&self) -> u32 {
        match &self.watch {
            Some(watch) => watch.ticks_shown,
            None if self.joining.is_some() => 0,
            None => self.game.ticks_shown(),
        }
    }

    pub(crate) fn characters(&mut self) -> Vec<Shown> {
        match &self.watch {
            Some(watch) => watch.characters(),
            None if self.playing => self.game.characters(),
            None => Vec::new(),
        }
    }

    pub(crate) fn wants_mouse(&self) -> bool {
        self.role() == Role::Played && self.game.rules().mode.plane == Plane::Free
    }

    /// Tells the player, on the screen and in the terminal.
    pub(crate) fn warn(&mut self, words: String) {
        self.lines.push(words.clone());
        self.warnings.drain(..(self.warnings.len() + 1).saturating_sub(MAX_WARNINGS));
        self.warnings.push((words, 8.0));
    }

    fn tell_flaws(&mut self) {
        std::mem::take(&mut self.game.flaws).into_iter().for_each(|flaw| self.warn(flaw));
    }

    pub(crate) fn frame(&mut self, input: egui::RawInput, seconds: f32) -> egui::FullOutput {
        self.controls.begin_frame(self.menu.is_open());
        self.follow_connection();
        self.follow_pack(seconds);
        self.game.session.poll_recording_error().into_iter().for_each(|error| self.warn(error.to_string()));
        let (egui, lettering) = (self.egui.clone(), self.lettering.clone());
        let output = egui.run_ui(input, |ui| {
            let canvas = Canvas { painter: ui.painter().clone(), lettering: &lettering, screen: ui.max_rect() };
            let nav = Nav::read(&self.controls, egui.egui_wants_keyboard_input());
            self.read_shortcuts();
            if self.watch.is_some() {
                return self.play_replay(&canvas, seconds);
            }
            self.play(&canvas, seconds);
            match self.role() {
                Role::Played if nav.menu => self.open(Page::Pause),
                Role::Played => self.draw_hints(&canvas),
                Role::Covered | Role::Backdrop => self.run_menu(ui, &canvas, nav),
            }
            self.draw_reload(&canvas);
            self.draw_warnings(&canvas, seconds);
        });
        self.controls.end_frame();
        output
    }

    fn role(&self) -> Role {
        match (self.playing, self.menu.is_open()) {
            (false, _) => Role::Backdrop,
            (true, true) => Role::Covered,
            (true, false) => Role::Played,
        }
    }

    fn play(&mut self, canvas: &Canvas, seconds: f32) {
        let role = self.role();
        let Self { game, settings, controls, .. } = self;
        let hands = hands(controls, settings, game);
        if role == Role::Played {
            let look = hands[0].look();
            let turn = (controls.motion * RAD_PER_COUNT + look * look.length().min(1.0) * RAD_PER_S * seconds)
                * settings.sensitivity;
            game.show.camera.turn(if settings.invert_look { turn.with_y(-turn.y) } else { turn });
        }
        self.sounds.volume = settings.volume * if role == Role::Backdrop { 0.5 } else { 1.0 };
        let mut frame =
            Frame { canvas, picture: &mut self.picture, sounds: &mut self.sounds, seconds, shake: settings.shake };
        game.play(&mut frame, &hands, role);
        if role == Role::Played {
            game.draw_hud(&frame, &hands);
        }
        if self.options.verbose && role != Role::Backdrop {
            game.describe_events(&mut self.lines);
        }
    }

    fn play_replay(&mut self, canvas: &Canvas, seconds: f32) {
        let Some(watch) = &mut self.watch else { return };
        let (input, mut said) = (self.egui.input(Clone::clone), Vec::new());
        self.failure = watch.frame(&input, canvas, &mut self.picture, seconds, &mut said).err();
        self.lines.extend(said.into_iter().filter(|_| self.options.verbose));
        let is_over = watch.has_ended() && self.options.ticks.is_some();
        self.quit |= is_over || self.failure.is_some() || self.controls.key_pressed(KeyCode::Escape);
        self.draw_warnings(canvas, seconds);
    }

    fn read_shortcuts(&mut self) {
        let (is_played, controls) = (self.role() == Role::Played, &self.controls);
        if is_played {
            self.shows_keys ^= controls.key_pressed(KeyCode::F1);
            self.game.show.volumes ^= controls.key_pressed(KeyCode::F2);
            self.shows_network ^= controls.key_pressed(KeyCode::F3);
            self.game
                .training
                .iter_mut()
                .for_each(|training| training.read_shortcuts(controls, &mut self.game.session));
        }
        if controls.key_pressed(KeyCode::F11) {
            self.settings.fullscreen ^= true;
            self.save_settings();
        }
    }

    fn save_settings(&mut self) {
        if let Some(Err(error)) = self.store.as_mut().map(|store| store.save(&self.settings)) {
            self.warn(format!("{error:#}"));
        }
    }
}

/// Starting and leaving matches.
impl App {
    /// Hands the game to the player.
    fn begin(&mut self) {
        (self.playing, self.menu) = (true, Menu::default());
        self.game.show.volumes |= self.options.overlays;
        self.tell_flaws();
        self.lines.extend(self.game.session.replay_path().map(|path| format!("recording {}", path.display())));
        if self.options.verbose {
            self.lines.push(format!("playing {} in {}", self.game.rules().mode.name, self.game.rules().arena.name));
        }
    }

    fn play_alone(&mut self) -> Result<()> {
        self.options.setup.seed = self.options.setup.seed.wrapping_add(1);
        self.game = Game::alone(&self.options.pack, &self.options.setup)?;
        self.begin();
        Ok(())
    }

    fn host(&mut self) -> Result<()> {
        let server = self.options.setup.host(&self.options.pack)?;
        self.lines.push(format!("invite: {}", server.invite()));
        self.join(server.local_invite(), Some(server));
        Ok(())
    }

    fn join(&mut self, invite: Invite, server: Option<Server>) {
        self.open(Page::Connecting(invite.address()));
        self.joining = Some((Joining::start(invite, self.options.setup.join(&self.options.pack)), server));
    }

    fn follow_connection(&mut self) {
        if let Some(answer) = self.joining.as_mut().and_then(|(joining, _)| joining.poll()) {
            let server = self.joining.take().and_then(|(_, server)| server);
            self.close();
            match answer.map_err(Into::into).and_then(|session| Game::new(session, server, &self.options.setup)) {
                Ok(game) => {
                    self.game = game;
                    self.begin();
                }
                Err(error) => self.fail("Could not join", error),
            }
        }
        if let (true, Status::Ended(error)) = (self.playing, self.game.session.status()) {
            let error = anyhow::anyhow!("{error}");
            self.leave();
            self.fail("Connection lost", error);
        }
    }

    /// Goes back to the main menu, which ends a hosted match.
    fn leave(&mut self) {
        (self.playing, self.menu) = (false, Menu::default());
        self.open(Page::Main);
        self.refresh_backdrop();
    }

    /// Shows the chosen mode and arena behind the menu.
    fn refresh_backdrop(&mut self) {
        let Options { pack, setup, .. } = &mut self.options;
        // A character that was asked of a server need not be in this pack.
        let kinds = pack.characters(setup.mode_in(pack));
        setup.character.take_if(|name| !kinds.iter().any(|kind| kind.name.eq_ignore_ascii_case(name)));
        match Game::backdrop(pack, setup) {
            Ok(game) => self.game = game,
            Err(error) => self.fail("Cannot play that", error),
        }
    }

    fn fail(&mut self, heading: &'static str, error: anyhow::Error) {
        if self.options.ticks.is_some() {
            self.failure = Some(error.context(heading.to_lowercase()));
            return;
        }
        self.lines.push(format!("{heading}: {error:#}"));
        self.open(Page::Failure(heading, format!("{error:#}")));
    }
}

/// The hands of each player at this machine.
fn hands<'a>(controls: &'a Controls, settings: &'a Settings, game: &Game) -> Vec<Hands<'a>> {
    let seat = |seat| controls.seat(&settings.keys, Layout::of(game.rules().mode.plane, seat), seat, game.seats);
    (0..game.seats).map(seat).collect()
}
