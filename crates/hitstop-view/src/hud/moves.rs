//! A player's own panel: each slot's key, move and cooldown, and the counters.

use crate::controls::{Action, Hands};
use crate::moment::Moment;
use crate::ui::{BLUE, Canvas, DIM, GOLD, PALE, PANEL, WHITE};
use egui::{Align, Align2, Rect, vec2};
use hitstop_sim::rules::{Counter, Stances};
use hitstop_sim::{CharacterView, State};

const ROW: egui::Vec2 = vec2(178.0, 27.0);

pub(crate) fn share(counter: &Counter, value: i32) -> f32 {
    (value as f32 - counter.min as f32) / (counter.max as f32 - counter.min as f32).max(1.0)
}

/// One line of the panel.
struct Entry {
    action: Action,
    name: String,
    /// The ticks until it can be used, and the whole wait.
    cooldown: (u16, u16),
    running: bool,
}

fn entries(moment: &Moment, player: &CharacterView) -> Vec<Entry> {
    let rules = moment.rules;
    let stance = match player.state {
        _ if !player.grounded => Stances::AIRBORNE,
        State::Crouch | State::CrouchGuard => Stances::CROUCHING,
        _ => Stances::STANDING,
    };
    let slots = Action::SLOTS.into_iter().zip(0..).filter_map(|(action, slot)| {
        let of =
            player.move_in_slot(rules, slot, stance).or_else(|| player.move_in_slot(rules, slot, Stances::STANDING))?;
        let cooldown = (player.cooldown_ticks(rules, of), rules[of].cooldown.map_or(0, |cooldown| cooldown.ticks));
        let running = player.attack.is_some_and(|attack| attack.slot == Some(slot));
        Some(Entry { action, name: rules[of].name.clone(), cooldown, running })
    });
    let dash = rules[player.kind].movement.dash.map(|dash| Entry {
        action: Action::Dash,
        name: "Dash".into(),
        cooldown: (player.dash_cooldown_ticks, dash.cooldown_ticks),
        running: player.state == State::Dash,
    });
    slots.chain(dash).collect()
}

/// Between two health bars it is a line of keys at the bottom, and elsewhere a column on the right.
pub(crate) fn draw(
    canvas: &Canvas,
    moment: &Moment,
    player: &CharacterView,
    hands: &Hands,
    in_line: bool,
    seat: usize,
) {
    let entries = entries(moment, player);
    if in_line {
        let y = canvas.screen.bottom() - 22.0 - 24.0 * (moment.players.len() - 1 - seat) as f32;
        let start = egui::pos2(canvas.screen.center().x - 310.0, y);
        entries
            .iter()
            .fold(start, |at, entry| canvas.hint(at, &hands.label(entry.action), &entry.name.replace('_', " ")));
        let is_left = moment.contestants().next().is_some_and(|first| first.id == player.id);
        let (side, x) = if is_left { (Align::Min, 40.0) } else { (Align::Max, canvas.screen.right() - 40.0) };
        let y = canvas.screen.bottom() - 30.0 - 42.0 * moment.rules.counters.len() as f32;
        return super::specials::draw(canvas, moment.rules, player, hands, egui::pos2(x, y), side);
    }
    let corner = canvas.screen.right_bottom() - vec2(18.0 + (ROW.x + 12.0) * seat as f32, 100.0);
    let mut rows =
        (0..).map(|row| Align2::RIGHT_BOTTOM.anchor_size(corner - vec2(0.0, (ROW.y + 3.0) * row as f32), ROW));
    for (entry, rect) in entries.iter().rev().zip(&mut rows) {
        draw_entry(canvas, moment, entry, hands, rect);
    }
    for ((counter, &value), rect) in moment.rules.counters.iter().zip(&player.counters).zip(rows) {
        let rect = rect.translate(vec2(0.0, -6.0));
        canvas.bar(rect.shrink2(vec2(2.0, 4.0)), &[(share(counter, value), BLUE)]);
        canvas.title(rect.left_center() + vec2(10.0, 0.0), Align2::LEFT_CENTER, &counter.name, 11.0, WHITE);
        canvas.title(rect.right_center() - vec2(10.0, 0.0), Align2::RIGHT_CENTER, &value.to_string(), 16.0, WHITE);
    }
    if let Some(attack) = player.attack.filter(|attack| attack.charging) {
        let rect = Rect::from_center_size(canvas.screen.center_bottom() - vec2(0.0, 116.0), vec2(220.0, 12.0));
        canvas.bar(rect, &[(attack.charge, if attack.charge < 1.0 { GOLD } else { WHITE })]);
    }
}

fn draw_entry(canvas: &Canvas, moment: &Moment, entry: &Entry, hands: &Hands, rect: Rect) {
    let (left, whole) = entry.cooldown;
    canvas.slab(rect, if entry.running { GOLD.gamma_multiply(0.85) } else { PANEL });
    if left > 0 && !entry.running {
        canvas.slab(rect.with_max_x(rect.right() - rect.width() * (f32::from(left) / f32::from(whole.max(left)))), DIM);
        let seconds = format!("{:.1}", moment.seconds(left.into()));
        canvas.title(rect.right_center() - vec2(8.0, 0.0), Align2::RIGHT_CENTER, &seconds, 10.0, GOLD);
    }
    canvas.key(rect.left_center() + vec2(28.0, -1.0), Align2::CENTER_CENTER, &hands.label(entry.action));
    let (room, colour) = if left > 0 { (88.0, PALE.gamma_multiply(0.7)) } else { (114.0, WHITE) };
    canvas.title_within(
        rect.left_center() + vec2(56.0, 0.0),
        Align2::LEFT_CENTER,
        &entry.name,
        vec2(room, 10.5),
        colour,
    );
}
