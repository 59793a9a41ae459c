//! Everybody in a list: the lobby, the results, and the leaders during a match.

use super::Sheet;
use super::flow::{self, Stage};
use crate::controls::{Action, Hands};
use crate::ui::{Canvas, DIM, GOLD, GREEN, INK, PALE, PANEL, WHITE};
use egui::{Align2, Color32, Pos2, Rect, pos2, vec2};
use hitstop_sim::rules::Condition;
use hitstop_sim::{CharacterView, Leader, Outcome};
use std::cmp::Reverse;

const MAX_ROWS: usize = 12;
const WIDTH: f32 = 720.0;

/// The best first, cut to `most` but with every local player kept. Each has its place, from 1, if that is known.
///
/// Under area sync they are the server's leaders, of whom those out of view have only an id, a team and a score.
fn standings(sheet: &Sheet, most: usize) -> Vec<(Option<usize>, CharacterView)> {
    let view = sheet.moment.view;
    let leader = |&Leader { id, team, kos, deaths }: &Leader| CharacterView {
        id,
        team,
        kos,
        deaths,
        ..view.character(id).copied().unwrap_or_default()
    };
    let mut all: Vec<_> = view.leaders.iter().map(leader).collect();
    if all.is_empty() {
        all.extend(sheet.moment.contestants());
        all.sort_by_key(|it| {
            let standing = (points(sheet, it), it.round_wins, it.stocks, it.kos);
            (view.match_result != Some(Outcome::Won(it.side())), Reverse(standing), it.deaths)
        });
    }
    let unplaced = sheet.moment.local_characters().filter(|me| all.iter().all(|it| it.id != me.id));
    let placed = (1..).zip(&all).filter(|(place, it)| *place <= most || sheet.tag(it.id).is_some());
    placed.map(|(place, it)| (Some(place), *it)).chain(unplaced.map(|me| (None, *me))).collect()
}

/// What custom rules give its side.
fn points(sheet: &Sheet, character: &CharacterView) -> Option<i32> {
    let board = sheet.moment.view.board(sheet.moment.rules);
    board.scores().find(|score| score.side == character.side()).map(|score| score.points)
}

fn place_of(place: Option<usize>) -> String {
    place.map_or("-".into(), |place| place.to_string())
}

fn colour_of(sheet: &Sheet, character: &CharacterView) -> Color32 {
    let is_known = character.team > 0 || sheet.moment.view.character(character.id).is_some();
    if is_known { sheet.colour(character) } else { PALE }
}

/// A column's heading, and what it says of a character.
type Column = (&'static str, fn(&Sheet, &CharacterView) -> String);

fn columns(sheet: &Sheet, stage: Stage) -> Vec<Column> {
    let rules = sheet.moment.rules;
    let over = stage != Stage::Lobby;
    let board = sheet.moment.view.board(rules);
    let all: [(bool, Column); 5] = [
        (rules.mode.teams > 1, ("Team", |_, it| it.team.to_string())),
        (
            over && board.scores().next().is_some(),
            (board.title, |sheet, it| points(sheet, it).unwrap_or(0).to_string()),
        ),
        (over && flow::has_rounds(rules), ("Rounds", |_, it| it.round_wins.to_string())),
        (over && !flow::has_rounds(rules), ("KOs", |_, it| it.kos.to_string())),
        (over && !flow::has_rounds(rules), ("Falls", |_, it| it.deaths.to_string())),
    ];
    all.into_iter().filter_map(|(shown, column)| shown.then_some(column)).collect()
}

pub(crate) fn draw(canvas: &Canvas, sheet: &Sheet, stage: Stage, hands: Option<&Hands>) {
    let (rows, columns) = (standings(sheet, MAX_ROWS), columns(sheet, stage));
    let (heading, colour) = match stage {
        Stage::Results(Outcome::Won(side)) => sheet.winner(side),
        Stage::Results(Outcome::Draw) => ("Draw".into(), WHITE),
        _ => ("Lobby".into(), GOLD),
    };
    let pitch = if rows.len() > 8 { 32.0 } else { 42.0 };
    let top = canvas.screen.center() - vec2(0.0, pitch * rows.len() as f32 / 2.0 - 10.0);
    canvas.painter.rect_filled(canvas.screen, 0.0, INK.gamma_multiply(0.35));
    canvas.title_within(top - vec2(0.0, 82.0), Align2::CENTER_CENTER, &heading, vec2(WIDTH, 62.0), colour);
    let column_x = |index: usize| top.x + WIDTH / 2.0 - 170.0 - 76.0 * (columns.len() - 1 - index) as f32;
    for (index, (heading, _)) in columns.iter().enumerate() {
        canvas.title(pos2(column_x(index), top.y - 12.0), Align2::CENTER_CENTER, heading, 11.0, PALE);
    }
    let votes = flow::ends_when(&sheet.moment.rules[sheet.moment.view.phase], Condition::AllReady);
    for (row, (place, character)) in rows.iter().enumerate() {
        let rect = Align2::CENTER_TOP.anchor_size(top + vec2(0.0, pitch * row as f32), vec2(WIDTH, pitch - 5.0));
        draw_row(canvas, sheet, (*place, character), rect, votes);
        for (index, (_, cell)) in columns.iter().enumerate() {
            canvas.title(
                pos2(column_x(index), rect.center().y),
                Align2::CENTER_CENTER,
                &cell(sheet, character),
                16.0,
                WHITE,
            );
        }
    }
    let foot = top + vec2(-WIDTH / 2.0, pitch * rows.len() as f32 + 24.0);
    let vote = if stage == Stage::Lobby { "Ready" } else { "Rematch" };
    let foot = hands.filter(|_| votes).map_or(foot, |hands| canvas.hint(foot, &hands.label(Action::Ready), vote));
    let foot = hands.map_or(foot, |hands| draw_choices(canvas, sheet, hands, foot));
    canvas.hint(foot, "Esc", "Menu");
    if let Some(ticks) = sheet.moment.view.phase_ticks_left {
        let words = format!("Next match in {:.0} s", sheet.moment.seconds(ticks).ceil());
        canvas.text(pos2(top.x + WIDTH / 2.0, foot.y), Align2::RIGHT_CENTER, &words, 15.0, WHITE);
    }
}

/// The keys that change the player's character and team, while they can.
fn draw_choices(canvas: &Canvas, sheet: &Sheet, hands: &Hands, at: Pos2) -> Pos2 {
    let (rules, is_undecided) = (sheet.moment.rules, sheet.moment.me().is_some_and(|me| !me.ready));
    let chooses = is_undecided && rules[sheet.moment.view.phase].lobby && rules.mode.area().is_none();
    let choices =
        [("Character", rules.kinds.iter().filter(|it| it.playable).count()), ("Team", rules.mode.teams.into())];
    let offered = Action::SLOTS.into_iter().zip(choices).filter(|(_, (_, count))| chooses && *count > 1);
    offered.fold(at, |at, (action, (words, _))| canvas.hint(at, &hands.label(action), words))
}

fn draw_row(
    canvas: &Canvas,
    sheet: &Sheet,
    (place, character): (Option<usize>, &CharacterView),
    rect: Rect,
    votes: bool,
) {
    let at = |x: f32| rect.left_center() + vec2(x, 0.0);
    canvas.slab(rect, if sheet.tag(character.id).is_some() { DIM } else { PANEL });
    canvas.slab(rect.with_max_x(rect.left() + 44.0), colour_of(sheet, character));
    canvas.title(at(22.0), Align2::CENTER_CENTER, &place_of(place), 18.0, INK);
    canvas.title_within(at(58.0), Align2::LEFT_CENTER, &sheet.name(character.id), vec2(190.0, 16.0), WHITE);
    if sheet.moment.view.character(character.id).is_none() {
        return;
    }
    canvas.title_within(at(260.0), Align2::LEFT_CENTER, &sheet.kind(character), vec2(110.0, 12.0), PALE);
    if votes {
        let (words, colour) = if character.ready { ("Ready", GREEN) } else { ("...", PALE) };
        canvas.title(at(WIDTH - 60.0), Align2::CENTER_CENTER, words, 14.0, colour);
    }
}

pub(crate) fn draw_leaders(canvas: &Canvas, sheet: &Sheet) {
    for (row, (place, character)) in standings(sheet, 4).into_iter().enumerate() {
        let rect =
            Rect::from_min_size(canvas.screen.left_bottom() + vec2(18.0, 26.0 * row as f32 - 240.0), vec2(190.0, 23.0));
        canvas.slab(rect, PANEL);
        let words = format!("{}  {}", place_of(place), sheet.name(character.id));
        canvas.title_within(
            rect.left_center() + vec2(10.0, 0.0),
            Align2::LEFT_CENTER,
            &words,
            vec2(136.0, 11.0),
            colour_of(sheet, &character),
        );
        canvas.title(
            rect.right_center() - vec2(10.0, 0.0),
            Align2::RIGHT_CENTER,
            &character.kos.to_string(),
            13.0,
            WHITE,
        );
    }
}
