//! What the window itself writes over a match: the keys, the connection's state, and warnings.

use super::{App, hands};
use crate::controls::Action;
use crate::hud::flow::{self, Stage};
use crate::ui::{Canvas, GOLD, WHITE};
use egui::{Align2, vec2};
use hitstop_client::Status;
use hitstop_sim::rules::{Guard, Plane};

/// A longer message is cut on the screen, and whole in the terminal.
const MAX_CHARS: usize = 500;

pub(crate) fn shortened(words: &str) -> String {
    let cut = words.char_indices().nth(MAX_CHARS).map(|(at, _)| at);
    cut.map_or_else(|| words.to_owned(), |at| format!("{}... (the rest is in the terminal)", &words[..at]))
}

impl App {
    pub(super) fn draw_hints(&self, canvas: &Canvas) {
        let session = &self.game.session;
        let stage = flow::stage(session.rules(), session.view());
        if self.shows_keys && !matches!(stage, Stage::Results(_) | Stage::Lobby) {
            self.draw_keys(canvas);
        }
        if self.shows_network {
            crate::hud::network::draw(canvas, &session.stats(), self.frame_s);
        }
        let middle = |y: f32| canvas.screen.center_top() + vec2(0.0, y);
        if *session.status() != Status::Playing {
            canvas.note(middle(130.0), Align2::CENTER_CENTER, &session.status().to_string(), 600.0, GOLD);
        } else if let Some(server) =
            self.game.server.as_ref().filter(|_| matches!(stage, Stage::Waiting | Stage::Lobby))
        {
            let words =
                format!("Hosting at {} (TCP and UDP). Press Esc to copy the invite.", server.invite().address());
            canvas.note(
                middle(if stage == Stage::Lobby { 40.0 } else { 130.0 }),
                Align2::CENTER_CENTER,
                &words,
                600.0,
                WHITE,
            );
        }
    }

    fn draw_keys(&self, canvas: &Canvas) {
        let (mode, hands) = (&self.game.rules().mode, hands(&self.controls, &self.settings, &self.game));
        let keys = |actions: &[Action]| {
            let of_seat = |hands: &crate::controls::Hands| {
                let labels: Vec<_> = actions.iter().map(|&action| hands.label(action)).collect();
                if labels[0].starts_with("L-") { "Stick".into() } else { labels.join(" ") }
            };
            hands.iter().map(of_seat).collect::<Vec<_>>().join(" / ")
        };
        let is_free = mode.plane == Plane::Free;
        let moves = if is_free {
            &[Action::Forward, Action::Left, Action::Back, Action::Right][..]
        } else {
            &[Action::Left, Action::Right]
        };
        let hints = [
            Some((keys(moves), "Move")),
            Some((keys(&[Action::Jump]), "Jump")),
            Some((keys(&[Action::Crouch]), "Crouch")),
            mode.combat.guard.map(|guard| {
                (keys(&[Action::Guard]), if guard == Guard::HoldBack { "Guard, or hold back" } else { "Guard" })
            }),
            (is_free && !crate::camera::aims(self.game.rules())).then(|| (keys(&[Action::Lock]), "Lock on")),
            Some(("Esc".into(), "Menu")),
            Some(("F1".into(), "Hide")),
        ];
        let start = canvas.screen.left_top() + vec2(18.0, if is_free { 22.0 } else { 116.0 });
        hints.into_iter().flatten().fold(start, |at, (key, does)| canvas.faded(0.85).hint(at, &key, does));
        self.game.training.iter().for_each(|training| training.draw_keys(&canvas.faded(0.85), start + vec2(0.0, 26.0)));
    }

    pub(super) fn draw_warnings(&mut self, canvas: &Canvas, seconds: f32) {
        let mut at = canvas.screen.center_top() + vec2(0.0, 180.0);
        self.warnings.retain_mut(|(words, left_s)| {
            at.y = canvas.faded(*left_s).note(at, Align2::CENTER_TOP, &shortened(words), 760.0, GOLD).bottom() + 12.0;
            *left_s -= seconds;
            *left_s > 0.0
        });
    }
}
