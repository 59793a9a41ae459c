//! The overlay of monsters' brains: each one's state, and its ranges as rings on the ground.

use crate::moment::Moment;
use crate::picture::Eye;
use crate::ui::{BLUE, Canvas, GOLD, PALE, RED, WHITE};
use egui::{Align2, Color32, Stroke};
use glam::Vec3;
use hitstop_sim::rules::Plane;
use hitstop_sim::{CharacterView, Mood};
use std::f32::consts::TAU;

/// More rings than those of this many monsters cannot be told apart.
const MOST_RINGED: usize = 4;
const RANGED: Color32 = Color32::from_rgb(0xff, 0x8a, 0xe0);

fn describe(mood: Mood) -> (&'static str, Color32) {
    match mood {
        Mood::Idle => ("Idle", WHITE),
        Mood::Chase => ("Chase", GOLD),
        Mood::RangedAttack => ("Ranged attack", RANGED),
        Mood::Return => ("Return", BLUE),
        Mood::MeleeAttack => ("Melee attack", RED),
    }
}

/// The middle, radius and colour of each range that matters to a monster in its mood.
fn ranges(moment: &Moment, monster: &CharacterView, mood: Mood) -> Vec<(Vec3, f32, Color32)> {
    let Some(brain) = moment.rules[monster.kind].brain.as_ref().filter(|it| !it.attacks.is_empty()) else {
        return Vec::new();
    };
    let home = moment.rules.arena.monsters.get(monster.id.get() as usize - 1).map(|home| home.spawn.position);
    let attacks = brain.attacks.iter().map(|it| (monster.position, it.range_m, if it.ranged { RANGED } else { RED }));
    let other = match mood {
        Mood::Idle => Some((monster.position, brain.notice_m, PALE)),
        _ => home.zip(brain.leash_m).map(|(home, leash_m)| (home, leash_m, BLUE)),
    };
    attacks.chain(other).collect()
}

pub(crate) fn draw(canvas: &Canvas, moment: &Moment, eye: &Eye) {
    let living = moment.view.characters.iter().filter(|it| it.state.is_alive());
    let mut monsters: Vec<_> = living.filter_map(|it| Some((it, it.monster?.mood))).collect();
    monsters.sort_by(|a, b| a.0.position.distance(eye.focus).total_cmp(&b.0.position.distance(eye.focus)));
    for (rank, (monster, mood)) in monsters.into_iter().enumerate() {
        for (middle, radius_m, colour) in ranges(moment, monster, mood).into_iter().filter(|_| rank < MOST_RINGED) {
            draw_ring(canvas, eye, moment.rules.mode.plane, middle, radius_m, colour);
        }
        let head = monster.position + Vec3::Y * (moment.rules[monster.kind].height_m + 0.3);
        if let Some(at) = canvas.project(eye, head) {
            let (words, colour) = describe(mood);
            canvas.title(at - egui::vec2(0.0, 14.0), Align2::CENTER_BOTTOM, words, 10.0, colour);
        }
    }
}

/// On a line it stands upright, to be seen from the side.
fn draw_ring(canvas: &Canvas, eye: &Eye, plane: Plane, middle: Vec3, radius_m: f32, colour: Color32) {
    const SIDES: u8 = 96;
    let across = if plane == Plane::Line { Vec3::Y } else { Vec3::Z };
    let corner = |side: u8| {
        let (sin, cos) = (f32::from(side) * TAU / f32::from(SIDES)).sin_cos();
        canvas.project(eye, middle + (Vec3::X * cos + across * sin) * radius_m)
    };
    for (from, to) in (0..SIDES).filter_map(|side| corner(side).zip(corner(side + 1))) {
        canvas.painter.line_segment([from, to], Stroke::new(2.0, colour));
    }
}
