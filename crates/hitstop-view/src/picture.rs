//! One frame's drawing, as plain data. The scene fills it without a graphics context, and the renderer draws it.

use crate::mesh::Mesh;
use glam::camera::rh::{proj, view};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};
use std::sync::Arc;

/// Where the picture is seen from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Eye {
    pub position: Vec3,
    /// The point that it looks at. Shadows are sharpest around it.
    pub focus: Vec3,
    /// From the bottom of the picture to the top.
    pub field_of_view_rad: f32,
}

impl Default for Eye {
    fn default() -> Self {
        Self { position: Vec3::new(0.0, 4.0, 10.0), focus: Vec3::ZERO, field_of_view_rad: 1.0 }
    }
}

impl Eye {
    pub(crate) fn forward(&self) -> Vec3 {
        (self.focus - self.position).normalize_or(Vec3::NEG_Z)
    }

    /// The picture's right and up, in the world.
    pub(crate) fn axes(&self) -> (Vec3, Vec3) {
        let right = self.forward().cross(Vec3::Y).normalize_or(Vec3::X);
        (right, right.cross(self.forward()))
    }

    /// Whether any of a sphere could be in the picture, on a screen of up to 32:9.
    pub(crate) fn may_see(&self, centre: Vec3, radius_m: f32) -> bool {
        let (offset, forward) = (centre - self.position, self.forward());
        let (sin, cos) = ((self.field_of_view_rad / 2.0).tan() * 3.7).atan().sin_cos();
        offset.reject_from_normalized(forward).length() * cos - offset.dot(forward) * sin < radius_m
    }

    /// From the world to OpenGL's clip space.
    pub(crate) fn matrix(&self, aspect: f32) -> Mat4 {
        proj::opengl::perspective(self.field_of_view_rad, aspect, 0.2, 900.0)
            * view::look_to_mat4(self.position, self.forward(), self.axes().1)
    }

    /// Where a point in front of the eye appears: (0, 0) is the top left, and (1, 1) the bottom right.
    pub(crate) fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.matrix(aspect) * point.extend(1.0);
        (clip.w > 0.2).then(|| Vec2::new(0.5 + 0.5 * clip.x / clip.w, 0.5 - 0.5 * clip.y / clip.w))
    }
}

/// The sky and its light. Colours are linear.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sky {
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub sun: Vec3,
    /// A unit vector.
    pub toward_sun: Vec3,
}

/// How a mesh is shaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    /// Tiled, casting and taking shadows.
    Level { opacity: f32 },
    /// Far away, without shadows.
    Scenery,
    /// Banded light, a rim and an outline. The flash is a colour, and how much of it replaces the mesh's own.
    Figure { flash: Vec4 },
    /// See-through, in the tint's colour, and over everything else.
    Glass { opacity: f32 },
}

pub(crate) const SOLID_LEVEL: Finish = Finish::Level { opacity: 1.0 };

/// A mesh in a place.
pub(crate) struct Item {
    pub mesh: Arc<Mesh>,
    /// Where its joints start in [`Picture::matrices`].
    pub first_matrix: usize,
    /// Linear.
    pub tint: Vec3,
    pub finish: Finish,
}

/// What is drawn inside a sprite. The numbers are those of `sprite.frag`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Figure {
    Glow = 0,
    Puff = 1,
    Ring = 2,
    Star = 3,
    Shard = 4,
    Band = 5,
    Disc = 6,
    Flame = 7,
}

/// See-through quadrilaterals, drawn in order.
#[derive(Default)]
pub(crate) struct Sprites {
    /// Each sprite's corners, anticlockwise from its bottom left.
    pub corners: [Vec<[f32; 3]>; 4],
    /// sRGB, multiplied by alpha. With an alpha of 0 a sprite only adds light.
    pub colours: Vec<[f32; 4]>,
    pub figures: Vec<f32>,
}

impl Sprites {
    pub(crate) fn quad(&mut self, figure: Figure, corners: [Vec3; 4], colour: Vec4) {
        self.corners.iter_mut().zip(corners).for_each(|(list, corner)| list.push(corner.to_array()));
        self.colours.push(colour.to_array());
        self.figures.push(f32::from(figure as u8));
    }

    /// A sprite that reaches `across` and `along` each way from `centre`.
    pub(crate) fn centred(&mut self, figure: Figure, centre: Vec3, (across, along): (Vec3, Vec3), colour: Vec4) {
        let (left, right) = (centre - across, centre + across);
        self.quad(figure, [left - along, right - along, right + along, left + along], colour);
    }

    /// A sprite that lies just above the ground.
    pub(crate) fn flat(&mut self, figure: Figure, centre: Vec3, radius_m: f32, colour: Vec4) {
        self.centred(figure, centre + Vec3::Y * 0.03, (Vec3::X * radius_m, Vec3::Z * radius_m), colour);
    }
}

/// Everything in the world that one frame shows.
#[derive(Default)]
pub(crate) struct Picture {
    pub eye: Eye,
    pub sky: Sky,
    pub seconds: f32,
    pub items: Vec<Item>,
    pub matrices: Vec<Affine3A>,
    pub sprites: Sprites,
}

impl Picture {
    /// Empties it, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        self.items.clear();
        self.matrices.clear();
        self.sprites.corners.iter_mut().for_each(Vec::clear);
        self.sprites.colours.clear();
        self.sprites.figures.clear();
    }

    /// Adds a mesh, with a matrix for each of its joints.
    pub(crate) fn add(
        &mut self,
        mesh: &Arc<Mesh>,
        joints: impl IntoIterator<Item = Affine3A>,
        tint: Vec3,
        finish: Finish,
    ) {
        self.items.push(Item { mesh: mesh.clone(), first_matrix: self.matrices.len(), tint, finish });
        self.matrices.extend(joints);
    }

    /// Adds a sprite that faces the eye.
    pub(crate) fn billboard(&mut self, figure: Figure, centre: Vec3, radius_m: f32, colour: Vec4) {
        let (right, up) = self.eye.axes();
        self.sprites.centred(figure, centre, (right * radius_m, up * radius_m), colour);
    }

    /// Adds a sprite that runs from one point to another, turned toward the eye.
    pub(crate) fn beam(&mut self, figure: Figure, from: Vec3, to: Vec3, radius_m: f32, colour: Vec4) {
        let across = (to - from).cross(self.eye.position - from).normalize_or_zero() * radius_m;
        self.sprites.quad(figure, [from - across, from + across, to + across, to - across], colour);
    }
}
