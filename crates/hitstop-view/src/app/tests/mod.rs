//! The whole game, played with keys on a virtual clock and without a window.

mod drawing;
mod lobby;
mod menus;
mod online;
mod playing;
mod training;
mod watching;

use super::App;
use super::menus::Page;
use crate::controls::{Button, Device};
use crate::{Options, Setup, Start};
use hitstop_pack::Pack;
use hitstop_sim::CharacterView;
use std::time::{Duration, Instant};
use winit::keyboard::KeyCode;

/// A jab that starts on frame 4, ends on frame 18 and stuns for 20.
const BOXER: &str = "
slots.1 = 'jab'
moves.jab.length = 18
moves.jab.hitboxes = { frames = '4-6', offset = [0, 1.3, 0.8], radius = 0.5, damage = 4, push = { distance = 0.01, stun = 20 } }
";

/// A pack in which two boxers start within reach of each other.
const YARD: [(&str, &str); 3] = [
    ("pack.toml", "format = 1"),
    ("characters/boxer.toml", BOXER),
    ("arenas/yard.toml", "floor.size = [12, 12]\nspawns = [[-0.6, 0, 0], [0.6, 0, 0]]"),
];

fn yard() -> Pack {
    Pack::from_files(YARD).unwrap()
}

fn options(pack: Pack, start: Start, mode: &str) -> Options {
    let setup = Setup { mode: Some(mode.into()), listen: "127.0.0.1:0".parse().unwrap(), ..Setup::default() };
    Options { start, setup, settings: None, ..Options::new(pack) }
}

struct Player {
    app: App,
    frame_s: f32,
}

impl Player {
    fn new(options: Options) -> Self {
        let mut player = Self { app: App::new(options).unwrap(), frame_s: 1.0 / 60.0 };
        player.frames(1);
        player
    }

    fn alone(pack: Pack, mode: &str) -> Self {
        Self::new(options(pack, Start::Alone, mode))
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.frame(Vec::new()));
    }

    /// Gives the texts that the frame shows.
    fn frame(&mut self, events: Vec<egui::Event>) -> Vec<String> {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut drawn = self.app.frame(egui::RawInput { screen_rect, events, ..Default::default() }, self.frame_s);
        drawn.textures_delta.clear();
        let texts = drawn.shapes.into_iter().filter_map(|it| match it.shape {
            egui::Shape::Text(text) => Some(text.galley.text().into()),
            _ => None,
        });
        texts.collect()
    }

    fn hold(&mut self, key: KeyCode, down: bool) {
        self.app.controls.set(Device::Desk, Button::Key(key), f32::from(down));
    }

    /// Each key goes down and up between two frames.
    fn tap(&mut self, keys: &[KeyCode]) {
        for &key in keys {
            self.hold(key, true);
            self.hold(key, false);
            self.frames(1);
        }
    }

    /// Plays frames until `done`, and returns how many that took.
    fn until(&mut self, done: impl Fn(&Self) -> bool) -> usize {
        let found = (0..20_000).find(|_| {
            done(self) || {
                self.frames(1);
                false
            }
        });
        found.expect("it never happened")
    }

    fn page(&self) -> Option<&Page> {
        self.app.menu.pages.last().map(|(page, _)| page)
    }

    fn character(&self, index: usize) -> &CharacterView {
        &self.app.game.session.view().characters[index]
    }
}

/// Plays frames until another thread has done its part.
#[track_caller]
fn wait(players: &mut [&mut Player], done: impl Fn(&[&mut Player]) -> bool) {
    let patience = Instant::now() + Duration::from_secs(60);
    while !done(players) {
        assert!(
            Instant::now() < patience,
            "it never happened: {:?}",
            players.iter().map(|it| &it.app.lines).collect::<Vec<_>>()
        );
        players.iter_mut().for_each(|player| player.frames(1));
        std::thread::sleep(Duration::from_millis(10));
    }
}
