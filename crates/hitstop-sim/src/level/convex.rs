//! Lines through convex solids.

use super::Touch;
use crate::shape::{Aabb, flat};
use glam::Vec3;

/// A surface whose normal points up less than this is too steep to stand on.
pub(super) const LEAST_GROUND_NORMAL_Y: f32 = 0.6;
/// How deep a body can be in a solid and still count as on its surface. So seams do not catch it.
pub(super) const SKIN_M: f32 = 1e-3;

/// In a narrow crease, putting a body on one face can put it a little into the other. Up to this many skins deeper,
/// it is not trapped, but only touches the nearest face.
const SQUEEZE: f32 = 30.0;

/// One face of a convex solid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    /// Outward, of length 1.
    pub normal: Vec3,
    /// A point on it. Measuring from here keeps distances exact far from the origin.
    pub anchor: Vec3,
}

impl Plane {
    pub(crate) fn distance_m(self, point: Vec3) -> f32 {
        self.normal.dot(point - self.anchor)
    }

    /// Where the origin of `body` is when the body rests against this plane.
    pub(crate) fn holding(self, body: Aabb) -> Self {
        Self { anchor: self.anchor - Vec3::select(self.normal.cmplt(Vec3::ZERO), body.max, body.min), ..self }
    }

    /// Its height over or under `point`. It must not be upright.
    pub(crate) fn height_at(self, point: Vec3) -> f32 {
        self.anchor.y - flat(self.normal).dot(flat(point - self.anchor)) / self.normal.y
    }

    /// `point` moved onto the plane. Ground takes it straight up or down, so that nobody creeps downhill; but not from
    /// below the skin, where only the shortest way is sure to work a body out of a crease, not further in.
    fn snap(self, point: Vec3) -> Vec3 {
        let distance_m = self.distance_m(point);
        match self.normal.y == 1.0 || (self.normal.y >= LEAST_GROUND_NORMAL_Y && distance_m >= -SKIN_M) {
            true => point.with_y(self.height_at(point)),
            false => point - self.normal * distance_m,
        }
    }

    /// Where a line that ends behind the plane crosses it.
    pub(crate) fn touch(self, from: Vec3, to: Vec3) -> Touch {
        let (before, after) = (self.distance_m(from), self.distance_m(to));
        let share = if before > 0.0 { (before / (before - after)).min(1.0) } else { 0.0 };
        Touch { share, point: self.snap(from + (to - from) * share), normal: self.normal, one_way: false }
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
    pub(crate) fn keep_first(&mut self, other: Self) {
        // Where a floor and a wall, or a solid and a platform, are met at once, the floor and the solid count.
        let rank = |share: f32, at: &Touch| (share, -at.normal.y, at.one_way, at.normal.z, -at.normal.dot(at.point));
        let rank = |trace: &Self| match trace {
            Self::Clear => None,
            Self::Touch(touch) => Some(rank(touch.share, touch)),
            Self::Inside(out) => Some(rank(-1.0, out)),
        };
        if rank(&other).is_some_and(|other| rank(self).is_none_or(|own| other < own)) {
            *self = other;
        }
    }

    pub(crate) fn touch(self) -> Option<Touch> {
        match self {
            Self::Clear => None,
            Self::Touch(touch) | Self::Inside(touch) => Some(touch),
        }
    }
}

/// The space that one piece of the level denies to a body's feet.
pub(super) trait Convex {
    /// Whether `keep` holds for every face. Of faces that are met at once, the first counts.
    fn all_faces(&self, keep: impl FnMut(Plane) -> bool) -> bool;

    /// Whether it stops only what comes down on its top.
    fn is_one_way(&self) -> bool;

    /// Traces a point, which may sink `skin_m` deep without touching.
    #[inline]
    fn trace(&self, from: Vec3, to: Vec3, skin_m: f32) -> Trace {
        let none = Plane { normal: Vec3::Y, anchor: from };
        let (mut enter, mut leave, mut nearest) = ((-1.0, none), 1.0, (f32::NEG_INFINITY, none));
        let crosses = self.all_faces(|face| {
            let (before, after) = (face.distance_m(from) + skin_m, face.distance_m(to) + skin_m);
            match (before > 0.0, after > 0.0) {
                (true, true) => return false,
                (true, false) if before / (before - after) > enter.0 => enter = (before / (before - after), face),
                (false, true) if before / (before - after) < leave => leave = before / (before - after),
                _ => {}
            }
            if before > nearest.0 {
                nearest = (before, face);
            }
            enter.0 <= leave
        });
        let one_way = self.is_one_way();
        if !crosses || (one_way && (enter.0 < 0.0 || enter.1.normal.y < LEAST_GROUND_NORMAL_Y)) {
            Trace::Clear
        } else if enter.0 < 0.0 && nearest.0 > -SQUEEZE * skin_m {
            let gets_out = nearest.1.distance_m(to) + skin_m > 0.0;
            if gets_out { Trace::Clear } else { Trace::Touch(nearest.1.touch(from, from)) }
        } else if enter.0 < 0.0 {
            Trace::Inside(Touch { share: 0.0, point: nearest.1.snap(from), normal: nearest.1.normal, one_way })
        } else {
            Trace::Touch(Touch { one_way, ..enter.1.touch(from, to) })
        }
    }

    /// How far a point inside must go along `way` to be out; 0 for one that is out already.
    fn depth_m(&self, point: Vec3, way: Vec3) -> f32 {
        let mut out_m = f32::INFINITY;
        let inside = self.all_faces(|face| {
            if face.normal.dot(way) > 0.0 {
                out_m = out_m.min(-face.distance_m(point) / face.normal.dot(way));
            }
            face.distance_m(point) + SKIN_M <= 0.0
        });
        if inside && !self.is_one_way() { out_m } else { 0.0 }
    }
}

/// Whether `keep` holds for every face of a box, the top first.
#[inline]
pub(super) fn all_box_faces(Aabb { min, max }: Aabb, mut keep: impl FnMut(Plane) -> bool) -> bool {
    let mut pair = |normal: Vec3| keep(Plane { normal, anchor: max }) && keep(Plane { normal: -normal, anchor: min });
    pair(Vec3::Y) && pair(Vec3::X) && pair(Vec3::Z)
}
