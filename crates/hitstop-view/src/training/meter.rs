//! The frame meter: what the player and an opponent did on each tick of the last exchange, and who was free first.

use crate::ui::{BLUE, Canvas, DIM, GOLD, GREEN, PALE, RED, WHITE};
use egui::{Align2, Color32, Rect, vec2};
use hitstop_sim::rules::Effect;
use hitstop_sim::rules::Plane;
use hitstop_sim::{CharacterId, CharacterView, Rules, Tick, View};
use std::collections::VecDeque;

const CELLS: usize = 80;
/// After this many ticks in which both are free, the next action starts a new exchange.
const REST_TICKS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cell {
    Free,
    Startup,
    Active,
    Recovery,
    Stunned,
    Dashing,
}

impl Cell {
    fn of(character: &CharacterView, rules: &Rules) -> Self {
        use hitstop_sim::State::*;
        let Some(attack) = character.attack else {
            return match character.state {
                Dash | Dodge | Slide => Self::Dashing,
                HitLight | HitMedium | HitHeavy | Down | WakeUp => Self::Stunned,
                Guard | CrouchGuard if character.locked_ticks > 0 => Self::Stunned,
                _ => Self::Free,
            };
        };
        let stage = &rules[attack.of].stages[usize::from(attack.stage)];
        let is_active = |(start, effect): &(u16, Effect)| match *effect {
            Effect::Hitbox(def) => (*start..start.saturating_add(rules[def].ticks)).contains(&attack.age),
            Effect::Projectile { .. } => *start == attack.age,
            _ => false,
        };
        match stage.timeline.iter().any(is_active) {
            true => Self::Active,
            false if attack.age < stage.startup_ticks => Self::Startup,
            false => Self::Recovery,
        }
    }

    fn colour(self) -> Color32 {
        [DIM, GREEN, RED, BLUE, GOLD, PALE][self as usize]
    }
}

#[derive(Default)]
pub(crate) struct Meter {
    /// The player's cell and the opponent's. Hitstop is left out, as in frame data.
    cells: VecDeque<[Cell; 2]>,
    rested: usize,
    opponent: Option<CharacterId>,
    /// Whether both were frozen after the last tick.
    frozen: bool,
    /// The last tick on which each is locked, as far as is known.
    locked_until: [Tick; 2],
    /// Whether either was stunned in this exchange.
    contact: bool,
}

impl Meter {
    /// Takes in the view after one tick.
    pub(crate) fn note(&mut self, view: &View, rules: &Rules, me: CharacterId) {
        let Some(me) = view.character(me) else { return };
        let others = view.characters.iter().filter(|other| other.id != me.id);
        let rank = |other: &&CharacterView| {
            let kept = self.rested == 0 && Some(other.id) == self.opponent;
            (Cell::of(other, rules) != Cell::Stunned, !kept, other.position.distance(me.position).to_bits())
        };
        let other = others.min_by_key(rank);
        self.opponent = other.map(|other| other.id);
        let cells =
            [Some(me), other].map(|character| character.map_or(Cell::Free, |character| Cell::of(character, rules)));
        if cells != [Cell::Free; 2] && std::mem::take(&mut self.rested) >= REST_TICKS {
            (self.contact, self.locked_until) = (false, [view.tick; 2]);
            self.cells.clear();
        }
        self.rested += usize::from(cells == [Cell::Free; 2]);
        self.contact |= cells.contains(&Cell::Stunned);
        for (until, character) in self.locked_until.iter_mut().zip([Some(me), other]) {
            if let Some(locked) = character.filter(|character| character.locked_ticks > 0) {
                *until = view.tick + u32::from(locked.locked_ticks) + u32::from(locked.hitstop_ticks);
            }
        }
        let was_frozen = std::mem::replace(&mut self.frozen, me.hitstop_ticks > 0);
        if !was_frozen && self.rested < REST_TICKS {
            self.cells.drain(..(self.cells.len() + 1).saturating_sub(CELLS));
            self.cells.push_back(cells);
        }
    }

    /// How many ticks before the opponent the player can act, after a hit or a guard.
    pub(crate) fn advantage(&self) -> Option<i32> {
        self.contact.then(|| self.locked_until[1].since(self.locked_until[0]))
    }

    pub(crate) fn draw(&self, canvas: &Canvas, rules: &Rules) {
        let panel = Rect::from_center_size(
            canvas.screen.center_bottom() - vec2(0.0, if rules.mode.plane == Plane::Line { 84.0 } else { 128.0 }),
            vec2(8.0 * CELLS as f32 + 18.0, 66.0),
        );
        canvas.panel(panel);
        for (index, row) in (0..CELLS).flat_map(|index| [(index, 0), (index, 1)]) {
            let colour = self.cells.get(index).map_or(DIM.gamma_multiply(0.4), |cells| cells[row].colour());
            let corner = panel.min + vec2(10.0 + 8.0 * index as f32, 29.0 + 16.0 * row as f32);
            canvas.painter.rect_filled(Rect::from_min_size(corner, vec2(6.0, 13.0)), 0.0, colour);
        }
        let mut at = panel.min + vec2(10.0, 15.0);
        for cell in [Cell::Startup, Cell::Active, Cell::Recovery] {
            let words = format!("{cell:?} {}", self.cells.iter().filter(|cells| cells[0] == cell).count());
            at.x = canvas.title(at, Align2::LEFT_CENTER, &words, 11.0, cell.colour()).right() + 20.0;
        }
        let (words, colour) = match self.advantage() {
            Some(ticks) => (format!("{ticks:+}"), [RED, WHITE, GREEN][(ticks.signum() + 1) as usize]),
            None => ("-".into(), PALE),
        };
        let value = canvas.title(panel.right_top() + vec2(-10.0, 15.0), Align2::RIGHT_CENTER, &words, 17.0, colour);
        let label = if rules.mode.tick_hz == 60 { "Advantage" } else { "Advantage in ticks" };
        canvas.title(value.left_center() - vec2(10.0, 0.0), Align2::RIGHT_CENTER, label, 11.0, WHITE);
    }
}
