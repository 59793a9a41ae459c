//! The player's recent inputs, and how many ticks each was held.

use crate::controls::Action;
use crate::ui::{Canvas, GOLD, PALE};
use egui::{Align2, Rect, vec2};
use hitstop_sim::rules::Plane;
use hitstop_sim::{Buttons, Input, Tick};
use std::collections::VecDeque;

const LINES: usize = 10;

#[derive(Default)]
pub(crate) struct History {
    /// The newest first, each with the tick on which it began.
    entries: VecDeque<(Input, Tick)>,
    now: Tick,
}

impl History {
    pub(crate) fn note(&mut self, input: Input, tick: Tick) {
        let moves = |input: &Input| (input.stick.vector() * 1.3).round();
        let is_same = |(last, _): &(Input, Tick)| (last.held, moves(last)) == (input.held, moves(&input));
        if !input.pressed.is_empty() || !self.entries.front().is_some_and(is_same) {
            self.entries.truncate(LINES - 1);
            self.entries.push_front((input, tick));
        }
        self.now = tick;
    }

    pub(crate) fn draw(&self, canvas: &Canvas, plane: Plane) {
        let top = canvas.screen.left_top() + vec2(18.0, 316.0);
        canvas.panel(Rect::from_min_size(top, vec2(150.0, 10.0 + 20.0 * self.entries.len() as f32)));
        let ends = std::iter::once(self.now).chain(self.entries.iter().map(|&(_, start)| start));
        for (line, (&(input, start), end)) in self.entries.iter().zip(ends).enumerate() {
            let at = |x: f32| top + vec2(x, 15.0 + 20.0 * line as f32);
            canvas.title(at(28.0), Align2::RIGHT_CENTER, &end.since(start).clamp(1, 99).to_string(), 9.5, PALE);
            canvas.arrow(at(46.0), direction(input, plane));
            let directions = if plane == Plane::Line { Buttons::JUMP | Buttons::CROUCH } else { Buttons::empty() };
            let held = Action::with_buttons()
                .filter(|&(_, button)| (input.held - directions - Buttons::SPRINT).contains(button));
            let names: Vec<_> = held.map(|(action, _)| action.label().replace("Slot ", "")).collect();
            canvas.title_within(at(64.0), Align2::LEFT_CENTER, &names.join("+"), vec2(80.0, 11.0), GOLD);
        }
    }
}

/// On the screen: as a motion input reads it on a line, and elsewhere as the player pushed it.
fn direction(input: Input, plane: Plane) -> egui::Vec2 {
    let (stick, forward) = (input.stick.vector(), input.aim.facing());
    match plane {
        Plane::Line => crate::ui::numpad(input.numpad()),
        Plane::Free => vec2(stick.dot(forward.perp()), -stick.dot(forward)),
    }
}
