//! Level collision. Nothing else knows what the level is made of.
//!
//! Every solid is convex: a box, a wedge or a triangle. A body is a box too, so it is traced as a point against
//! solids grown by its size, and cannot tunnel at any speed.

mod brush;
mod contacts;
mod convex;
mod detour;
mod mesh;
mod slide;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use detour::Detour;
pub(crate) use slide::Mover;

use crate::shape::Aabb;
use brush::Brush;
use convex::{Convex, SKIN_M, Trace};
use glam::Vec3;
use mesh::Mesh;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tree::Tree;

/// The most solids in a row that a trapped body is moved through to free it.
const MAX_SOLIDS_LEFT: usize = 64;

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

/// One piece of a level's mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Triangle {
    /// Anticlockwise from the front, as in glTF. A solid triangle collides from behind too.
    pub corners: [Vec3; 3],
    /// Whether it is part of a platform: it can be stood on if it faces up, and stops nothing else.
    pub one_way: bool,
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
    pub(crate) fn is_ground(&self) -> bool {
        self.normal.y >= convex::LEAST_GROUND_NORMAL_Y
    }
}

/// What bodies, projectiles and shots collide with.
#[derive(Clone, Debug, Default)]
pub struct Level {
    blocks: Vec<Block>,
    brushes: Tree<Brush>,
    mesh: Option<Arc<Mesh>>,
}

impl Level {
    /// Builds a level of blocks.
    pub fn new(blocks: Vec<Block>) -> Self {
        Self::default().with_blocks(blocks)
    }

    /// Builds a level of triangles. Its clones share them.
    #[doc(hidden)]
    pub fn of_triangles(triangles: Vec<Triangle>) -> Self {
        Self { mesh: Mesh::new(triangles).map(Arc::new), ..Self::default() }
    }

    /// A level of the same triangles, and these blocks.
    #[doc(hidden)]
    pub fn with_blocks(&self, blocks: Vec<Block>) -> Self {
        let brushes = Tree::new(blocks.iter().map(|block| (block.bounds, Brush::new(block))).collect());
        Self { blocks, brushes, mesh: self.mesh.clone() }
    }

    /// The box that holds it, unless it is empty.
    pub fn bounds(&self) -> Option<Aabb> {
        self.blocks.iter().map(|block| block.bounds).chain(self.mesh.iter().map(|mesh| mesh.bounds)).reduce(Aabb::union)
    }

    /// Its blocks, for drawing.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Its triangles, for drawing.
    pub fn triangles(&self) -> &[Triangle] {
        self.mesh.as_ref().map_or(&[], |mesh| &mesh.triangles)
    }

    /// Where the line first meets the level. One-way platforms stop it only from above. A line that starts inside a
    /// block meets it at once, at the nearest way out.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Touch> {
        let mut first = Trace::Clear;
        self.brushes.each_along(from, to, SKIN_M, |bounds, brush| first.keep_first(brush.ray(bounds, from, to)));
        if let Some(mesh) = &self.mesh {
            mesh.ray(from, to, &mut first);
        }
        first.touch()
    }

    /// The height of the first ground under `point`, if there is any within `depth_m`.
    pub fn ground_below(&self, point: Vec3, depth_m: f32) -> Option<f32> {
        self.ray(point, point - Vec3::Y * depth_m).filter(Touch::is_ground).map(|touch| touch.point.y)
    }

    /// Whether a body of this size, with its feet at `position`, is partly inside a solid.
    #[doc(hidden)]
    pub fn traps(&self, position: Vec3, radius_m: f32, height_m: f32) -> bool {
        self.trace(body_box(radius_m, height_m), position, position).touch().is_some()
    }

    /// Where a body of this size comes to stand when lowered from `position`, if that is within `depth_m`.
    #[doc(hidden)]
    pub fn stand(&self, position: Vec3, radius_m: f32, height_m: f32, depth_m: f32) -> Option<Vec3> {
        match self.trace(body_box(radius_m, height_m), position, position - Vec3::Y * depth_m) {
            Trace::Touch(touch) if touch.is_ground() => Some(touch.point),
            _ => None,
        }
    }

    /// Where the origin of `body` is when it first meets the level on its way.
    #[inline]
    fn trace(&self, body: Aabb, from: Vec3, to: Vec3) -> Trace {
        let (mut first, path) = (Trace::Clear, Aabb::spanning(from, to));
        self.brushes.each_in(path.plus(body), |bounds, brush| {
            first.keep_first(brush.grown(bounds, body).trace(from, to, SKIN_M));
        });
        if let Some(mesh) = &self.mesh {
            mesh.each_near(body, path, |facet| first.keep_first(facet.trace(from, to, SKIN_M)));
        }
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
        if let Some(mesh) = self.mesh.as_ref().filter(|_| solid || platform) {
            mesh.each_near(body, Aabb::spanning(from, to), |_| blocked = true);
        }
        (!blocked && (solid || platform)).then_some(if solid { Footing::Ground } else { Footing::Platform })
    }

    /// Where `body` stands after a level move over a mesh's open ground, and on what.
    fn open_terrain(&self, body: Aabb, from: Vec3, to: Vec3, step_m: f32) -> Option<(Vec3, Footing)> {
        let mesh = self.mesh.as_ref()?;
        let (height, one_way) = mesh.floor_ahead(body, from, to, step_m)?;
        let (to, mut blocked) = (to.with_y(height), false);
        let path = Aabb::spanning(from, to);
        self.brushes.each_in(path.plus(body), |bounds, brush| {
            blocked |= brush.grown(bounds, body).trace(from, to, SKIN_M).touch().is_some();
        });
        let above_feet = Aabb { min: path.min + Vec3::Y * SKIN_M, ..path };
        mesh.each_wall_near(body, above_feet, |wall| {
            blocked = blocked || wall.trace(from, to, SKIN_M).touch().is_some()
        });
        (!blocked).then_some((to, if one_way { Footing::Platform } else { Footing::Ground }))
    }

    /// The nearest place, along `out` or an axis, where `body` is out of every solid.
    #[cold]
    fn way_out(&self, body: Aabb, from: Vec3, out: Vec3) -> Vec3 {
        let along = |way: Vec3| {
            (0..MAX_SOLIDS_LEFT).try_fold(from, |at, _| match self.depth_m(body, at, way) {
                0.0 => Err(at),
                depth_m => Ok(at + way * depth_m),
            })
        };
        let ways = [Vec3::Y, out, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
        // Further down than this, it could come out beneath a mesh's floor.
        let lowest = from.y - body.max.y * 0.5;
        let free = ways.into_iter().filter_map(|way| along(way).err()).filter(|free| free.y >= lowest);
        free.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from))).unwrap_or(from)
    }

    /// How far `body` must go along `way` to leave the solids that it is in.
    fn depth_m(&self, body: Aabb, at: Vec3, way: Vec3) -> f32 {
        let mut deepest_m = 0.0_f32;
        self.brushes.each_in(Aabb::point(at).plus(body), |bounds, brush| {
            deepest_m = deepest_m.max(brush.grown(bounds, body).depth_m(at, way));
        });
        if let Some(mesh) = &self.mesh {
            mesh.each_near(body, Aabb::point(at), |facet| deepest_m = deepest_m.max(facet.depth_m(at, way)));
        }
        deepest_m
    }
}

fn body_box(radius_m: f32, height_m: f32) -> Aabb {
    Aabb { min: Vec3::new(-radius_m, 0.0, -radius_m), max: Vec3::new(radius_m, height_m, radius_m) }
}
