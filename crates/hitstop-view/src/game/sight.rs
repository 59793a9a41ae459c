//! The aim that sends a shot to what is under the crosshair. The camera and the muzzle are in different places.

use crate::picture::Eye;
use glam::{Vec2, Vec3};
use hitstop_sim::rules::{Effect, Stances};
use hitstop_sim::shape::{Placement, Shape, Solid};
use hitstop_sim::{Aim, CharacterView, Rules, SLOTS, View};

const RANGE_M: f32 = 300.0;
/// What is nearer to the player than this is not aimed at, or the body would swing about beside every wall.
const NEAREST_M: f32 = 1.2;

/// `None` if the player has nothing to shoot with.
pub(crate) fn aim(eye: &Eye, rules: &Rules, view: &View, me: &CharacterView) -> Option<Aim> {
    let muzzle = muzzle(rules, me)?;
    let offset = under_crosshair(eye, rules, view, me) - me.position;
    let away_m = Vec2::new(offset.x, offset.z).length();
    let ahead_m = (away_m * away_m - muzzle.x * muzzle.x).max(0.0).sqrt();
    let yaw_rad = offset.x.atan2(offset.z) - muzzle.x.atan2(ahead_m);
    Some(Aim::new(yaw_rad, (offset.y - muzzle.y).atan2((ahead_m - muzzle.z).max(0.1))))
}

/// Where the character's first shot or projectile starts, in its own space.
fn muzzle(rules: &Rules, me: &CharacterView) -> Option<Vec3> {
    let stance = match me.state {
        _ if !me.grounded => Stances::AIRBORNE,
        hitstop_sim::State::Crouch => Stances::CROUCHING,
        _ => Stances::STANDING,
    };
    let running = me.attack.map(|attack| attack.of);
    let moves = running.into_iter().chain((0..SLOTS).filter_map(|slot| me.move_in_slot(rules, slot, stance)));
    moves.flat_map(|of| &rules[of].stages).flat_map(|stage| &stage.timeline).find_map(|(_, effect)| match *effect {
        Effect::Hitbox(def) if rules[def].aimed => Some(rules[def].path[0].a),
        Effect::Projectile { offset, .. } => Some(offset),
        _ => None,
    })
}

fn under_crosshair(eye: &Eye, rules: &Rules, view: &View, me: &CharacterView) -> Vec3 {
    let forward = eye.forward();
    let from = eye.position + forward * ((me.position + Vec3::Y * 1.5 - eye.position).dot(forward) + NEAREST_M);
    let to = from + forward * RANGE_M;
    let line = Solid { shape: Shape::Ray, at: Placement { a: from, b: to, up: Vec3::Y } };
    let is_near_line = |other: &&CharacterView| {
        let bounds = rules[other.kind].body.bounds;
        (other.position + bounds.centre() - from).cross(forward).length() < (bounds.max - bounds.min).length()
    };
    let others =
        view.characters.iter().filter(|other| other.id != me.id && other.state.is_alive()).filter(is_near_line);
    let hurtboxes = others.flat_map(|other| other.hurtboxes(rules).zip(&rules[other.kind].body.hurtboxes));
    // A little way in, so that a shot from the side still enters it.
    let bodies = hurtboxes.filter_map(|(at, hurtbox)| Some(line.entry(at, hurtbox.radius_m)? + 0.02 / RANGE_M));
    let wall = rules.arena.level.ray(from, to).map_or(1.0, |touch| touch.share);
    from.lerp(to, bodies.fold(wall, f32::min))
}
