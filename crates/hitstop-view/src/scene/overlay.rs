//! What the rules see: hurtboxes, hitboxes, and where an aimed move would go.

use super::shapes::Shapes;
use super::things::mark_ground;
use crate::colour::{paint, rgb};
use crate::picture::{Figure, Finish, Picture};
use glam::Vec3;
use hitstop_sim::{AimPreview, CharacterView, Rules, View};

pub(crate) const HITBOX: Vec3 = rgb(0xff2040);

pub(crate) fn hurtbox_tint(invulnerable: bool, armoured: bool) -> Vec3 {
    match (invulnerable, armoured) {
        (true, _) => rgb(0x6fc8ff),
        (_, true) => rgb(0xffc928),
        _ => rgb(0x4dff9a),
    }
}

pub(crate) fn draw_hurtboxes(picture: &mut Picture, shapes: &Shapes, rules: &Rules, character: &CharacterView) {
    let tint = hurtbox_tint(character.invulnerable, character.armoured);
    for (line, hurtbox) in character.hurtboxes(rules).zip(&rules[character.kind].body.hurtboxes) {
        shapes.capsule(picture, line, hurtbox.radius_m, tint, Finish::Glass { opacity: 0.5 });
    }
}

pub(crate) fn draw_hitboxes(picture: &mut Picture, shapes: &Shapes, view: &View) {
    for hitbox in &view.hitboxes {
        shapes.solid(picture, hitbox.solid, HITBOX, Finish::Glass { opacity: 0.95 });
    }
}

pub(crate) fn draw_aim(picture: &mut Picture, shapes: &Shapes, rules: &Rules, character: &CharacterView) {
    let tint = rgb(0xffd34d).lerp(rgb(0xff5a1f), character.attack.map_or(0.0, |attack| attack.charge));
    match character.aim_preview(rules) {
        Some(AimPreview::Volume(solid)) => shapes.solid(picture, solid, tint, Finish::Glass { opacity: 0.3 }),
        Some(AimPreview::Arc { from, velocity, gravity, seconds }) => {
            const DOTS: usize = 22;
            let at = |dot: usize| {
                let time = seconds * dot as f32 / DOTS as f32;
                from + velocity * time - Vec3::Y * gravity * time * time / 2.0
            };
            (1..=DOTS).for_each(|dot| picture.billboard(Figure::Disc, at(dot), 0.07, paint(tint, 0.9)));
            mark_ground(picture, rules, at(DOTS), 1.2, paint(tint, 0.9));
        }
        None => {}
    }
}
