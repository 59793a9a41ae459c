//! The network overlay.

use crate::ui::{Canvas, GOLD, GREEN, PALE, RED};
use egui::{Align2, Rect, vec2};
use hitstop_net::ClientStats;

pub(crate) fn draw(canvas: &Canvas, stats: &ClientStats, frame_s: f32) {
    let ping_ms = stats.ping.as_secs_f32() * 1000.0;
    let grade = |value: f32, fair: f32| [GREEN, GOLD, RED][((value / fair) as usize).min(2)];
    let lines = [
        ("Ping", format!("{ping_ms:.0} ms"), grade(ping_ms, 90.0)),
        ("Loss", format!("{:.0}%", stats.loss * 100.0), grade(stats.loss, 0.04)),
        ("Input delay", format!("{} ticks", stats.input_delay_ticks), grade(stats.input_delay_ticks.into(), 4.0)),
        ("Rollback depth", format!("{} ticks", stats.rollback_ticks), grade(stats.rollback_ticks as f32, 8.0)),
        ("Rollbacks", stats.rollbacks.to_string(), PALE),
        ("Down", format!("{} B/s", stats.down_bytes_per_s), PALE),
        ("Up", format!("{} B/s", stats.up_bytes_per_s), PALE),
        ("Frame", format!("{:.1} ms", frame_s * 1000.0), PALE),
    ];
    let rect = Rect::from_min_size(
        canvas.screen.right_top() + vec2(-214.0, 104.0),
        vec2(196.0, 14.0 + 19.0 * lines.len() as f32),
    );
    canvas.panel(rect);
    for (line, (label, value, colour)) in lines.into_iter().enumerate() {
        let y = 16.0 + 19.0 * line as f32;
        canvas.text(rect.left_top() + vec2(10.0, y), Align2::LEFT_CENTER, label, 14.0, PALE);
        canvas.title(rect.right_top() + vec2(-10.0, y), Align2::RIGHT_CENTER, &value, 9.5, colour);
    }
}
