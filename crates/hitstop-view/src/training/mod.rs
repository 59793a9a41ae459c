//! Training: dummies, a clock that can be stopped and stepped, a worse network, and the meters.

mod dummies;
mod history;
mod meter;
mod watcher;

pub(crate) use dummies::MAX_DUMMIES;
pub(crate) use watcher::Watcher;

use crate::controls::Controls;
use crate::ui::{Canvas, GOLD, PALE, RED, Rows};
use dummies::Dummies;
use egui::{Align2, Pos2, vec2};
use history::History;
use hitstop_client::{Conditions, Session};
use hitstop_sim::rules::Spawn;
use hitstop_sim::{Command, Points, Rules, View};
use meter::Meter;
use std::time::Duration;
use winit::keyboard::KeyCode;

const SPEEDS: [f32; 4] = [1.0, 0.5, 0.25, 0.1];

pub(crate) struct Training {
    pub history: History,
    pub meter: Meter,
    dummies: Dummies,
    paused: bool,
    /// Whether one tick is to be played while paused.
    stepping: bool,
    /// An index into [`SPEEDS`].
    speed: usize,
    latency_ms: f32,
    loss_percent: f32,
    /// The player's newest whole tick.
    exact: View,
}

impl Training {
    pub(crate) fn new(session: &mut Session, seats: usize, bot_level: u8) -> Self {
        Self {
            history: History::default(),
            meter: Meter::default(),
            dummies: Dummies::new(session, seats, bot_level),
            paused: false,
            stepping: false,
            speed: 0,
            latency_ms: 0.0,
            loss_percent: 0.0,
            exact: session.view().clone(),
        }
    }

    /// Takes over from the training that ran under the rules before: its settings, and where everybody stood.
    pub(crate) fn inherit(&mut self, old: &Self, session: &mut Session) {
        (self.speed, self.latency_ms, self.loss_percent) = (old.speed, old.latency_ms, old.loss_percent);
        self.dummies.inherit(&old.dummies, session);
        let rules = session.rules().clone();
        let Some(host) = session.host_mut() else { return };
        for was in old.exact.characters.iter().filter(|was| was.state.is_alive() && was.grounded) {
            let Some(kind) = self.exact.character(was.id).map(|now| &rules[now.kind]) else { continue };
            let (level, lifted) = (&rules.arena.level, was.position + glam::Vec3::Y * 0.05);
            if level.ground_below(lifted, 1.0).is_some() && !level.traps(lifted, kind.radius_m, kind.height_m) {
                // There is room for far more commands than characters.
                let _ = host.command(Command::Place(was.id, Spawn { position: was.position, facing: was.facing }));
                let _ = host.command(Command::SetDamage(was.id, was.damage));
            }
        }
        session.advance(Duration::from_millis(100), &mut ());
        while session.poll_event().is_some() {}
        self.exact.clone_from(session.exact_view());
        self.paused = old.paused;
        self.set_link(session);
    }

    /// While paused, the tick itself is shown, and nothing between two.
    pub(crate) fn frozen_view(&self) -> Option<&View> {
        self.paused.then_some(&self.exact)
    }

    /// Plays what `seconds` on the wall's clock come to, and returns that.
    pub(crate) fn advance(&mut self, session: &mut Session, seconds: f32) -> f32 {
        let tick_s = session.rules().mode.tick_s();
        // Pieces shorter than a tick, so that the meter sees every one.
        let piece_s = tick_s / 2.0;
        if std::mem::take(&mut self.stepping) {
            // A client that waits for the host needs more than one tick's time.
            (0..64).any(|_| self.play(session, piece_s));
            return tick_s;
        }
        let played_s = if self.paused { 0.0 } else { seconds * SPEEDS[self.speed] };
        let pieces = (played_s / piece_s).ceil();
        (0..pieces as usize).for_each(|_| _ = self.play(session, played_s / pieces));
        played_s
    }

    /// Says whether the player's tick changed.
    fn play(&mut self, session: &mut Session, seconds: f32) -> bool {
        session.advance(Duration::from_secs_f32(seconds), &mut self.dummies);
        let was = self.exact.tick;
        self.exact.clone_from(session.exact_view());
        let is_new = self.exact.tick != was;
        if let Some(me) = session.character().filter(|_| is_new) {
            self.meter.note(&self.exact, session.rules(), me);
        }
        is_new
    }

    pub(crate) fn read_shortcuts(&mut self, controls: &Controls, session: &mut Session) {
        if controls.key_pressed(KeyCode::Period) {
            self.stepping = std::mem::replace(&mut self.paused, true);
        }
        self.paused ^= controls.key_pressed(KeyCode::KeyP);
        self.speed = (self.speed + usize::from(controls.key_pressed(KeyCode::Comma))) % SPEEDS.len();
        if controls.key_pressed(KeyCode::KeyT) {
            self.dummies.toggle_recording();
        }
        if controls.key_pressed(KeyCode::Backspace) {
            reset(session);
        }
    }

    fn set_link(&self, session: &mut Session) {
        let round_trip = Duration::from_secs_f32(self.latency_ms / 1000.0);
        session.set_link(Conditions::round_trip(round_trip).with_loss(self.loss_percent / 100.0));
    }

    /// Its page of the menu. Says whether that is done.
    pub(crate) fn menu(&mut self, rows: &mut Rows, session: &mut Session) -> bool {
        self.dummies.menu(rows, session);
        rows.gap(8.0);
        rows.choice("Speed", &mut self.speed, SPEEDS.len(), |index| format!("{}%", SPEEDS[index] * 100.0));
        let (latency, loss) = (format!("{} ms", self.latency_ms), format!("{}%", self.loss_percent));
        if rows.slider("Round trip", &mut self.latency_ms, 0.0..=400.0, 10.0, &latency)
            | rows.slider("Packet loss", &mut self.loss_percent, 0.0..=30.0, 1.0, &loss)
        {
            self.set_link(session);
        }
        rows.gap(8.0);
        let is_reset = rows.button("Reset places");
        if is_reset {
            reset(session);
        }
        let back = rows.button("Back");
        rows.words(
            "To record, press T during play, do something, and press T again. The dummies then repeat it.",
            PALE,
        );
        is_reset || back
    }

    pub(crate) fn draw(&self, canvas: &Canvas, rules: &Rules) {
        self.meter.draw(canvas, rules);
        self.history.draw(canvas, rules.mode.plane);
        let states = [
            self.paused.then(|| (format!("Paused on tick {}", self.exact.tick), GOLD)),
            (self.speed > 0).then(|| (format!("Speed {}%", SPEEDS[self.speed] * 100.0), GOLD)),
            self.dummies.is_recording().then(|| ("Recording".into(), RED)),
        ];
        for (line, (words, colour)) in states.into_iter().flatten().enumerate() {
            let at = canvas.screen.center_bottom() - vec2(0.0, 176.0 + 24.0 * line as f32);
            canvas.title(at, Align2::CENTER_CENTER, &words, 15.0, colour);
        }
    }

    pub(crate) fn draw_keys(&self, canvas: &Canvas, start: Pos2) {
        let hints =
            [("P", "Pause"), (".", "Step"), (",", "Slow"), ("T", "Record"), ("Backspace", "Reset"), ("F2", "Hitboxes")];
        hints.into_iter().fold(start, |at, (key, does)| canvas.hint(at, key, does));
    }
}

fn reset(session: &mut Session) {
    let (rules, ids): (_, Vec<_>) =
        (session.rules().clone(), session.view().characters.iter().map(|it| it.id).collect());
    let Some(host) = session.host_mut() else { return };
    for (id, &spawn) in ids.into_iter().zip(rules.arena.spawns.iter().cycle()) {
        // If the queue is full, it is full of earlier resets.
        let _ = host.command(Command::Place(id, spawn));
        let _ = host.command(Command::SetDamage(id, Points::ZERO));
    }
}
