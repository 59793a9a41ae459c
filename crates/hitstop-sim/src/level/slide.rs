//! Moving a body through the level.

use super::brush::{SKIN_M, Trace};
use super::{Footing, Level, Touch, body_box};
use crate::shape::{Aabb, flat, raised};
use glam::{Vec2, Vec3};

/// The most surfaces met in one move. What is left of the move after them is dropped.
const MAX_TOUCHES: usize = 16;
/// The rise per metre of the steepest ground.
const STEEPEST: f32 = 4.0 / 3.0;

/// A body on the move: an upright box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mover {
    /// Its feet.
    pub position: Vec3,
    pub velocity: Vec3,
    /// A body that stands still is not looked at, so whoever puts it somewhere else sets this to `Air`.
    pub footing: Footing,
    pub radius_m: f32,
    pub height_m: f32,
    /// The highest ledge that it walks onto.
    pub step_m: f32,
}

impl Mover {
    /// Moves by its velocity, which loses its part into whatever is in the way.
    #[inline]
    pub fn advance(&mut self, level: &Level, seconds: f32) {
        if self.footing == Footing::Air || self.velocity.y > 0.0 {
            self.fly(level, seconds);
        } else {
            self.velocity.y = 0.0;
            self.walk(level, flat(self.velocity) * seconds);
        }
    }

    /// Moves by a level distance, and keeps its velocity.
    pub fn shove(&mut self, level: &Level, by: Vec2) {
        let mut shoved = Self { velocity: raised(by, 0.0), ..*self };
        shoved.advance(level, 1.0);
        self.position = shoved.position;
        if self.velocity.y == 0.0 || shoved.footing == Footing::Air {
            self.footing = shoved.footing;
        }
    }

    fn body(&self) -> Aabb {
        body_box(self.radius_m, self.height_m)
    }

    /// Goes as far along `motion` as it can, after getting out of any solid.
    fn go(&mut self, level: &Level, motion: Vec3) -> Option<Touch> {
        let mut trace = level.trace(self.body(), self.position, self.position + motion);
        if let Trace::Inside(_) = trace {
            self.position = level.way_out(self.body(), self.position);
            trace = level.trace(self.body(), self.position, self.position + motion);
        }
        match trace {
            Trace::Clear => {
                self.position += motion;
                None
            }
            Trace::Touch(touch) | Trace::Inside(touch) => {
                self.position = touch.point;
                Some(touch)
            }
        }
    }

    fn fly(&mut self, level: &Level, mut seconds: f32) {
        self.footing = Footing::Air;
        // Differs from the velocity only while a rising body is carried up a slope.
        let mut heading = self.velocity;
        let mut last: Option<Vec3> = None;
        for _ in 0..MAX_TOUCHES {
            let Some(touch) = self.go(level, heading * seconds) else { break };
            seconds *= 1.0 - touch.share;
            if touch.is_ground() && self.velocity.y <= 0.0 {
                return self.land(level, footing_on(&touch), seconds);
            }
            let wanted = heading;
            if touch.is_ground() {
                heading.y = heading.y.max(rise(touch.normal, flat(heading)));
            } else {
                (heading, self.velocity) = (deflect(heading, touch.normal), deflect(self.velocity, touch.normal));
            }
            if let Some(other) = last.filter(|other| heading.dot(*other) < 0.0 && other.dot(touch.normal) < 0.9999) {
                let crease = other.cross(touch.normal).normalize_or_zero();
                if self.velocity.y <= 0.0 && is_gully(other, touch.normal) {
                    return self.land(level, Footing::Ground, 0.0);
                }
                (heading, self.velocity) = (crease * crease.dot(wanted), crease * crease.dot(self.velocity));
            }
            last = Some(touch.normal);
        }
        // A fall too short to get through the skin must still find the ground.
        if (-2.0 * SKIN_M..=0.0).contains(&(self.velocity.y * seconds))
            && self.velocity.y <= 0.0
            && let Some(ground) = self.probe(level, 2.0 * SKIN_M).filter(Touch::is_ground)
        {
            self.position = ground.point;
            self.land(level, footing_on(&ground), 0.0);
        }
    }

    fn land(&mut self, level: &Level, footing: Footing, seconds_left: f32) {
        (self.footing, self.velocity.y) = (footing, 0.0);
        self.walk(level, flat(self.velocity) * seconds_left);
    }

    #[inline]
    fn walk(&mut self, level: &Level, way: Vec2) {
        if way == Vec2::ZERO {
            return;
        }
        let to = self.position + raised(way, 0.0);
        match level.open_floor(self.body(), self.position, to) {
            Some(footing) => (self.position, self.footing) = (to, footing),
            None => {
                self.clamber(level, way);
                self.settle(level, way.length());
            }
        }
    }

    /// Covers a level distance up slopes, over ledges and along walls. It may end above the ground.
    fn clamber(&mut self, level: &Level, way: Vec2) {
        let (mut left, mut ground, mut last_wall) = (way, Vec3::Y, Vec2::ZERO);
        for _ in 0..MAX_TOUCHES {
            let Some(touch) = self.go(level, raised(left, rise(ground, left))) else { return };
            left *= 1.0 - touch.share;
            if touch.is_ground() {
                ground = touch.normal;
            } else if let Some(top) = self.ledge(level, touch.normal) {
                let gained_m = flat(top.point - self.position).length();
                left = left.clamp_length_max((left.length() - gained_m).max(0.0));
                (self.position, ground) = (top.point, top.normal);
            } else {
                // A ceiling stops a walker only on a slope, where it bars the way uphill.
                let barring = flat(touch.normal) + flat(ground) * (-touch.normal.y / ground.y).max(0.0);
                let wall = barring.normalize_or_zero();
                let along = |v: Vec2| v - wall * v.dot(wall).min(0.0);
                (left, self.velocity) = (along(left), raised(along(flat(self.velocity)), 0.0));
                let cornered = left.dot(last_wall) < 0.0 && wall.dot(last_wall) < 0.9999;
                if cornered || left.dot(way) < 0.0 {
                    self.velocity = Vec3::ZERO;
                    return;
                }
                last_wall = wall;
            }
        }
    }

    /// The top of the wall that it has met, if that is low enough to step onto.
    fn ledge(&self, level: &Level, wall: Vec3) -> Option<Touch> {
        let inward = -flat(wall).try_normalize()?;
        // On a slope, the body's box meets the landing a radius before its feet do.
        let under = self.probe(level, self.step_m).filter(Touch::is_ground);
        let reach_m = self.step_m + 2.0 * SKIN_M + under.map_or(0.0, |ground| self.radius_m * slope(ground.normal));
        let mut climber = *self;
        climber.go(level, Vec3::Y * reach_m);
        let lean_m = reach_m * wall.y.max(0.0) / flat(wall).length();
        if climber.go(level, raised(inward * (3.0 * SKIN_M + lean_m), 0.0)).is_some() {
            return None;
        }
        climber.probe(level, reach_m).filter(|top| top.is_ground() && top.point.y > self.position.y)
    }

    /// Follows the ground down after a walk, or leaves it.
    fn settle(&mut self, level: &Level, walked_m: f32) {
        let drop_m = self.step_m + 2.0 * SKIN_M + walked_m * STEEPEST;
        let is_near =
            |ground: &Touch| self.position.y - ground.point.y <= drop_m + self.radius_m * slope(ground.normal);
        match self.probe(level, drop_m + self.radius_m * STEEPEST).filter(Touch::is_ground).filter(is_near) {
            Some(ground) => (self.position, self.footing) = (ground.point, footing_on(&ground)),
            None => self.footing = Footing::Air,
        }
    }

    /// What is under it.
    fn probe(&self, level: &Level, depth_m: f32) -> Option<Touch> {
        let mut probe = *self;
        probe.go(level, Vec3::NEG_Y * depth_m)
    }
}

fn footing_on(ground: &Touch) -> Footing {
    if ground.one_way { Footing::Platform } else { Footing::Ground }
}

/// How far the ground rises over a level distance.
fn rise(ground: Vec3, way: Vec2) -> f32 {
    -flat(ground).dot(way) / ground.y
}

/// The ground's rise per metre, straight uphill.
fn slope(ground: Vec3) -> f32 {
    flat(ground).length() / ground.y
}

/// Whether two faces, each too steep to stand on, hold a body up between them along a line that is not.
fn is_gully(a: Vec3, b: Vec3) -> bool {
    let crease = a.cross(b).normalize_or_zero();
    let cos = a.dot(b);
    a.y > b.y * cos && b.y > a.y * cos && crease.y.abs() <= flat(crease).length() * STEEPEST
}

/// A velocity without its part into a surface. Pushing against a steep slope never lifts a body, or holds it up.
fn deflect(velocity: Vec3, normal: Vec3) -> Vec3 {
    let into = velocity.dot(normal);
    if into >= 0.0 {
        return velocity;
    }
    if normal.y <= 0.0 {
        return velocity - normal * into;
    }
    let outward = normal.with_y(0.0);
    let pushing = (velocity.dot(outward) + velocity.y.max(0.0) * normal.y).min(0.0);
    let velocity = velocity - outward * (pushing / outward.length_squared());
    velocity - normal * velocity.dot(normal).min(0.0)
}
