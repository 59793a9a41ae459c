//! Two fighters' health, rounds, meters and combos, one on each side of the screen.

use super::{Hud, Sheet, flow};
use crate::ui::{BLUE, Canvas, DIM, GOLD, INK, RED, WHITE};
use egui::{Align, Align2, Pos2, Rect, pos2, vec2};
use hitstop_sim::CharacterView;

/// One half of the screen, measured from its outer edge.
struct Half {
    screen: Rect,
    /// 1 for the left half, and -1 for the right.
    sign: f32,
}

impl Half {
    fn at(&self, inward: f32, y: f32) -> Pos2 {
        pos2(self.screen.center().x + self.sign * (inward - self.width()), y)
    }

    fn width(&self) -> f32 {
        (self.screen.width() / 2.0).min(760.0)
    }

    fn rect(&self, [from, to]: [f32; 2], [top, bottom]: [f32; 2]) -> Rect {
        Rect::from_two_pos(self.at(from, top), self.at(to, bottom))
    }

    fn outer(&self) -> Align2 {
        Align2([if self.sign > 0.0 { Align::Min } else { Align::Max }, Align::Center])
    }
}

impl Hud {
    pub(super) fn draw_versus(&self, canvas: &Canvas, sheet: &Sheet) {
        let fighters = sheet.moment.contestants();
        for (fighter, sign) in fighters.clone().zip([1.0, -1.0]) {
            let half = Half { screen: canvas.screen, sign };
            self.draw_health(canvas, sheet, fighter, &half);
            draw_meters(canvas, sheet, fighter, &half);
            fighters
                .clone()
                .filter(|other| other.id != fighter.id)
                .for_each(|other| self.draw_combo(canvas, other, &half));
        }
    }

    fn draw_health(&self, canvas: &Canvas, sheet: &Sheet, fighter: &CharacterView, half: &Half) {
        let (rules, inner) = (sheet.moment.rules, half.width() - 58.0);
        let Some(health) = fighter.health(rules) else { return };
        let colour = if health.0.0 < health.1.0 / 4 { GOLD.lerp_to_gamma(RED, 0.55) } else { GOLD };
        let bar = half.rect([40.0, inner], [30.0, 58.0]);
        self.trace(fighter).draw_bar(canvas, bar, health, colour, -half.sign);
        canvas.slab(bar.with_max_y(bar.top() + 8.0).translate(vec2(2.0, 0.0)), WHITE.gamma_multiply(0.16));
        let kind = canvas.title_within(
            half.at(40.0, 80.0),
            half.outer(),
            &sheet.kind(fighter),
            vec2(220.0, 20.0),
            sheet.colour(fighter),
        );
        if sheet.name(fighter.id) != sheet.kind(fighter) {
            canvas.title_within(
                half.at(52.0 + kind.width(), 83.0),
                half.outer(),
                &sheet.name(fighter.id),
                vec2(190.0, 13.0),
                WHITE,
            );
        }
        for mark in 0..flow::round_marks(rules).max(fighter.round_wins).min(9) {
            let fill = if mark < fighter.round_wins { GOLD } else { DIM };
            canvas.painter.circle(half.at(inner - 14.0 - 25.0 * f32::from(mark), 78.0), 8.0, fill, (3.0, INK));
        }
    }

    /// What this half's fighter is doing to `victim`.
    fn draw_combo(&self, canvas: &Canvas, victim: &CharacterView, half: &Half) {
        let trace = self.trace(victim);
        if trace.countered_s < 1.0 {
            canvas.faded(4.0 - 4.0 * trace.countered_s).title(half.at(60.0, 290.0), half.outer(), "Counter", 22.0, RED);
        }
        if trace.combo_s < 1.2 {
            let (canvas, (hits, damage)) = (canvas.faded((1.2 - trace.combo_s) * 4.0), trace.combo);
            let height = 44.0 * (1.0 + 0.35 * trace.sting());
            canvas.title(half.at(60.0, 210.0), half.outer(), &format!("{hits} hits"), height, GOLD);
            canvas.title(half.at(60.0, 252.0), half.outer(), &format!("{:.0} damage", damage.get()), 15.0, WHITE);
        }
    }
}

fn draw_meters(canvas: &Canvas, sheet: &Sheet, fighter: &CharacterView, half: &Half) {
    for (index, (counter, &value)) in sheet.moment.rules.counters.iter().zip(&fighter.counters).enumerate() {
        let (y, full) = (half.screen.bottom() - 36.0 - 42.0 * index as f32, value >= counter.max);
        let colour = if full { GOLD } else { BLUE };
        canvas.bar(
            half.rect([40.0, 300.0], [y - 8.0, y + 8.0]),
            &[(half.sign * super::moves::share(counter, value), colour)],
        );
        canvas.title(half.at(40.0, y - 22.0), half.outer(), &format!("{} {value}", counter.name), 12.0, colour);
    }
}
