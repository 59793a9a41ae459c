//! Capsules around clouds of points.

use glam::DVec3;

#[derive(Clone, Copy)]
pub(super) struct Capsule {
    pub ends: [DVec3; 2],
    pub radius: f64,
}

/// Toward the faces, edges and corners of a cube.
pub(super) fn directions() -> impl Iterator<Item = DVec3> {
    let cells = (0..27).map(|cell| DVec3::new((cell % 3).into(), (cell / 3 % 3).into(), (cell / 9).into()));
    cells.filter_map(|cell| (cell - 1.0).try_normalize())
}

/// The furthest point in each direction, so that how finely a mesh is divided does not matter.
pub(super) fn outermost(points: &[DVec3]) -> Vec<DVec3> {
    directions().filter_map(|way| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))).collect()
}

pub(super) fn mean(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let (sum, count) = points.into_iter().fold((DVec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    sum / f64::max(count, 1.0)
}

impl Capsule {
    /// Along the points' longest axis, and thick enough for `share` of them. There must be a point.
    pub(crate) fn around(points: &[DVec3], share: f64) -> Self {
        let centre = mean(points.iter().copied());
        let offsets = || points.iter().map(|&point| point - centre);
        let mut axis = offsets().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        for _ in 0..6 {
            axis = offsets().map(|offset| offset * offset.dot(axis)).sum::<DVec3>().normalize_or(DVec3::Y);
        }
        let mut distances: Vec<_> = offsets().map(|offset| offset.reject_from_normalized(axis).length()).collect();
        let rank = ((distances.len() - 1) as f64 * share) as usize;
        let radius = *distances.select_nth_unstable_by(rank, f64::total_cmp).1;
        let along = offsets().map(|offset| offset.dot(axis));
        let (least, most) = along.fold((0.0, 0.0), |(least, most), at| (at.min(least), at.max(most)));
        let inset = radius.min((most - least) / 2.0);
        Self { ends: [least + inset, most - inset].map(|at| centre + axis * at), radius }
    }

    pub(crate) fn volume(&self) -> f64 {
        std::f64::consts::PI
            * self.radius
            * self.radius
            * (self.ends[0].distance(self.ends[1]) + self.radius * 4.0 / 3.0)
    }
}
