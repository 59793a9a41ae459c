//! Geometry that gives the same bits on every target.

mod gap;
pub(crate) mod sweep;
#[cfg(test)]
pub(crate) mod tests;

pub use gap::Gap;

use glam::{Mat3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// The line between two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    /// One end.
    pub a: Vec3,
    /// The other.
    pub b: Vec3,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Aabb {
    /// The box that holds one point.
    pub fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    /// The box that holds two points.
    pub fn spanning(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The box that reaches `half` each way from `centre`.
    pub fn around(centre: Vec3, half: Vec3) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// The box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Larger by `margin` on every side.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Everywhere that `other` reaches while its origin is in this box.
    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    /// Everywhere that the origin of `other` can be while the two touch.
    pub(crate) fn minus(self, other: Self) -> Self {
        Self { min: self.min - other.max, max: self.max - other.min }
    }

    /// The middle.
    pub fn centre(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains(self, point: Vec3) -> bool {
        self.overlaps(Self::point(point))
    }

    /// Whether they touch.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.min.x <= other.max.x && other.min.x <= self.max.x)
            && (self.min.z <= other.max.z && other.min.z <= self.max.z)
            && (self.min.y <= other.max.y && other.min.y <= self.max.y)
    }
}

/// An upright space: a character's or a projectile's own. Its +Z is `facing`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Where its origin is in the world.
    pub origin: Vec3,
    /// A unit vector in world X and Z.
    pub facing: Vec2,
}

impl Frame {
    /// A direction of this space, in the world.
    pub fn vector(self, v: Vec3) -> Vec3 {
        let Vec2 { x: sin, y: cos } = self.facing;
        Vec3::new(v.x * cos + v.z * sin, v.y, v.z * cos - v.x * sin)
    }

    /// A point of this space, in the world.
    pub fn point(self, point: Vec3) -> Vec3 {
        self.origin + self.vector(point)
    }

    /// This space's axes, in the world.
    pub fn axes(self) -> Mat3 {
        Mat3::from_cols(self.vector(Vec3::X), Vec3::Y, self.vector(Vec3::Z))
    }

    /// A placement of this space, in the world.
    pub fn place(self, at: Placement) -> Placement {
        Placement { a: self.point(at.a), b: self.point(at.b), up: self.vector(at.up) }
    }

    /// A placement of the world, in this space.
    pub(crate) fn localise(self, at: Placement) -> Placement {
        let back = Self { origin: Vec3::ZERO, facing: Vec2::new(-self.facing.x, self.facing.y) };
        back.place(Placement { a: at.a - self.origin, b: at.b - self.origin, up: at.up })
    }
}

/// Where a [`Shape`] is. Every shape lies along a line from `a` to `b`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    /// The near end: a cone's tip, the middle of a box's back face, a shot's muzzle.
    pub a: Vec3,
    /// The far end. Only a sphere has it at `a`.
    pub b: Vec3,
    /// Which way a box's height runs: a unit vector square to the line. Other shapes ignore it.
    pub up: Vec3,
}

impl Placement {
    /// Part of the way to `to`.
    pub fn lerp(self, to: Self, share: f32) -> Self {
        Self { a: self.a.lerp(to.a, share), b: self.b.lerp(to.b, share), up: self.up.lerp(to.up, share) }
    }
}

/// A volume around a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// All within a distance of the line. If the line is a point, this is a sphere.
    Capsule {
        /// That distance.
        radius_m: f32,
    },
    /// A box as long as the line.
    Box {
        /// Half its size across the line and `up`.
        half_width_m: f32,
        /// Half its size along `up`.
        half_height_m: f32,
    },
    /// A cone with its tip at the near end and a flat base at the far end.
    Cone {
        /// How much its radius grows per metre: the tangent of half its angle.
        spread: f32,
    },
    /// The line alone: an instant shot, which the level stops, and which hits the first hurtbox on its way.
    Ray,
}

/// A shape in a place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solid {
    /// What.
    pub shape: Shape,
    /// Where.
    pub at: Placement,
}

impl Solid {
    /// The furthest that any of it is from its line.
    pub fn girth_m(&self) -> f32 {
        match self.shape {
            Shape::Capsule { radius_m } => radius_m,
            Shape::Box { half_width_m, half_height_m } => Vec2::new(half_width_m, half_height_m).length(),
            Shape::Cone { spread } => spread * self.at.a.distance(self.at.b),
            Shape::Ray => 0.0,
        }
    }

    /// A box that holds it.
    pub fn bounds(&self) -> Aabb {
        Aabb::spanning(self.at.a, self.at.b).grown(self.girth_m())
    }
}

/// The level part of a vector.
pub fn flat(v: Vec3) -> Vec2 {
    Vec2::new(v.x, v.z)
}

/// A vector from its level part and its height.
pub(crate) fn raised(level: Vec2, y: f32) -> Vec3 {
    Vec3::new(level.x, y, level.y)
}

/// `v` turned anticlockwise in its plane.
pub(crate) fn turned(v: Vec2, angle_rad: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle_rad);
    Vec2::new(v.x * cos - v.y * sin, v.x * sin + v.y * cos)
}

/// A direction of a character's own space, tilted upward about its X axis.
pub(crate) fn tilted(v: Vec3, pitch_rad: f32) -> Vec3 {
    let side_on = turned(Vec2::new(v.z, v.y), pitch_rad);
    Vec3::new(v.x, side_on.y, side_on.x)
}
