//! Convex solids, and lines through them.

use super::{Block, BlockKind, Touch, Toward};
use crate::shape::{Aabb, flat};
use glam::Vec3;

/// A surface whose normal points up less than this is too steep to stand on.
pub(super) const LEAST_GROUND_NORMAL_Y: f32 = 0.6;
/// How deep a body can be in a solid and still count as on its surface. So seams do not catch it.
pub(super) const SKIN_M: f32 = 1e-3;

/// One face of a convex solid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    /// Outward, of length 1.
    pub normal: Vec3,
    /// A point on it. Measuring from here keeps distances exact far from the origin.
    pub anchor: Vec3,
}

impl Plane {
    pub fn distance_m(self, point: Vec3) -> f32 {
        self.normal.dot(point - self.anchor)
    }

    /// `point` moved onto the plane: straight up or down for ground, so that nobody creeps downhill.
    fn snap(self, point: Vec3) -> Vec3 {
        if self.normal.y >= LEAST_GROUND_NORMAL_Y {
            point.with_y(self.anchor.y - flat(self.normal).dot(flat(point - self.anchor)) / self.normal.y)
        } else {
            point - self.normal * self.distance_m(point)
        }
    }
}

/// What a line finds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trace {
    Clear,
    Touch(Touch),
    /// It starts in a solid. This is the nearest way out of that one.
    Inside(Touch),
}

impl Trace {
    /// Becomes `other` if that is met first. No tie depends on the order of the pieces, or on which way X points.
    #[inline]
    pub fn keep_first(&mut self, other: Self) {
        // Where a floor and a wall, or a solid and a platform, are met at once, the floor and the solid count.
        let rank = |share: f32, at: &Touch| (share, -at.normal.y, at.one_way, at.normal.z, -at.point.y);
        let rank = |trace: &Self| match trace {
            Self::Clear => None,
            Self::Touch(touch) => Some(rank(touch.share, touch)),
            Self::Inside(out) => Some(rank(-1.0, out)),
        };
        if rank(&other).is_some_and(|other| rank(self).is_none_or(|own| other < own)) {
            *self = other;
        }
    }
}

/// What a piece of the level is, apart from its bounds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Brush {
    Box,
    Ramp(Plane),
    Platform,
}

impl Brush {
    pub fn new(block: &Block) -> Self {
        let size = block.bounds.max - block.bounds.min;
        let normal = match block.kind {
            BlockKind::Floor | BlockKind::Solid => return Self::Box,
            BlockKind::Platform => return Self::Platform,
            BlockKind::Ramp(Toward::PlusX) => Vec3::new(-size.y, size.x, 0.0),
            BlockKind::Ramp(Toward::MinusX) => Vec3::new(size.y, size.x, 0.0),
            BlockKind::Ramp(Toward::PlusZ) => Vec3::new(0.0, size.z, -size.y),
            BlockKind::Ramp(Toward::MinusZ) => Vec3::new(0.0, size.z, size.y),
        };
        Self::Ramp(Plane { normal: normal.normalize_or(Vec3::Y), anchor: block.bounds.centre() })
    }

    /// Whether `keep` holds for every face of the space that the origin of `body` cannot enter. The top comes first.
    #[inline]
    pub fn all_faces(&self, bounds: Aabb, body: Aabb, mut keep: impl FnMut(Plane) -> bool) -> bool {
        let Aabb { min, max } = bounds.minus(body);
        let slope_kept = match *self {
            // Feet stand on a slope itself, not on the corner of their box.
            Self::Ramp(slope) if slope.normal.y >= LEAST_GROUND_NORMAL_Y => keep(slope),
            Self::Ramp(slope) => {
                let corner = Vec3::select(slope.normal.cmplt(Vec3::ZERO), body.max, body.min);
                keep(Plane { anchor: slope.anchor - corner, ..slope })
            }
            Self::Box | Self::Platform => true,
        };
        let mut pair =
            |normal: Vec3| keep(Plane { normal, anchor: max }) && keep(Plane { normal: -normal, anchor: min });
        slope_kept && pair(Vec3::Y) && pair(Vec3::X) && pair(Vec3::Z)
    }

    /// Traces the origin of `body`, which may sink `skin_m` deep without touching.
    pub fn trace(&self, bounds: Aabb, body: Aabb, from: Vec3, to: Vec3, skin_m: f32) -> Trace {
        if let Self::Platform = self {
            return land_on_top(bounds.minus(body), from, to);
        }
        let top = Plane { normal: Vec3::Y, anchor: bounds.max };
        let (mut enter, mut leave, mut nearest) = ((-1.0, top), 1.0_f32, (f32::NEG_INFINITY, top));
        let crosses = self.all_faces(bounds, body, |face| {
            let (before, after) = (face.distance_m(from) + skin_m, face.distance_m(to) + skin_m);
            match (before > 0.0, after > 0.0) {
                (true, true) => return false,
                (true, false) if before / (before - after) > enter.0 => enter = (before / (before - after), face),
                (false, true) => leave = leave.min(before / (before - after)),
                _ => {}
            }
            if before > nearest.0 {
                nearest = (before, face);
            }
            enter.0 <= leave
        });
        if !crosses {
            Trace::Clear
        } else if enter.0 < 0.0 {
            Trace::Inside(Touch { share: 0.0, point: nearest.1.snap(from), normal: nearest.1.normal, one_way: false })
        } else {
            Trace::Touch(touch(enter.1, from, to))
        }
    }
}

/// Where a line that ends behind `face` crosses it.
fn touch(face: Plane, from: Vec3, to: Vec3) -> Touch {
    let (before, after) = (face.distance_m(from), face.distance_m(to));
    let share = if before > 0.0 { (before / (before - after)).min(1.0) } else { 0.0 };
    Touch { share, point: face.snap(from + (to - from) * share), normal: face.normal, one_way: false }
}

fn land_on_top(grown: Aabb, from: Vec3, to: Vec3) -> Trace {
    if from.y < grown.max.y - SKIN_M || to.y > grown.max.y || to.y >= from.y {
        return Trace::Clear;
    }
    let touch = touch(Plane { normal: Vec3::Y, anchor: grown.max }, from, to);
    if grown.contains(touch.point) { Trace::Touch(Touch { one_way: true, ..touch }) } else { Trace::Clear }
}
