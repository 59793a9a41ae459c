//! Triangles as convex solids. Both of a triangle's sides collide.
//!
//! Walls meet a body's whole box. Floors and ceilings meet only a thin column through its middle: so feet stand on a
//! slope rather than on a corner of the box, and a body looks at one or two triangles however fine the terrain is.

use super::convex::{Convex, LEAST_GROUND_NORMAL_Y, Plane, SKIN_M, Trace, all_box_faces};
use super::tree::Tree;
use super::{Touch, Triangle};
use crate::shape::{Aabb, flat};
use glam::Vec3;

/// Half the width of the column. A crack narrower than the column is walked over.
const FOOT_M: f32 = 0.04;
/// A triangle narrower than this has no reliable normal, and its neighbours cover it.
const LEAST_WIDTH_M: f32 = 1e-5;
/// A triangle whose normal points up or down less than this is upright.
const UPRIGHT_NORMAL_Y: f32 = 2e-3;

impl Triangle {
    /// Whether it is a line or a point, or has a corner that is not finite. A level leaves such triangles out.
    pub(crate) fn is_degenerate(&self) -> bool {
        self.normal().is_none()
    }

    /// The unit vector out of the side from which its corners run anticlockwise.
    pub fn normal(&self) -> Option<Vec3> {
        let [a, b, c] = self.corners.map(|corner| corner.as_dvec3());
        let (square, longest_m) = ((b - a).cross(c - a), a.distance(b).max(b.distance(c)).max(c.distance(a)));
        let has_area = square.is_finite() && square.length() > longest_m * f64::from(LEAST_WIDTH_M);
        has_area.then(|| square.normalize().as_vec3())
    }

    /// The box that holds it.
    pub fn bounds(&self) -> Aabb {
        Aabb::spanning(self.corners[0], self.corners[1]).union(Aabb::point(self.corners[2]))
    }
}

/// A level's triangles.
#[derive(Debug)]
pub(super) struct Mesh {
    pub triangles: Vec<Triangle>,
    pub bounds: Aabb,
    /// Floors and ceilings.
    flats: Tree<Facet>,
    walls: Tree<Facet>,
}

#[derive(Clone, Copy, Debug)]
struct Facet {
    corners: [Vec3; 3],
    normal: Vec3,
    one_way: bool,
}

impl Mesh {
    /// Nothing, if no triangle has any area.
    pub(crate) fn new(mut triangles: Vec<Triangle>) -> Option<Self> {
        triangles.retain(|triangle| !triangle.is_degenerate());
        let bounds = triangles.iter().map(Triangle::bounds).reduce(Aabb::union)?;
        let (mut flats, mut walls) = (Vec::new(), Vec::new());
        for triangle @ &Triangle { corners, one_way } in &triangles {
            let normal = triangle.normal()?;
            let facet = (triangle.bounds(), Facet { corners, normal, one_way });
            match one_way {
                true if normal.y < LEAST_GROUND_NORMAL_Y => {}
                _ if normal.y.abs() >= LEAST_GROUND_NORMAL_Y => flats.push(facet),
                _ => walls.push(facet),
            }
        }
        Some(Self { triangles, bounds, flats: Tree::new(flats), walls: Tree::new(walls) })
    }

    /// Visits the triangles that `body` may touch while its feet are in `region`.
    #[inline]
    pub(crate) fn each_near(&self, body: Aabb, region: Aabb, mut visit: impl FnMut(&GrownFacet)) {
        let column = column(body);
        self.flats
            .each_in(region.plus(column), |bounds, facet| visit(&GrownFacet { facet, bounds, body: column, column }));
        self.each_wall_near(body, region, visit);
    }

    #[inline]
    pub(crate) fn each_wall_near(&self, body: Aabb, region: Aabb, mut visit: impl FnMut(&GrownFacet)) {
        let column = column(body);
        self.walls.each_in(region.plus(body), |bounds, facet| visit(&GrownFacet { facet, bounds, body, column }));
    }

    /// The height at which `body` stands at `to` after walking there, and whether on a platform. Nothing, unless the
    /// floor stays within `step_m` of its feet and no ceiling is near. Walls are not looked at.
    pub(crate) fn floor_ahead(&self, body: Aabb, from: Vec3, to: Vec3, step_m: f32) -> Option<(f32, bool)> {
        let (column, reach) = (column(body), Vec3::Y * step_m);
        let feet = Aabb::around(to, Vec3::new(column.max.x, f32::INFINITY, column.max.z));
        let (mut blocked, mut top) = (false, (f32::NEG_INFINITY, false));
        let region = Aabb { min: from.min(to) - reach, max: from.max(to) + reach };
        self.flats.each_in(region.plus(column), |bounds, facet| {
            let highest = from.y + if facet.one_way { SKIN_M } else { step_m };
            let plane = facet.upward().holding(column);
            blocked |= bounds.max.y > highest && plane.height_at(from).max(plane.height_at(to)) > highest;
            if bounds.overlaps(feet) {
                let height = facet.highest_under(to, column.max.x).min(plane.height_at(to)).min(bounds.max.y);
                if (height, !facet.one_way) > (top.0, !top.1) {
                    top = (height, facet.one_way);
                }
            }
        });
        (!blocked && top.0 >= from.y - step_m).then_some(top)
    }

    pub(crate) fn ray(&self, from: Vec3, to: Vec3, first: &mut Trace) {
        for tree in [&self.flats, &self.walls] {
            let until = first.touch().map_or(to, |touch| touch.point);
            tree.each_along(from, until, 2.0 * SKIN_M, |_, facet| first.keep_first(facet.ray(from, to)));
        }
    }
}

fn column(body: Aabb) -> Aabb {
    let foot = Vec3::new(FOOT_M, f32::INFINITY, FOOT_M);
    Aabb { min: body.min.max(-foot), max: body.max.min(foot) }
}

impl Facet {
    fn upward(&self) -> Plane {
        Plane { normal: if self.normal.y < 0.0 { -self.normal } else { self.normal }, anchor: self.corners[0] }
    }

    /// The limit that its edges set on how high it is under a square around `at`: minus infinity if they pass beside
    /// the square. These are the upward faces of [`GrownFacet`], without the cost of making them unit.
    fn highest_under(&self, at: Vec3, half_m: f32) -> f32 {
        let mut limit = f32::INFINITY;
        for [a, b, opposite] in self.edges() {
            let (edge, offset, rest) = (b - a, at - a, opposite - a);
            let inside = flat(edge).perp_dot(flat(offset)) * -self.normal.y.signum();
            let margin = half_m * (edge.x.abs() + edge.z.abs());
            if inside < -margin {
                return f32::NEG_INFINITY;
            }
            for axis in [0, 2].into_iter().filter(|&axis| inside < margin && edge[axis].abs() > LEAST_WIDTH_M) {
                let rise = edge.y / edge[axis];
                if rest.y <= rise * rest[axis] {
                    limit = limit.min(a.y + rise * offset[axis] + rise.abs() * half_m);
                }
            }
        }
        limit
    }

    /// Each edge's start and end, with the corner opposite.
    fn edges(&self) -> [[Vec3; 3]; 3] {
        let [a, b, c] = self.corners;
        [[a, b, c], [b, c, a], [c, a, b]]
    }

    fn ray(&self, from: Vec3, to: Vec3) -> Trace {
        let front = Plane { normal: self.normal, anchor: self.corners[0] };
        let (before, after) = (front.distance_m(from), front.distance_m(to));
        // A line that starts on the surface starts in front of it.
        let face = if before >= -SKIN_M && after <= 0.0 && after < before {
            front
        } else if before < 0.0 && after >= 0.0 && !self.one_way {
            Plane { normal: -self.normal, ..front }
        } else {
            return Trace::Clear;
        };
        let touch = face.touch(from, to);
        // Neighbours overlap by the skin, so that no line passes between them.
        let is_within =
            |[a, b, _]: [Vec3; 3]| (b - a).cross(touch.point - a).dot(self.normal) >= -SKIN_M * a.distance(b);
        let bounds = Triangle { corners: self.corners, one_way: false }.bounds().grown(SKIN_M);
        match bounds.contains(touch.point) && self.edges().into_iter().all(is_within) {
            true => Trace::Touch(Touch { one_way: self.one_way, ..touch }),
            false => Trace::Clear,
        }
    }
}

/// A triangle, grown by a body's size.
pub(super) struct GrownFacet<'a> {
    facet: &'a Facet,
    bounds: Aabb,
    body: Aabb,
    column: Aabb,
}

impl Convex for GrownFacet<'_> {
    #[inline]
    fn all_faces(&self, mut keep: impl FnMut(Plane) -> bool) -> bool {
        let Plane { normal: upward, anchor } = self.facet.upward();
        let mut side = |normal: Vec3| keep(Plane { normal, anchor }.holding(self.body));
        if !(side(upward) && side(-upward) && all_box_faces(self.bounds.minus(self.body), &mut keep)) {
            return false;
        }
        // The other faces are where an edge of the triangle meets an edge of the box.
        let mut bevel = |square: Vec3, anchor: Vec3, opposite: Vec3| {
            let length_m2 = square.length_squared();
            if length_m2 < LEAST_WIDTH_M * LEAST_WIDTH_M {
                return true;
            }
            let outward = if square.dot(opposite - anchor) > 0.0 { -1.0 } else { 1.0 };
            let face = Plane { normal: square * (outward / length_m2.sqrt()), anchor };
            // The top of a wall beside a slope must not stand proud of that slope.
            let is_top = upward.y < UPRIGHT_NORMAL_Y && face.normal.y >= LEAST_GROUND_NORMAL_Y;
            keep(face.holding(if is_top { self.column } else { self.body }))
        };
        self.facet.edges().into_iter().all(|[a, b, opposite]| {
            let Vec3 { x, y, z } = b - a;
            bevel(Vec3::new(z, 0.0, -x), a, opposite)
                && bevel(Vec3::new(0.0, z, -y), a, opposite)
                && bevel(Vec3::new(y, -x, 0.0), a, opposite)
        })
    }

    fn is_one_way(&self) -> bool {
        self.facet.one_way
    }
}
