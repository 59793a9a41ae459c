//! What is written over a replay: names, marks, explanations, the timeline and the keys.

use super::scene::{above, is_alive, side_tint, tint};
use super::{MARK_S, SPEEDS, Watch};
use crate::hud::board;
use crate::picture::Eye;
use crate::ui::{self, BLUE, Canvas, DIM, GOLD, GREEN, INK, PALE, RED, WHITE};
use egui::{Align2, Rect, Stroke, pos2, vec2};
use hitstop_replay::Character;

const MAX_SENTENCES: usize = 4;
const MAX_NAME_CHARS: usize = 32;

/// Where the timeline is.
pub(crate) fn timeline(canvas: &Canvas) -> Rect {
    Rect::from_min_max(canvas.screen.left_bottom() + vec2(28.0, -30.0), canvas.screen.right_bottom() - vec2(28.0, 20.0))
}

impl Watch {
    pub(super) fn draw_panels(&self, canvas: &Canvas, eye: &Eye) {
        let near = self.replay.moment().characters().filter(|it| is_alive(it) && self.camera.is_near(it.position));
        near.filter(|it| !it.monster || it.damage > 0.0).for_each(|it| self.draw_label(canvas, eye, &it));
        self.draw_marks(canvas, eye);
        let moment = self.replay.moment();
        if let Some(board) = self.scene.board(moment) {
            board::draw(canvas, &board, |id| moment.label(id.get()), |side| side_tint(moment, side).map(ui::colour));
        }
        self.draw_timeline(canvas);
        let mut at = timeline(canvas).center_top() - vec2(0.0, 48.0);
        for explanation in self.explained().take(MAX_SENTENCES) {
            let colour = if explanation.landed { GOLD } else { WHITE };
            at.y = canvas.note(at, Align2::CENTER_BOTTOM, &explanation.sentence, 900.0, colour).top() - 12.0;
        }
        if self.shows_keys {
            draw_keys(&canvas.faded(0.85));
        }
    }

    fn draw_label(&self, canvas: &Canvas, eye: &Eye, character: &Character) {
        let Some(mut at) = canvas.project(eye, above(character, 1.2)) else { return };
        let mut name: String = self.replay.moment().label(character.id).chars().take(MAX_NAME_CHARS).collect();
        if let Some(whole) = character.body.and_then(|body| body.health) {
            let left = (1.0 - character.damage / whole).clamp(0.0, 1.0);
            canvas.bar(
                Rect::from_center_size(at, vec2(64.0, 6.0)),
                &[(left, if character.monster { RED } else { GREEN })],
            );
            at.y -= 7.0;
        } else {
            name += &format!("  {:.0}%", character.damage.floor());
        }
        if !character.monster {
            at.y = canvas
                .text(at, Align2::CENTER_BOTTOM, &name, 15.0, ui::colour(tint(character).lerp(glam::Vec3::ONE, 0.4)))
                .top();
        }
        if self.volumes {
            canvas.text(at, Align2::CENTER_BOTTOM, character.attack.unwrap_or(character.state), 13.0, PALE);
        }
    }

    fn draw_marks(&self, canvas: &Canvas, eye: &Eye) {
        for mark in &self.marks {
            let Some(at) = canvas.project(eye, mark.point) else { continue };
            let age_s = (self.elapsed - f64::from(mark.elapsed)) as f32 * self.tick_s();
            let (radius, colour) = if mark.landed { (11.0, GOLD) } else { (4.0, WHITE) };
            let painter = canvas.faded(1.3 - age_s / MARK_S).painter;
            painter.circle_stroke(at, radius, Stroke::new(4.0, INK));
            painter.circle_stroke(at, radius, Stroke::new(2.0, colour));
        }
    }

    fn draw_timeline(&self, canvas: &Canvas) {
        let (bar, moment) = (timeline(canvas), self.replay.moment());
        canvas.panel(bar.expand(14.0).with_min_y(bar.top() - 32.0));
        let x = |elapsed: f64| bar.left() + bar.width() * (elapsed / self.last().max(1.0)).min(1.0) as f32;
        canvas.painter.rect_filled(bar, 2.0, DIM);
        canvas.painter.rect_filled(bar.with_max_x(x(self.elapsed)), 2.0, BLUE);
        for (which, colour, reach) in [(0, GOLD, -3.0), (1, RED, 3.0)] {
            let seconds = self.highlights.iter().enumerate().filter(|(_, second)| second[which]);
            let mut places: Vec<_> =
                seconds.map(|(at, _)| x((at as f64 + 0.5) / f64::from(self.tick_s())).round()).collect();
            places.dedup();
            for x in places {
                canvas.painter.vline(x, bar.y_range().expand(reach), Stroke::new(2.0, colour));
            }
        }
        canvas.painter.circle(pos2(x(self.elapsed), bar.center().y), 8.0, WHITE, Stroke::new(2.0, INK));
        let clock = |ticks: f64| {
            let seconds = ticks as u32 / self.replay.header().tick_hz;
            format!("{}:{:02}", seconds / 60, seconds % 60)
        };
        let time = format!("{} / {}    tick {}", clock(self.elapsed), clock(self.last() + 1.0), moment.tick);
        let pace = if self.paused { "Paused".into() } else { format!("Speed {}%", SPEEDS[self.speed] * 100.0) };
        let timer = moment.phase_ticks_left().map(|ticks| format!("  {}", clock(ticks.into())));
        let phase = moment.phase().replace('_', " ") + &timer.unwrap_or_default();
        for (align, words) in
            [(Align2::LEFT_BOTTOM, time), (Align2::CENTER_BOTTOM, pace), (Align2::RIGHT_BOTTOM, phase)]
        {
            canvas.text(pos2(align.pos_in_rect(&bar).x, bar.top() - 8.0), align, &words, 15.0, WHITE);
        }
    }
}

fn draw_keys(canvas: &Canvas) {
    let time = [
        ("Space", "Pause"),
        (", .", "Step"),
        ("Left Right", "Skip"),
        ("Up Down", "Speed"),
        ("B N", "Last or next hit"),
        ("Click", "Explain a mark"),
        ("F2", "Hurtboxes"),
    ];
    let camera = [
        ("W A S D Q E", "Fly"),
        ("Right drag", "Turn"),
        ("Wheel", "Zoom"),
        ("F", "Follow"),
        ("Esc", "Close"),
        ("F1", "Hide"),
    ];
    for (y, hints) in [(22.0, &time[..]), (48.0, &camera)] {
        hints.iter().fold(canvas.screen.left_top() + vec2(18.0, y), |at, (key, does)| canvas.hint(at, key, does));
    }
}
