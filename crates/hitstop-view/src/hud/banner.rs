//! The announcer: the clock, the countdown and who took the round.

use super::Sheet;
use super::flow::{self, Stage};
use crate::moment::Moment;
use crate::ui::{Canvas, GOLD, INK, RED, WHITE};
use egui::{Align2, Rect, vec2};
use hitstop_sim::{Outcome, State};

/// How long the start of a fight is announced.
const FIGHT_S: f32 = 0.7;

pub(crate) fn draw(canvas: &Canvas, sheet: &Sheet, stage: Stage, age_s: f32) {
    let Moment { rules, view, .. } = *sheet.moment;
    let (words, colour, height) = match stage {
        Stage::Waiting => {
            let (here, needed) = (sheet.moment.contestants().count(), rules.mode.limits.min_players);
            (format!("Waiting for players {here}/{needed}"), WHITE, 24.0)
        }
        Stage::Round(round) => (format!("Round {round}"), WHITE, 80.0),
        Stage::Countdown(_) if flow::has_rounds(rules) => ("Ready".into(), WHITE, 80.0),
        Stage::Countdown(seconds) => (seconds.to_string(), GOLD, 120.0),
        Stage::Fight if age_s < FIGHT_S => ("Fight!".into(), RED, 110.0),
        Stage::Stopped if view.characters.iter().any(|character| !character.state.is_alive()) => {
            ("K.O.".into(), RED, 130.0)
        }
        Stage::Stopped => ("Time".into(), GOLD, 110.0),
        Stage::Scored(Outcome::Draw) => ("Draw".into(), WHITE, 80.0),
        Stage::Scored(Outcome::Won(side)) => {
            let (words, colour) = sheet.winner(side);
            (words, colour, 64.0)
        }
        _ => return,
    };
    let pop = 1.0 + 0.6 * (1.0 - age_s / 0.14).max(0.0).powi(2);
    let opacity = if stage == Stage::Fight { (FIGHT_S - age_s) * 6.0 } else { 1.0 };
    let room = vec2(canvas.screen.width() - 80.0, height * pop);
    canvas.faded(opacity).title_within(
        canvas.screen.lerp_inside(vec2(0.5, 0.32)),
        Align2::CENTER_CENTER,
        &words,
        room,
        colour,
    );
}

/// The fight's timer: in seconds between two health bars, or else in minutes too.
pub(crate) fn draw_clock(canvas: &Canvas, moment: &Moment, stage: Stage, between_bars: bool) {
    let at = canvas.screen.center_top() + vec2(0.0, 46.0);
    if between_bars {
        canvas.slab(Rect::from_center_size(at, vec2(88.0, 56.0)), INK);
    }
    if moment.me().is_some_and(|me| me.state == State::Out) {
        let at = canvas.screen.center_bottom() - vec2(0.0, 130.0);
        canvas.title(at, Align2::CENTER_CENTER, "Watching until the next match", 16.0, WHITE);
    }
    let Some(ticks) = moment.view.phase_ticks_left.filter(|_| stage == Stage::Fight) else {
        if between_bars {
            canvas.title(at, Align2::CENTER_CENTER, "vs", 28.0, GOLD);
        }
        return;
    };
    let seconds = ticks.div_ceil(moment.rules.mode.tick_hz.into());
    let words = if between_bars { seconds.to_string() } else { format!("{}:{:02}", seconds / 60, seconds % 60) };
    let room = vec2(if between_bars { 72.0 } else { 200.0 }, 34.0);
    canvas.title_within(at, Align2::CENTER_CENTER, &words, room, if seconds <= 10 { RED } else { WHITE });
}
