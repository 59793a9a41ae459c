//! How the surfaces that a flying body touches at once turn it aside.

use super::convex::{LEAST_GROUND_NORMAL_Y, SKIN_M};
use glam::Vec3;

/// Once a body has moved this far, it no longer touches what it touched before.
const REACH_M: f32 = 8.0 * SKIN_M;

/// The normals of the last surfaces touched, newest first. Zero stands for none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contacts([Vec3; 4]);

impl Contacts {
    /// Notes a surface, met after a move of this squared length.
    pub(crate) fn add(&mut self, normal: Vec3, moved_m2: f32) {
        if moved_m2 > REACH_M * REACH_M {
            *self = Self::default();
        }
        if !self.0.contains(&normal) {
            self.0.rotate_right(1);
            self.0[0] = normal;
        }
    }

    pub(crate) fn without_ground(self) -> Self {
        Self(self.0.map(|normal| if normal.y >= LEAST_GROUND_NORMAL_Y { Vec3::ZERO } else { normal }))
    }

    /// Whether they form a gully or a pit that a body can stand in, though each is too steep alone.
    pub(crate) fn hold_up(&self) -> bool {
        self.0[1] != Vec3::ZERO && -self.slide(Vec3::NEG_Y).y < 1.0 - LEAST_GROUND_NORMAL_Y * LEAST_GROUND_NORMAL_Y
    }

    /// What is left of `velocity` along one surface, else along the crease of two, else nothing.
    pub(crate) fn slide(&self, velocity: Vec3) -> Vec3 {
        let least = -1e-5 * velocity.abs().element_sum();
        let is_free = |way: &Vec3| self.0.iter().all(|normal| way.dot(*normal) >= least);
        let crease = |(a, b): (usize, usize)| {
            let line = self.0[a].cross(self.0[b]).normalize_or_zero();
            line * line.dot(velocity)
        };
        self.0.iter().map(|&normal| deflect(velocity, normal)).find(is_free).unwrap_or_else(|| {
            let creases = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter().map(crease).filter(is_free);
            creases.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
        })
    }
}

/// A velocity without its part into a surface. Pushing against a steep slope never lifts a body, or holds it up.
fn deflect(velocity: Vec3, normal: Vec3) -> Vec3 {
    let into = velocity.dot(normal);
    if into >= 0.0 {
        return velocity;
    }
    if normal.y <= 0.0 || normal.y >= LEAST_GROUND_NORMAL_Y {
        return velocity - normal * into;
    }
    let outward = normal.with_y(0.0);
    let pushing = (velocity.dot(outward) + velocity.y.max(0.0) * normal.y).min(0.0);
    let velocity = velocity - outward * (pushing / outward.length_squared());
    velocity - normal * velocity.dot(normal).min(0.0)
}
