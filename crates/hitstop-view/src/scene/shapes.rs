//! The simulation's volumes as meshes.

use crate::colour::{linear, rgb};
use crate::mesh::{Mesh, Paint};
use crate::picture::{Finish, Picture};
use glam::{Affine3A, Mat3, Quat, Vec3};
use hitstop_sim::shape::{Placement, Segment, Shape, Solid};
use std::sync::Arc;

pub(crate) struct Shapes {
    capsule: Arc<Mesh>,
    cone: Arc<Mesh>,
    cube: Arc<Mesh>,
    /// A cross that is 2 m wide, for pickups.
    pub cross: Arc<Mesh>,
    /// A dark puck of radius 1 with a tinted lamp.
    pub mine: Arc<Mesh>,
}

impl Shapes {
    pub(crate) fn new() -> Self {
        let (mut cube, mut cross, mut mine) = <(Mesh, Mesh, Mesh)>::default();
        cube.cuboid(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE, Paint::TINT);
        let lamp = Paint { colour: Vec3::splat(0.5), glow: Vec3::splat(0.6), tinted: true };
        for half in [Vec3::new(1.0, 0.34, 0.33), Vec3::new(0.34, 1.0, 0.34)] {
            cross.cuboid(-half, half, lamp);
        }
        let ring = |radius: f32, y: f32| -> [Vec3; 8] {
            std::array::from_fn(|side| {
                Quat::from_rotation_y(side as f32 * std::f32::consts::FRAC_PI_4) * Vec3::new(radius, y, 0.0)
            })
        };
        let iron = Paint::plain(linear(rgb(0x3b3f52)));
        mine.prism(&ring(1.0, -0.2), &ring(0.75, 0.3), iron, iron);
        mine.prism(&ring(0.45, 0.3), &ring(0.3, 0.55), lamp, lamp);
        Self {
            capsule: Arc::new(Mesh::capsule(Paint::TINT)),
            cone: Arc::new(Mesh::cone(Paint::TINT)),
            cube: Arc::new(cube),
            cross: Arc::new(cross),
            mine: Arc::new(mine),
        }
    }

    /// `tint` is sRGB.
    pub(crate) fn capsule(&self, picture: &mut Picture, line: Segment, radius_m: f32, tint: Vec3, finish: Finish) {
        let turn = Quat::from_rotation_arc(Vec3::Y, (line.b - line.a).normalize_or(Vec3::Y));
        let ends =
            [line.a, line.b].map(|end| Affine3A::from_scale_rotation_translation(Vec3::splat(radius_m), turn, end));
        picture.add(&self.capsule, ends, linear(tint), finish);
    }

    /// `tint` is sRGB.
    pub(crate) fn solid(&self, picture: &mut Picture, solid: Solid, tint: Vec3, finish: Finish) {
        let Placement { a, b, up } = solid.at;
        let along = (b - a).normalize_or(Vec3::Y);
        let (mesh, half_up) = match solid.shape {
            Shape::Capsule { radius_m } => return self.capsule(picture, Segment { a, b }, radius_m, tint, finish),
            Shape::Ray => return self.capsule(picture, Segment { a, b }, 0.015, tint, finish),
            Shape::Box { half_height_m, .. } => (&self.cube, up * half_height_m),
            Shape::Cone { .. } => (&self.cone, along.any_orthonormal_vector() * solid.girth_m()),
        };
        let half_width_m =
            if let Shape::Box { half_width_m, .. } = solid.shape { half_width_m } else { solid.girth_m() };
        let axes = Mat3::from_cols(along.cross(half_up).normalize_or_zero() * half_width_m, b - a, half_up);
        picture.add(mesh, [Affine3A::from_mat3_translation(axes, a)], linear(tint), finish);
    }
}

/// A point in a volume, given how far along its line, from 0 to 1, and a vector no longer than 1.
pub(crate) fn point_in(solid: Solid, along: f32, offset: Vec3) -> Vec3 {
    let Placement { a, b, up } = solid.at;
    a.lerp(b, along)
        + match solid.shape {
            Shape::Cone { .. } => offset * solid.girth_m() * along,
            Shape::Box { half_width_m, half_height_m } => {
                up * offset.y * half_height_m + up.cross(b - a).normalize_or_zero() * offset.x * half_width_m
            }
            Shape::Capsule { .. } | Shape::Ray => offset * solid.girth_m(),
        }
}
