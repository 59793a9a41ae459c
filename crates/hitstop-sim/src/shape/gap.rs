//! How far a [`Solid`] is from a hurtbox.

use super::{Placement, Segment, Shape, Solid};
use glam::{Vec2, Vec3};

/// A line whose squared length is below this is a point.
const POINT_M2: f32 = 1e-12;
/// Halvings of a hurtbox's line in the search for its nearest point to a cone.
const CONE_HALVINGS: usize = 9;

/// How two shapes lie to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    /// Between the surfaces: at most 0 when they touch, and lower the deeper they overlap.
    pub distance_m: f32,
    /// Midway between the two shapes.
    pub point: Vec3,
}

impl Gap {
    fn between_spheres(a: Vec3, radius_a_m: f32, b: Vec3, radius_b_m: f32) -> Self {
        let apart_m = a.distance(b);
        // Where one swallows the other, the middle of their surfaces is not between their centres.
        let share = if apart_m > 0.0 { (0.5 + 0.5 * (radius_a_m - radius_b_m) / apart_m).clamp(0.0, 1.0) } else { 0.0 };
        Self { distance_m: apart_m - (radius_a_m + radius_b_m), point: a + (b - a) * share }
    }
}

impl Segment {
    /// The point at `share` of the way from `a` to `b`.
    pub fn at(self, share: f32) -> Vec3 {
        self.a + (self.b - self.a) * share
    }

    /// How far along it the point nearest to `point` is, from 0 to 1.
    fn share_nearest(self, point: Vec3) -> f32 {
        let along = self.b - self.a;
        let length_m2 = along.length_squared();
        if length_m2 > POINT_M2 { ((point - self.a).dot(along) / length_m2).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// The point of each line that is nearest to the other.
    fn nearest_points(self, other: Self) -> (Vec3, Vec3) {
        let (mine, theirs) = (self.b - self.a, other.b - other.a);
        // Cross products keep their precision for lines that are nearly parallel, where dot products cancel.
        let square = mine.cross(theirs);
        let area = square.length_squared();
        let share = if area > POINT_M2 * POINT_M2 { (other.a - self.a).cross(theirs).dot(square) / area } else { 0.5 };
        let there = other.at(other.share_nearest(self.at(share.clamp(0.0, 1.0))));
        (self.at(self.share_nearest(there)), there)
    }
}

impl Solid {
    /// How it lies to the capsule around `line`.
    pub fn gap(&self, line: Segment, radius_m: f32) -> Gap {
        let (own_radius_m, (here, there)) = match self.shape {
            Shape::Capsule { radius_m } => (radius_m, self.line().nearest_points(line)),
            Shape::Ray => (0.0, self.line().nearest_points(line)),
            Shape::Box { half_width_m, half_height_m } => {
                (0.0, nearest_to_box(self.at, Vec2::new(half_width_m, half_height_m), line))
            }
            Shape::Cone { spread } => (0.0, nearest_to_cone(self.at, spread, line)),
        };
        Gap::between_spheres(here, own_radius_m, there, radius_m)
    }

    /// For a shot: how far along its own line, from 0 to 1, it first touches the capsule around `line`. A shape with
    /// any girth counts as a ball of that radius.
    pub fn entry(&self, line: Segment, radius_m: f32) -> Option<f32> {
        let reach_m = radius_m + self.girth_m();
        let (start, way) = (self.at.a, self.at.b - self.at.a);
        if start.distance_squared(line.at(line.share_nearest(start))) <= reach_m * reach_m {
            return Some(0.0);
        }
        let ends = [line.a, line.b].map(|end| ball_entry(start - end, way, reach_m));
        let side = (line.b - line.a).try_normalize().and_then(|axis| {
            let across = |v: Vec3| v.reject_from_normalized(axis);
            ball_entry(across(start - line.a), across(way), reach_m).filter(|&share| {
                let point = start + way * share;
                (point - line.a).dot(axis) >= 0.0 && (point - line.b).dot(axis) <= 0.0
            })
        });
        ends.into_iter().chain([side]).flatten().reduce(f32::min)
    }

    fn line(&self) -> Segment {
        Segment { a: self.at.a, b: self.at.b }
    }
}

/// The share of `way` after which a point at `start` enters the ball around the origin.
fn ball_entry(start: Vec3, way: Vec3, radius_m: f32) -> Option<f32> {
    let length_m2 = way.length_squared();
    if length_m2 <= POINT_M2 {
        return None;
    }
    // Measured from the nearest point, so that a long shot is as exact as a short one.
    let nearest = -start.dot(way) / length_m2;
    let half_chord_m2 = radius_m * radius_m - (start + way * nearest).length_squared();
    if half_chord_m2 < 0.0 || nearest < 0.0 {
        return None;
    }
    let share = nearest - (half_chord_m2 / length_m2).sqrt();
    (0.0..=1.0).contains(&share).then_some(share)
}

/// Finds the point of a line that is nearest to a convex shape: where its distance stops falling and starts to rise.
struct Bracket<F> {
    line: Segment,
    /// Gives the shape's nearest point to any point.
    project: F,
    /// A share of the line before the nearest point, and the slope of the squared distance there.
    low: (f32, f32),
    /// The same after it.
    high: (f32, f32),
}

impl<F: Fn(Vec3) -> Vec3> Bracket<F> {
    fn new(line: Segment, project: F) -> Self {
        let mut bracket = Self { line, project, low: (0.0, 0.0), high: (1.0, 0.0) };
        (bracket.low.1, bracket.high.1) = (bracket.slope(0.0), bracket.slope(1.0));
        bracket
    }

    fn slope(&self, share: f32) -> f32 {
        let point = self.line.at(share);
        (point - (self.project)(point)).dot(self.line.b - self.line.a)
    }

    fn is_open(&self) -> bool {
        self.low.1 < 0.0 && self.high.1 > 0.0
    }

    fn split(&mut self, share: f32) {
        if self.is_open() && self.low.0 < share && share < self.high.0 {
            let slope = self.slope(share);
            *(if slope < 0.0 { &mut self.low } else { &mut self.high }) = (share, slope);
        }
    }

    /// The shape's point and the line's. Exact if the slope is linear between the two ends.
    fn close(&self) -> (Vec3, Vec3) {
        let ((low, falling), (high, rising)) = (self.low, self.high);
        let share = match self.is_open() {
            true => low + (high - low) * (falling / (falling - rising)),
            false if falling < 0.0 => high,
            false => low,
        };
        let point = self.line.at(share);
        ((self.project)(point), point)
    }
}

fn nearest_to_box(at: Placement, half_section: Vec2, line: Segment) -> (Vec3, Vec3) {
    let (forward, length_m) = axis(at);
    // Between two placements, `up` is neither square to the line nor of length 1.
    let square = |up: Vec3| Some(up.cross(forward)).filter(|side| side.length_squared() > 1e-6);
    let side = square(at.up).or_else(|| square(Vec3::Y)).unwrap_or_else(|| Vec3::Z.cross(forward)).normalize();
    let (up, centre, half) = (forward.cross(side), (at.a + at.b) * 0.5, half_section.extend(length_m * 0.5));
    let local = |point: Vec3| Vec3::from([side, up, forward].map(|axis| axis.dot(point - centre)));
    let line = Segment { a: local(line.a), b: local(line.b) };

    // The slope is linear except where the line crosses the plane of a face.
    let mut bracket = Bracket::new(line, |point: Vec3| point.clamp(-half, half));
    for index in 0..3 {
        let way = line.b[index] - line.a[index];
        if bracket.is_open() && way != 0.0 {
            let (middle, reach) = (-line.a[index] / way, half[index] / way.abs());
            bracket.split(middle - reach);
            bracket.split(middle + reach);
        }
    }
    let (here, there) = bracket.close();
    let world = |point: Vec3| centre + side * point.x + up * point.y + forward * point.z;
    (world(here), world(there))
}

fn nearest_to_cone(at: Placement, spread: f32, line: Segment) -> (Vec3, Vec3) {
    let (forward, length_m) = axis(at);
    let project = |point: Vec3| {
        let along = (point - at.a).dot(forward);
        let outward = point - at.a - forward * along;
        let out = outward.length();
        if (0.0..=length_m).contains(&along) && out <= along * spread {
            return point;
        }
        let depth = if along > length_m { along } else { (along + out * spread) / (1.0 + spread * spread) };
        let depth = depth.clamp(0.0, length_m);
        let kept = if out > depth * spread { depth * spread / out } else { 1.0 };
        at.a + forward * depth + outward * kept
    };
    let mut bracket = Bracket::new(line, project);
    for _ in 0..CONE_HALVINGS {
        bracket.split((bracket.low.0 + bracket.high.0) * 0.5);
    }
    bracket.close()
}

/// The direction and length of a placement's line.
pub(super) fn axis(at: Placement) -> (Vec3, f32) {
    let length_m2 = at.a.distance_squared(at.b);
    if length_m2 > POINT_M2 { ((at.b - at.a) / length_m2.sqrt(), length_m2.sqrt()) } else { (Vec3::Z, 0.0) }
}
