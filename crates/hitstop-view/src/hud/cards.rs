//! A card for each fighter, along the bottom: damage or health, and stocks.

use super::{Hud, Roster, Sheet, Trace, flow};
use crate::ui::{Canvas, DIM, GOLD, GREEN, INK, PALE, PANEL, RED, WHITE};
use egui::{Align2, Color32, Rect, pos2, vec2};
use hitstop_sim::rules::Condition;
use hitstop_sim::{CharacterView, Points, State};

const PER_ROW: usize = 8;
const HEIGHT: f32 = 66.0;

/// From white, through gold, to red as a knockout nears.
pub(crate) fn percent_colour(percent: f32) -> Color32 {
    WHITE.lerp_to_gamma(GOLD, (percent / 50.0).min(1.0)).lerp_to_gamma(RED, ((percent - 50.0) / 70.0).clamp(0.0, 1.0))
}

impl Trace {
    /// A health bar, with what was just lost still showing. With `sign` -1 it empties toward the right.
    pub(super) fn draw_bar(
        &self,
        canvas: &Canvas,
        rect: Rect,
        (left, whole): (Points, Points),
        colour: Color32,
        sign: f32,
    ) {
        let (share, before) = ((left.get() / whole.get()).max(0.0), (1.0 - self.settled / whole.get()).max(0.0));
        canvas.bar(rect, &[(sign * before, WHITE.lerp_to_gamma(RED, 1.0 - self.sting())), (sign * share, colour)]);
    }
}

impl Hud {
    pub(super) fn draw_cards(&self, canvas: &Canvas, sheet: &Sheet, roster: Roster) {
        let moment = sheet.moment;
        let shown: Vec<_> =
            if roster == Roster::Crowd { moment.local_characters().collect() } else { moment.contestants().collect() };
        let widest = if roster == Roster::Crowd { 280.0 } else { 184.0 };
        let pitch = ((canvas.screen.width() - 32.0) / shown.len().clamp(1, PER_ROW) as f32).min(widest);
        for (row, characters) in shown.chunks(PER_ROW).rev().enumerate() {
            let left = canvas.screen.center().x - pitch * characters.len() as f32 / 2.0;
            let top = canvas.screen.bottom() - 8.0 - (HEIGHT + 8.0) * (row + 1) as f32;
            for (column, character) in characters.iter().enumerate() {
                let rect =
                    Rect::from_min_size(pos2(left + pitch * column as f32 + 5.0, top), vec2(pitch - 10.0, HEIGHT));
                let opacity = if character.state == State::Out { 0.4 } else { 1.0 };
                self.draw_card(&canvas.faded(opacity), sheet, character, rect);
            }
        }
        if flow::counts_kos(moment.rules) {
            super::table::draw_leaders(canvas, sheet);
        }
    }

    /// A bar along the top for the monster whose death ends this phase.
    pub(super) fn draw_boss(&self, canvas: &Canvas, sheet: &Sheet) {
        let (rules, view) = (sheet.moment.rules, sheet.moment.view);
        let is_boss = |it: &&CharacterView| flow::ends_when(&rules[view.phase], Condition::Defeated(Some(it.kind)));
        let Some(boss) = view.characters.iter().filter(|it| it.state.is_alive()).find(is_boss) else { return };
        let rect = Rect::from_center_size(canvas.screen.center_top() + vec2(0.0, 88.0), vec2(560.0, 14.0));
        canvas.title_within(
            rect.left_top() - vec2(0.0, 6.0),
            Align2::LEFT_BOTTOM,
            &sheet.kind(boss),
            vec2(200.0, 16.0),
            WHITE,
        );
        boss.health(rules).into_iter().for_each(|health| self.trace(boss).draw_bar(canvas, rect, health, RED, 1.0));
    }

    fn draw_card(&self, canvas: &Canvas, sheet: &Sheet, character: &CharacterView, rect: Rect) {
        let (rules, colour, trace) = (sheet.moment.rules, sheet.colour(character), self.trace(character));
        canvas.slab(rect, PANEL.lerp_to_gamma(colour, 0.12 + 0.6 * trace.sting()));
        let strip = rect.with_min_y(rect.bottom() - 20.0).translate(vec2(-4.6, 0.0));
        canvas.slab(strip, colour);
        let stocks = rules.mode.lives.stocks.unwrap_or(0);
        let room = vec2(strip.width() - 20.0 - 11.0 * f32::from(stocks.min(5)), 11.0);
        canvas.title_within(
            strip.left_center() + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            &sheet.name(character.id),
            room,
            INK,
        );
        draw_stocks(canvas, strip, character.stocks, stocks);

        let face = rect.with_max_y(strip.top()).shrink2(vec2(14.0, 0.0));
        if character.state == State::Out {
            canvas.title(face.center(), Align2::CENTER_CENTER, "Out", 24.0, PALE);
        } else if let Some(health) = character.health(rules) {
            let at = face.right_center() + vec2(2.0, 0.0);
            canvas.title_within(
                at,
                Align2::RIGHT_CENTER,
                &format!("{:.0}", health.0.get().max(0.0).ceil()),
                vec2(46.0, 20.0),
                WHITE,
            );
            trace.draw_bar(canvas, face.with_max_x(face.right() - 52.0).shrink2(vec2(0.0, 15.0)), health, GREEN, 1.0);
        } else {
            let (percent, corner) = (character.damage.get().floor(), face.center_bottom() + vec2(30.0, -7.0));
            let height = 33.0 * (1.0 + 0.45 * trace.sting());
            canvas.title(corner, Align2::RIGHT_BOTTOM, &percent.to_string(), height, percent_colour(percent));
            canvas.title(corner + vec2(2.0, 0.0), Align2::LEFT_BOTTOM, "%", 17.0, percent_colour(percent));
        }
        if sheet.tag(character.id).is_some() {
            canvas.slab(rect.with_max_y(rect.top() + 3.0).translate(vec2(6.3, 0.0)), WHITE);
        }
    }
}

fn draw_stocks(canvas: &Canvas, strip: Rect, left: u8, whole: u8) {
    let at = strip.right_center() - vec2(11.0, 0.0);
    if whole > 5 {
        canvas.title(at, Align2::RIGHT_CENTER, &format!("x{left}"), 11.0, INK);
        return;
    }
    for stock in 0..whole {
        let centre = at - vec2(11.0 * f32::from(whole - 1 - stock), 0.0);
        canvas.painter.circle(centre, 4.0, if stock < left { WHITE } else { DIM }, (1.5, INK));
    }
}
