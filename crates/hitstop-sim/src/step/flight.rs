//! How a projectile sets out.

use crate::rules::{Flight, Plane};
use crate::shape::{flat, raised, tilted};
use crate::{Aim, Rules};
use glam::{Vec2, Vec3};

/// The pitch that counts: none on a line.
pub(crate) fn pitch_rad(rules: &Rules, aim: Aim) -> f32 {
    if rules.mode.plane == Plane::Line { 0.0 } else { aim.pitch_rad() }
}

/// A projectile's first velocity, in its thrower's own space.
pub(crate) fn launch_velocity(
    rules: &Rules,
    flight: Flight,
    offset: Vec3,
    direction: Vec3,
    pitch_rad: f32,
    charge: f32,
) -> Vec3 {
    match flight {
        Flight::Straight { speed, aimed: true } => tilted(direction, pitch_rad) * speed,
        Flight::Straight { speed, aimed: false } | Flight::Mine { speed, .. } => direction * speed,
        Flight::Arc { reach_m, charged_reach_m, ticks, gravity } => {
            let reach_m = reach_m + (charged_reach_m - reach_m) * charge;
            let aimed_m = if pitch_rad < 0.0 { offset.z + offset.y / libm::tanf(-pitch_rad) } else { reach_m };
            let landing = flat(direction).normalize_or(Vec2::Y) * aimed_m.min(reach_m).max(0.0);
            let seconds = f32::from(ticks) * rules.mode.tick_s();
            (raised(landing, 0.0) - offset) / seconds + Vec3::Y * (0.5 * gravity * seconds)
        }
    }
}
