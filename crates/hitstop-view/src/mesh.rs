//! Triangle meshes, and the few that are made from numbers.

use glam::{Vec2, Vec3, Vec4};
use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub paint: Paint,
    /// Counted from the item's first matrix.
    pub joints: [u32; 4],
    pub weights: Vec4,
}

impl Vertex {
    /// A vertex that follows one joint.
    pub(crate) fn rigid(position: Vec3, normal: Vec3, paint: Paint, joint: u32) -> Self {
        Self { position, normal, uv: Vec2::ZERO, paint, joints: [joint; 4], weights: Vec4::X }
    }
}

/// A surface's colour. All of it is linear.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paint {
    pub colour: Vec3,
    /// Light of its own.
    pub glow: Vec3,
    /// Whether both are multiplied by the item's tint.
    pub tinted: bool,
}

impl Paint {
    pub(crate) const TINT: Self = Self { colour: Vec3::ONE, glow: Vec3::ZERO, tinted: true };

    pub(crate) fn plain(colour: Vec3) -> Self {
        Self { colour, ..Self::default() }
    }

    pub(crate) fn glowing(glow: Vec3) -> Self {
        Self { glow, ..Self::default() }
    }
}

/// sRGB pixels, from the top row down.
pub(crate) struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

/// An image, and how a mesh samples it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Texture {
    /// An index into [`Mesh::images`].
    pub image: usize,
    /// Texels that are less opaque than this are holes.
    pub cutoff: f32,
}

/// A run of a mesh's indices that is drawn with one texture.
pub(crate) struct Part {
    pub indices: Range<u32>,
    pub texture: Option<Texture>,
}

#[derive(Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub parts: Vec<Part>,
    pub images: Vec<Image>,
}

impl Mesh {
    /// Adds triangles, whose indices count from the first of `vertices`.
    pub(crate) fn extend(
        &mut self,
        vertices: impl IntoIterator<Item = Vertex>,
        indices: impl IntoIterator<Item = u32>,
        texture: Option<Texture>,
    ) {
        let (first, start) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.vertices.extend(vertices);
        self.indices.extend(indices.into_iter().map(|index| first + index));
        let end = self.indices.len() as u32;
        match self.parts.last_mut() {
            Some(part) if part.texture == texture => part.indices.end = end,
            _ => self.parts.push(Part { indices: start..end, texture }),
        }
    }

    /// Adds a flat, convex polygon that faces away from `inside`.
    pub(crate) fn face(&mut self, corners: &[Vec3], inside: Vec3, paint: Paint) {
        let fan = || 1..corners.len() as u32 - 1;
        let edge = |index: u32| corners[index as usize] - corners[0];
        let Some(normal) = fan().map(|at| edge(at).cross(edge(at + 1))).sum::<Vec3>().try_normalize() else { return };
        let outward = normal.dot(corners[0] - inside) >= 0.0;
        let normal = if outward { normal } else { -normal };
        let indices = fan().flat_map(|at| if outward { [0, at, at + 1] } else { [0, at + 1, at] });
        self.extend(corners.iter().map(|&corner| Vertex::rigid(corner, normal, paint, 0)), indices, None);
    }

    /// Adds the convex solid between two rings of as many corners.
    pub(crate) fn prism(&mut self, bottom: &[Vec3], top: &[Vec3], sides: Paint, lid: Paint) {
        let inside = bottom.iter().chain(top).sum::<Vec3>() / (2 * top.len()) as f32;
        for (at, next) in (0..top.len()).map(|at| (at, (at + 1) % top.len())) {
            self.face(&[bottom[at], bottom[next], top[next], top[at]], inside, sides);
        }
        self.face(bottom, inside, sides);
        self.face(top, inside, lid);
    }

    /// Adds a box along the axes.
    pub(crate) fn cuboid(&mut self, min: Vec3, max: Vec3, paint: Paint) {
        self.prism(&rectangle(min, max, min.y), &rectangle(min, max, max.y), paint, paint);
    }

    /// A sphere of radius 1, whose lower half follows joint 0 and whose upper half follows joint 1.
    pub(crate) fn capsule(paint: Paint) -> Self {
        const BANDS: u32 = 5;
        let half = |joint: u32| {
            (0..=BANDS).map(move |band| {
                let (up, out) = ((band as f32 / BANDS as f32 + joint as f32 - 1.0) * FRAC_PI_2).sin_cos();
                (Vec2::new(out, up), Vec2::new(out, up), joint)
            })
        };
        Self::lathe(&half(0).chain(half(1)).collect::<Vec<_>>(), paint)
    }

    /// A cone with its tip at the origin, and a base of radius 1 at a height of 1.
    pub(crate) fn cone(paint: Paint) -> Self {
        let slope = Vec2::new(1.0, -1.0).normalize();
        Self::lathe(
            &[(Vec2::ZERO, slope, 0), (Vec2::ONE, slope, 0), (Vec2::ONE, Vec2::Y, 0), (Vec2::Y, Vec2::Y, 0)],
            paint,
        )
    }

    /// Turns a profile about Y. Each of its points, from the bottom up, is (radius, height), a normal and a joint.
    fn lathe(profile: &[(Vec2, Vec2, u32)], paint: Paint) -> Self {
        const SIDES: u32 = 18;
        let vertices = profile.iter().flat_map(|&(point, normal, joint)| {
            (0..SIDES).map(move |side| {
                let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
                let turned = |flat: Vec2| Vec3::new(flat.x * sin, flat.y, flat.x * cos);
                Vertex::rigid(turned(point), turned(normal), paint, joint)
            })
        });
        let indices = (0..(profile.len() as u32 - 1) * SIDES).flat_map(|at| {
            let next = at - at % SIDES + (at + 1) % SIDES;
            [at, next, next + SIDES, at, next + SIDES, at + SIDES]
        });
        let mut mesh = Self::default();
        mesh.extend(vertices, indices, None);
        mesh
    }

    /// For each vertex, the mean normal of all in the same place. An outline pushed along these has no cracks.
    pub(crate) fn welded_normals(&self) -> Vec<Vec3> {
        let place = |vertex: &Vertex| (vertex.position.to_array().map(f32::to_bits), vertex.joints[0]);
        let mut sums = HashMap::<_, Vec3>::new();
        self.vertices.iter().for_each(|vertex| *sums.entry(place(vertex)).or_default() += vertex.normal);
        self.vertices.iter().map(|vertex| sums[&place(vertex)].normalize_or(vertex.normal)).collect()
    }
}

/// The corners of a box's level cross-section, at height `y`.
pub(crate) fn rectangle(min: Vec3, max: Vec3, y: f32) -> [Vec3; 4] {
    [(min.x, min.z), (max.x, min.z), (max.x, max.z), (min.x, max.z)].map(|(x, z)| Vec3::new(x, y, z))
}
