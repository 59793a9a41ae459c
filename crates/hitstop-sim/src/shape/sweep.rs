//! A shape that moves during a tick, against a body's hurtboxes.

use super::gap::axis;
use super::{Aabb, Gap, Placement, Segment, Shape, Solid};

const MAX_SUBSTEPS: u32 = 32;

/// The hurtbox that `shape` touches first on its way, or the deepest of several touched at once. If it touches none,
/// the nearest, provided that its gap is at most `within_m`. Everything is in the victim's own space.
pub(crate) fn nearest(
    shape: Shape,
    from: Placement,
    to: Placement,
    hurtboxes: &[Segment],
    radii_m: impl Fn(usize) -> f32,
    within_m: f32,
) -> Option<(usize, Gap)> {
    let (start, end) = (Solid { shape, at: from }, Solid { shape, at: to });
    let sweep = Sweep { start, end, bounds: start.bounds().union(end.bounds()), hurtboxes, radii_m };
    // Near misses take a pass of their own, so that asking for them cannot change a hit.
    sweep.first_within(0.0).or_else(|| if within_m > 0.0 { sweep.first_within(within_m) } else { None })
}

struct Sweep<'a, R> {
    start: Solid,
    end: Solid,
    bounds: Aabb,
    hurtboxes: &'a [Segment],
    radii_m: R,
}

impl<R: Fn(usize) -> f32> Sweep<'_, R> {
    fn first_within(&self, within_m: f32) -> Option<(usize, Gap)> {
        let (from, to) = (self.start.at, self.end.at);
        let is_sphere = matches!(self.end.shape, Shape::Capsule { .. }) && from.a == from.b && to.a == to.b;
        let mut substeps = None;
        let mut first: Option<(f32, usize, Gap)> = None;
        for (index, &line) in self.hurtboxes.iter().enumerate() {
            let radius_m = (self.radii_m)(index);
            if !Aabb::spanning(line.a, line.b).grown(radius_m + within_m).overlaps(self.bounds) {
                continue;
            }
            let (when, gap) = if is_sphere {
                self.sphere(line, radius_m)
            } else {
                self.stepped(*substeps.get_or_insert_with(|| self.substeps()), line, radius_m, within_m)
            };
            let is_better = |&(at, _, best): &(f32, usize, Gap)| (when, gap.distance_m) < (at, best.distance_m);
            if gap.distance_m <= within_m && first.as_ref().is_none_or(is_better) {
                first = Some((when, index, gap));
            }
        }
        first.map(|(_, index, gap)| (index, gap))
    }

    /// When a sphere first touches the capsule (infinity if never), and the least gap on its way.
    fn sphere(&self, line: Segment, radius_m: f32) -> (f32, Gap) {
        let path = Solid { at: Placement { a: self.start.at.a, ..self.end.at }, ..self.end };
        let gap = path.gap(line, radius_m);
        (if gap.distance_m <= 0.0 { path.entry(line, radius_m).unwrap_or(1.0) } else { f32::INFINITY }, gap)
    }

    /// The first substep that touches the capsule, and its gap; else infinity, and the least gap seen.
    fn stepped(&self, (count, stride_m): (u32, f32), line: Segment, radius_m: f32, within_m: f32) -> (f32, Gap) {
        let mut least = Gap { distance_m: f32::INFINITY, point: line.a };
        let mut step = 1;
        while step <= count {
            let share = step as f32 / count as f32;
            let at = if step == count { self.end.at } else { self.start.at.lerp(self.end.at, share) };
            let gap = Solid { at, ..self.end }.gap(line, radius_m);
            if gap.distance_m <= 0.0 {
                return (share, gap);
            }
            if gap.distance_m < least.distance_m {
                least = gap;
            }
            // A substep closes the gap by one stride at most.
            step += (((gap.distance_m - within_m) / stride_m) as u32).min(MAX_SUBSTEPS) + 1;
        }
        (f32::INFINITY, least)
    }

    /// How many substeps to take, and the furthest that any part of the shape moves in one.
    fn substeps(&self) -> (u32, f32) {
        let (from, to) = (self.start.at, self.end.at);
        let ends_m = from.a.distance_squared(to.a).max(from.b.distance_squared(to.b)).sqrt();
        let (half_thickness_m, rim_m) = match self.end.shape {
            Shape::Capsule { radius_m } => (radius_m, 0.0),
            Shape::Ray => (0.0, 0.0),
            Shape::Cone { spread } => (0.0, spread * (from.b - from.a).distance(to.b - to.a)),
            Shape::Box { half_width_m, half_height_m } => {
                let ((was, _), (now, length_m)) = (axis(from), axis(to));
                let turn = was.distance(now) + from.up.distance(to.up);
                (half_width_m.min(half_height_m).min(length_m * 0.5), 2.0 * turn * self.end.girth_m())
            }
        };
        let thinnest_m = (0..self.hurtboxes.len()).map(&self.radii_m).fold(f32::INFINITY, f32::min);
        // A stride of a quarter of the two shapes' thickness misses a graze by 3% of their radii at most.
        let stride_m = (0.5 * (half_thickness_m + thinnest_m)).max(1e-3);
        let count = (((ends_m + rim_m) / stride_m) as u32).min(MAX_SUBSTEPS - 1) + 1;
        (count, ((ends_m + rim_m) / count as f32).max(1e-6))
    }
}
