//! Moving a body through the level.

use super::contacts::Contacts;
use super::convex::{LEAST_GROUND_NORMAL_Y, SKIN_M, Trace};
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
    #[inline(always)]
    pub(crate) fn advance(&mut self, level: &Level, seconds: f32) {
        let is_airborne = self.footing == Footing::Air || self.velocity.y > 0.0;
        let seconds = if is_airborne { self.fly(level, seconds) } else { seconds };
        if self.footing != Footing::Air {
            self.velocity.y = 0.0;
            self.walk(level, flat(self.velocity) * seconds);
        }
    }

    /// Moves by a level distance, and keeps its velocity.
    pub(crate) fn shove(&mut self, level: &Level, by: Vec2) {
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
        if let Trace::Inside(out) = trace {
            self.position = level.way_out(self.body(), self.position, out.normal);
            trace = level.trace(self.body(), self.position, self.position + motion);
        }
        self.position = trace.touch().map_or(self.position + motion, |touch| touch.point);
        trace.touch()
    }

    /// Flies until it lands, and gives the time that is left to walk.
    fn fly(&mut self, level: &Level, mut seconds: f32) -> f32 {
        self.footing = Footing::Air;
        // Differs from the velocity only while a rising body is carried up a slope.
        let mut heading = self.velocity;
        let mut contacts = Contacts::default();
        for _ in 0..MAX_TOUCHES {
            let from = self.position;
            let Some(touch) = self.go(level, heading * seconds) else { break };
            seconds *= 1.0 - touch.share;
            if touch.is_ground() && self.velocity.y <= 0.0 {
                self.footing = footing_on(&touch);
                return seconds;
            }
            contacts.add(touch.normal, from.distance_squared(touch.point));
            if self.velocity.y <= 0.0 && contacts.hold_up() {
                self.footing = Footing::Ground;
                return seconds;
            }
            if touch.is_ground() {
                heading.y = heading.y.max(rise(touch.normal, flat(heading)));
            } else {
                self.velocity = contacts.without_ground().slide(self.velocity);
            }
            heading = contacts.slide(heading);
        }
        // A fall too short to get through the skin must still find the ground.
        if (-2.0 * SKIN_M..=0.0).contains(&(self.velocity.y * seconds))
            && self.velocity.y <= 0.0
            && let Some(ground) = self.probe(level, 2.0 * SKIN_M).filter(Touch::is_ground)
        {
            (self.position, self.footing) = (ground.point, footing_on(&ground));
        }
        0.0
    }

    #[inline(always)]
    fn walk(&mut self, level: &Level, way: Vec2) {
        if way == Vec2::ZERO {
            return;
        }
        let to = self.position + raised(way, 0.0);
        match level.open_floor(self.body(), self.position, to) {
            Some(footing) => (self.position, self.footing) = (to, footing),
            None => self.walk_rough(level, way),
        }
    }

    fn walk_rough(&mut self, level: &Level, way: Vec2) {
        match level.open_terrain(self.body(), self.position, self.position + raised(way, 0.0), self.step_m) {
            Some(end) => (self.position, self.footing) = end,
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
            } else if let Some(under) = self.slope_under(level, &touch).filter(|&under| under != ground) {
                ground = under;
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

    /// The ground under a ceiling that it has met. It may get further by following that down.
    fn slope_under(&self, level: &Level, ceiling: &Touch) -> Option<Vec3> {
        let under = if ceiling.normal.y < 0.0 { self.probe(level, 2.0 * SKIN_M) } else { None };
        under.filter(Touch::is_ground).map(|ground| ground.normal)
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
        match self.probe(level, drop_m + self.radius_m * STEEPEST).filter(is_near) {
            Some(ground) if ground.is_ground() => (self.position, self.footing) = (ground.point, footing_on(&ground)),
            Some(_) => self.slip(level, drop_m),
            None => self.footing = Footing::Air,
        }
    }

    /// Over something steep, stays grounded only if a short slide ends on ground or in a gully.
    #[cold]
    fn slip(&mut self, level: &Level, drop_m: f32) {
        let mut slider = Self { velocity: Vec3::NEG_Y * drop_m, ..*self };
        slider.fly(level, 1.0);
        self.footing = slider.footing;
        if slider.footing != Footing::Air {
            self.position = slider.position;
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

/// How far the ground rises from the middle of a box to its corner, per metre of the box's radius.
fn slope(ground: Vec3) -> f32 {
    if ground.y >= LEAST_GROUND_NORMAL_Y { (ground.x.abs() + ground.z.abs()) / ground.y } else { 0.0 }
}
