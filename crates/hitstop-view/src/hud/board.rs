//! The scores that custom rules show.

use crate::ui::{Canvas, PALE, PANEL, WHITE};
use egui::{Align2, Color32, Rect, vec2};
use hitstop_sim::custom::{Board, Score};
use hitstop_sim::{CharacterId, Side};

const MAX_ROWS: usize = 8;
const WIDTH: f32 = 220.0;

/// A line for each side, which fills toward the goal.
pub(crate) fn draw(
    canvas: &Canvas,
    board: &Board,
    name_of: impl Fn(CharacterId) -> String,
    colour_of: impl Fn(Side) -> Option<Color32>,
) {
    let corner = canvas.screen.left_top() + vec2(18.0, 110.0);
    if board.scores().next().is_none() {
        return;
    }
    let heading = board.goal.map_or(board.title.into(), |goal| format!("{}: first to {goal}", board.title));
    canvas.title_within(corner - vec2(0.0, 13.0), Align2::LEFT_CENTER, &heading, vec2(WIDTH, 13.0), WHITE);
    for (row, Score { side, points }) in board.scores().take(MAX_ROWS).enumerate() {
        let rect = Rect::from_min_size(corner + vec2(0.0, 29.0 * row as f32), vec2(WIDTH, 26.0));
        let colour = colour_of(side).unwrap_or(PALE);
        let name = match side {
            Side::Team(team) => format!("Team {team}"),
            Side::Solo(id) => name_of(id),
        };
        canvas.slab(rect, PANEL);
        if let Some(goal) = board.goal.filter(|&goal| goal > 0 && points > 0) {
            let share = (points as f32 / goal as f32).min(1.0);
            canvas.slab(rect.with_max_x(rect.left() + WIDTH * share), colour.gamma_multiply(0.45));
        }
        canvas.title_within(
            rect.left_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            &name,
            vec2(150.0, 12.0),
            colour,
        );
        canvas.title(rect.right_center() - vec2(10.0, 0.0), Align2::RIGHT_CENTER, &points.to_string(), 15.0, WHITE);
    }
}
