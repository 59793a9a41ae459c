//! Level collision. Nothing else knows what the level is made of.
//!
//! Every solid is convex: a box cut by any number of planes. A body is a box too, so it is traced as a point against
//! solids grown by its size, and cannot tunnel at any speed.

mod brush;
mod slide;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use slide::Mover;

use crate::shape::Aabb;
use brush::{Brush, SKIN_M, Trace};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use tree::Tree;

/// The most solids in a row that a trapped body is moved through to free it.
const MAX_SOLIDS_LEFT: usize = 32;

/// One piece of a level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The box that it fills, or that holds it. It has some size along every axis.
    pub bounds: Aabb,
    /// What it is.
    pub kind: BlockKind,
}

/// What a [`Block`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockKind {
    /// The arena's floor: a solid box, whose top is the floor's height.
    Floor,
    /// A solid box.
    Solid,
    /// A solid wedge that rises from the bottom of its box to the top, toward one side.
    Ramp(Toward),
    /// A box whose top can be stood on, and which stops nothing from below or the side.
    Platform,
}

/// A level direction along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Toward {
    /// +X.
    PlusX,
    /// -X.
    MinusX,
    /// +Z.
    PlusZ,
    /// -Z.
    MinusZ,
}

/// What a body stands on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Footing {
    /// Nothing.
    #[default]
    Air,
    /// Something solid.
    Ground,
    /// A one-way platform.
    Platform,
}

/// Where a line first meets the level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// How far along the line, from 0 to 1.
    pub share: f32,
    /// The point on the surface.
    pub point: Vec3,
    /// The unit vector out of the surface.
    pub normal: Vec3,
    /// Whether the surface is a one-way platform.
    pub one_way: bool,
}

impl Touch {
    /// Whether the surface is level enough to stand on: about 53° at most.
    pub fn is_ground(&self) -> bool {
        self.normal.y >= brush::LEAST_GROUND_NORMAL_Y
    }
}

/// What bodies, projectiles and shots collide with.
#[derive(Clone, Debug)]
pub struct Level {
    blocks: Vec<Block>,
    brushes: Tree<Brush>,
}

impl Level {
    /// Builds a level, and the tree that finds its pieces.
    pub fn new(blocks: Vec<Block>) -> Self {
        let brushes = Tree::new(blocks.iter().map(|block| (block.bounds, Brush::new(block))).collect());
        Self { blocks, brushes }
    }

    /// What it was built from, for drawing.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Where the line first meets the level. One-way platforms stop it only from above. A line that starts inside a
    /// solid meets it at once, at the nearest way out.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Touch> {
        let mut first = Trace::Clear;
        self.brushes.each_in(Aabb::spanning(from, to).grown(SKIN_M), |bounds, brush| {
            first.keep_first(match brush.trace(bounds, Aabb::default(), from, to, 0.0) {
                Trace::Inside(out) if out.point.distance(from) <= 2.0 * SKIN_M => {
                    if out.normal.dot(to - from) < 0.0 {
                        Trace::Touch(out)
                    } else {
                        Trace::Clear
                    }
                }
                trace => trace,
            });
        });
        match first {
            Trace::Clear => None,
            Trace::Touch(touch) | Trace::Inside(touch) => Some(touch),
        }
    }

    /// The height of the first ground under `point`, if there is any within `depth_m`.
    pub fn ground_below(&self, point: Vec3, depth_m: f32) -> Option<f32> {
        self.ray(point, point - Vec3::Y * depth_m).filter(Touch::is_ground).map(|touch| touch.point.y)
    }

    /// Whether a body of this size, with its feet at `position`, is partly inside a solid.
    pub fn traps(&self, position: Vec3, radius_m: f32, height_m: f32) -> bool {
        matches!(self.trace(body_box(radius_m, height_m), position, position), Trace::Inside(_))
    }

    /// Where the origin of `body` is when it first meets the level on its way.
    fn trace(&self, body: Aabb, from: Vec3, to: Vec3) -> Trace {
        let mut first = Trace::Clear;
        self.brushes.each_in(Aabb::spanning(from, to).plus(body).grown(SKIN_M), |bounds, brush| {
            first.keep_first(brush.trace(bounds, body, from, to, SKIN_M));
        });
        first
    }

    /// What `body` stands on after a level move, if nothing but flat tops at its feet is near. Most moves end here.
    #[inline]
    fn open_floor(&self, body: Aabb, from: Vec3, to: Vec3) -> Option<Footing> {
        let (mut blocked, mut solid, mut platform) = (false, false, false);
        let feet = Aabb::point(to).plus(body).grown(-2.0 * SKIN_M);
        self.brushes.each_in(Aabb::spanning(from, to).plus(body), |bounds, brush| {
            let holds = bounds.max.y == to.y && bounds.overlaps(Aabb { min: feet.min.with_y(to.y), ..feet });
            match brush {
                Brush::Platform => platform |= holds,
                Brush::Box if bounds.max.y == to.y => solid |= holds,
                _ => blocked = true,
            }
        });
        (!blocked && (solid || platform)).then_some(if solid { Footing::Ground } else { Footing::Platform })
    }

    /// The nearest place along an axis where `body` is out of every solid.
    #[cold]
    fn way_out(&self, body: Aabb, from: Vec3) -> Vec3 {
        let along = |way: Vec3| {
            (0..MAX_SOLIDS_LEFT).try_fold(from, |at, _| match self.depth_m(body, at, way) {
                0.0 => Err(at),
                depth_m => Ok(at + way * depth_m),
            })
        };
        let ways = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
        let free = ways.into_iter().filter_map(|way| along(way).err());
        free.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from))).unwrap_or(from)
    }

    /// How far `body` must go along `way` to leave the solids that it is in.
    fn depth_m(&self, body: Aabb, at: Vec3, way: Vec3) -> f32 {
        let mut deepest_m = 0.0_f32;
        self.brushes.each_in(Aabb::point(at).plus(body), |bounds, brush| {
            let mut out_m = f32::INFINITY;
            let inside = brush.all_faces(bounds, body, |face| {
                if face.normal.dot(way) > 0.0 {
                    out_m = out_m.min(-face.distance_m(at) / face.normal.dot(way));
                }
                face.distance_m(at) + SKIN_M <= 0.0
            });
            if inside && !matches!(brush, Brush::Platform) {
                deepest_m = deepest_m.max(out_m);
            }
        });
        deepest_m
    }
}

fn body_box(radius_m: f32, height_m: f32) -> Aabb {
    Aabb { min: Vec3::new(-radius_m, 0.0, -radius_m), max: Vec3::new(radius_m, height_m, radius_m) }
}
