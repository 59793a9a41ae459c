//! Places and shapes.

use hitstop_sim::shape::{Shape, Solid};
use hitstop_sim::{Mat3, Vec3};

/// A point or a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopVec3 {
    /// To the left of one who faces +Z.
    pub x: f32,
    /// Up.
    pub y: f32,
    /// The way that models face.
    pub z: f32,
}

impl From<Vec3> for HitstopVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

/// One space within another: the columns of a 3 by 4 matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopAffine {
    /// Where its X axis points.
    pub x_axis: HitstopVec3,
    /// Where its Y axis points.
    pub y_axis: HitstopVec3,
    /// Where its Z axis points.
    pub z_axis: HitstopVec3,
    /// Where its origin is.
    pub origin: HitstopVec3,
}

impl HitstopAffine {
    pub(crate) fn new(axes: Mat3, origin: Vec3) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = axes;
        Self { x_axis: x_axis.into(), y_axis: y_axis.into(), z_axis: z_axis.into(), origin: origin.into() }
    }
}

/// What lies along a solid's line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopShape {
    /// All within the radius of the line. If the line is a point, this is a sphere.
    #[default]
    Capsule,
    /// A box as long as the line.
    Box,
    /// A cone with its tip at the near end.
    Cone,
    /// The line alone: an instant shot.
    Ray,
}

/// A shape in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopSolid {
    /// What.
    pub shape: HitstopShape,
    /// The near end of its line.
    pub a: HitstopVec3,
    /// The far end.
    pub b: HitstopVec3,
    /// Which way a box's height runs.
    pub up: HitstopVec3,
    /// The radius of a capsule, or of a cone's base.
    pub radius_m: f32,
    /// Half of a box's width.
    pub half_width_m: f32,
    /// Half of a box's height.
    pub half_height_m: f32,
}

impl From<Solid> for HitstopSolid {
    fn from(solid: Solid) -> Self {
        let line = Self { a: solid.at.a.into(), b: solid.at.b.into(), up: solid.at.up.into(), ..Self::default() };
        match solid.shape {
            Shape::Capsule { radius_m } => Self { shape: HitstopShape::Capsule, radius_m, ..line },
            Shape::Box { half_width_m, half_height_m } => {
                Self { shape: HitstopShape::Box, half_width_m, half_height_m, ..line }
            }
            Shape::Cone { .. } => Self { shape: HitstopShape::Cone, radius_m: solid.girth_m(), ..line },
            Shape::Ray => Self { shape: HitstopShape::Ray, ..line },
        }
    }
}

/// Where a character can be hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct HitstopHurtbox {
    /// One end of the capsule's line.
    pub a: HitstopVec3,
    /// The other.
    pub b: HitstopVec3,
    /// Its radius.
    pub radius_m: f32,
}
