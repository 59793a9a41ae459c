//! What hangs in the world: names, health bars, damage numbers and the lock.

use super::cards::percent_colour;
use super::{Hud, Roster, Sheet};
use crate::moment::Moment;
use crate::picture::Eye;
use crate::ui::{BLUE, Canvas, GOLD, GREEN, INK, RED, WHITE};
use egui::emath::Rot2;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec3;
use hitstop_sim::{CharacterView, Event, EventKind, Impact};
use std::f32::consts::FRAC_PI_2;

const NUMBER_S: f32 = 0.8;
/// Nothing hangs over those who are further from the camera.
const SIGHT_M: f32 = 45.0;

/// Damage or healing that floats up from where it happened.
pub(crate) struct Number {
    words: String,
    colour: Color32,
    at: Vec3,
    /// Sideways, in points a second, so that those of a combo do not cover each other.
    drift: f32,
    age_s: f32,
}

impl Number {
    /// Only what concerns a player at this machine gets one.
    pub(crate) fn of(event: &Event, moment: &Moment) -> Option<Self> {
        let is_local = |id: Option<_>| id.is_some_and(|id| moment.players.contains(&id));
        let (damage, colour) = match event.kind {
            _ if !is_local(event.source.owner) && !is_local(event.victim) => return None,
            EventKind::Hit { damage, impact: Impact::Guarded, .. } => (damage.get(), BLUE),
            EventKind::Hit { damage, .. } => (damage.get(), if is_local(event.victim) { RED } else { GOLD }),
            EventKind::Collected { healed, .. } => (-healed.get(), GREEN),
            _ => return None,
        };
        let amount = (damage.abs() * 10.0).round() / 10.0;
        let (words, colour) = if damage < 0.0 { (format!("+{amount}"), GREEN) } else { (amount.to_string(), colour) };
        let drift = (event.tick.0 as f32 * 2.4).sin() * 70.0;
        (amount > 0.0).then_some(Self { words, colour, at: event.position, drift, age_s: 0.0 })
    }

    /// Says whether it is still there.
    pub(crate) fn advance(&mut self, seconds: f32) -> bool {
        self.age_s += seconds;
        self.age_s < NUMBER_S
    }
}

impl Hud {
    pub(super) fn draw_overhead(&self, canvas: &Canvas, sheet: &Sheet, eye: &Eye, roster: Roster) {
        let Moment { rules, view, locked, .. } = *sheet.moment;
        let above = |character: &CharacterView, share: f32| {
            character.position + Vec3::Y * rules[character.kind].height_m * share
        };
        for character in
            view.characters.iter().filter(|character| character.state.is_alive() && roster != Roster::Versus)
        {
            let (head, is_me) = (above(character, 1.0), sheet.moment.players == [character.id]);
            let Some(at) = canvas.project(eye, head + Vec3::Y * 0.3).filter(|&at| canvas.screen.contains(at)) else {
                continue;
            };
            // Where aim matters, a mark must not give away one who hides.
            let hidden = crate::camera::aims(rules) && rules.arena.level.ray(eye.position, head).is_some();
            if !is_me && !hidden {
                self.draw_mark(&canvas.faded((SIGHT_M - head.distance(eye.position)) / 8.0), sheet, character, at);
            }
        }
        if let Some(at) = locked.and_then(|id| canvas.project(eye, above(view.character(id)?, 0.6))) {
            draw_lock(canvas, at, sheet.moment.seconds(view.tick.0 % 100_000));
        }
        for Number { words, colour, at, drift, age_s } in &self.numbers {
            let Some(at) = canvas.project(eye, *at) else { continue };
            let (rise, pop) = (40.0 + 70.0 * age_s.sqrt(), 1.0 + (1.0 - age_s / 0.12).max(0.0) * 0.6);
            let canvas = canvas.faded((NUMBER_S - age_s) * 5.0);
            canvas.title(at + vec2(drift * age_s.sqrt(), -rise), Align2::CENTER_CENTER, words, 20.0 * pop, *colour);
        }
    }

    fn draw_mark(&self, canvas: &Canvas, sheet: &Sheet, character: &CharacterView, at: Pos2) {
        let (rules, trace) = (sheet.moment.rules, self.trace(character));
        let is_player = rules[character.kind].playable;
        if let Some(health) = character.health(rules) {
            let colour = if is_player { sheet.colour(character) } else { RED };
            trace.draw_bar(canvas, Rect::from_center_size(at - vec2(0.0, 6.0), vec2(48.0, 5.0)), health, colour, 1.0);
        } else {
            let corners = vec![at + vec2(-7.0, -9.0), at + vec2(7.0, -9.0), at];
            canvas.painter.add(Shape::convex_polygon(corners, sheet.colour(character), Stroke::new(1.5, INK)));
            let percent = character.damage.get().floor();
            let height = 11.0 * (1.0 + 0.5 * trace.sting());
            canvas.title(
                at - vec2(0.0, 13.0),
                Align2::CENTER_BOTTOM,
                &format!("{percent}%"),
                height,
                percent_colour(percent),
            );
        }
        if sheet.moment.names.of(character.id).is_some() || sheet.tag(character.id).is_some() {
            let lift = if character.health(rules).is_some() { 14.0 } else { 30.0 };
            canvas.title_within(
                at - vec2(0.0, lift),
                Align2::CENTER_BOTTOM,
                &sheet.name(character.id),
                vec2(140.0, 9.0),
                WHITE,
            );
        }
    }
}

fn draw_lock(canvas: &Canvas, at: Pos2, seconds: f32) {
    for corner in 0..4 {
        let turn = Rot2::from_angle(seconds * 1.5 + FRAC_PI_2 * corner as f32);
        let corners = [vec2(-6.0, -30.0), vec2(6.0, -30.0), vec2(0.0, -19.0)].map(|corner| at + turn * corner);
        canvas.painter.add(Shape::convex_polygon(corners.into(), GOLD, Stroke::new(1.5, INK)));
    }
}
