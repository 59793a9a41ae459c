//! Blocks as convex solids.

use super::convex::{Convex, LEAST_GROUND_NORMAL_Y, Plane, SKIN_M, Trace, all_box_faces};
use super::{Block, BlockKind, Touch, Toward};
use crate::shape::Aabb;
use glam::Vec3;

/// What a block is, apart from its bounds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Brush {
    Box,
    Ramp(Plane),
    Platform,
}

impl Brush {
    pub(crate) fn new(block: &Block) -> Self {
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

    pub(crate) fn grown(&self, bounds: Aabb, body: Aabb) -> GrownBrush {
        let brush = match *self {
            // Feet stand on a slope itself, not on the corner of their box. Only one too steep for that is grown.
            Self::Ramp(slope) if slope.normal.y < LEAST_GROUND_NORMAL_Y => Self::Ramp(slope.holding(body)),
            brush => brush,
        };
        GrownBrush { brush, bounds: bounds.minus(body) }
    }

    /// Traces a line of no width, which slips through no seam. It may start on the surface.
    pub(crate) fn ray(&self, bounds: Aabb, from: Vec3, to: Vec3) -> Trace {
        if let Self::Platform = self {
            let top = Plane { normal: Vec3::Y, anchor: bounds.max };
            let comes_down = from.y >= bounds.max.y - SKIN_M && to.y <= bounds.max.y && to.y < from.y;
            let touch = comes_down.then(|| top.touch(from, to)).filter(|touch| bounds.contains(touch.point));
            return touch.map_or(Trace::Clear, |touch| Trace::Touch(Touch { one_way: true, ..touch }));
        }
        match (GrownBrush { brush: *self, bounds }).trace(from, to, 0.0) {
            Trace::Inside(out) if out.point.distance(from) <= 2.0 * SKIN_M => match out.normal.dot(to - from) < 0.0 {
                true => Trace::Touch(out),
                false => Trace::Clear,
            },
            trace => trace,
        }
    }
}

/// A block, grown by a body's size.
pub(super) struct GrownBrush {
    brush: Brush,
    bounds: Aabb,
}

impl Convex for GrownBrush {
    #[inline]
    fn all_faces(&self, mut keep: impl FnMut(Plane) -> bool) -> bool {
        !matches!(self.brush, Brush::Ramp(slope) if !keep(slope)) && all_box_faces(self.bounds, keep)
    }

    fn is_one_way(&self) -> bool {
        matches!(self.brush, Brush::Platform)
    }
}
