//! Finds the points in a rectangle without looking at the rest.

use glam::Vec2;
use std::ops::Range;

/// Points on the ground, sorted into square cells. The cells wrap around, so the ground can have any size.
#[derive(Clone, Debug)]
pub struct Grid {
    cells_per_m: f32,
    /// How many cells there are along each axis: a power of two.
    side: u32,
    /// Where each cell's points start, row by row, and where the last cell's end.
    starts: Vec<u32>,
    points: Vec<(u32, Vec2)>,
}

impl Grid {
    /// A grid that holds up to `capacity` points without allocating.
    pub fn new(cell_m: f32, capacity: usize) -> Self {
        let side = (capacity.isqrt() as u32).next_power_of_two().max(16);
        let starts = vec![0; (side * side + 1) as usize];
        Self { cells_per_m: 1.0 / cell_m, side, starts, points: Vec::with_capacity(capacity) }
    }

    /// Replaces the points. Each has a number of the caller's choosing.
    pub fn fill(&mut self, points: impl Iterator<Item = (u32, Vec2)> + Clone) {
        self.starts.fill(0);
        for (_, at) in points.clone() {
            let cell = self.cell(at);
            self.starts[cell] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.points.resize(end as usize, (0, Vec2::ZERO));
        for point in points {
            let cell = self.cell(point.1);
            self.starts[cell] -= 1;
            self.points[self.starts[cell] as usize] = point;
        }
    }

    /// Calls `visit` once for each point from `min` to `max`.
    pub(crate) fn each_in(&self, min: Vec2, max: Vec2, visit: impl FnMut(u32)) {
        self.search(min, max, |at| (min.x <= at.x) & (at.x <= max.x) & (min.y <= at.y) & (at.y <= max.y), visit);
    }

    /// Calls `visit` once for each point that is at most `distance_m` from `centre`.
    pub fn each_within(&self, centre: Vec2, distance_m: f32, visit: impl FnMut(u32)) {
        let is_within = |at: Vec2| at.distance_squared(centre) <= distance_m * distance_m;
        self.search(centre - distance_m, centre + distance_m, is_within, visit);
    }

    /// Calls `visit` once for each two points that are nearer than `distance_m`, which is at most half a cell.
    pub(crate) fn each_pair(&self, distance_m: f32, mut visit: impl FnMut(u32, u32)) {
        for (place, &(number, at)) in self.points.iter().enumerate() {
            let mut scan = |run: Range<usize>| {
                let near = self.points[run].iter().filter(|it| at.distance_squared(it.1) < distance_m * distance_m);
                near.for_each(|other| visit(number, other.0));
            };
            // Each looks only at those after it: in its own row, and in the next.
            let (row, next_row) = (self.line(at.y), self.line(at.y + distance_m));
            let [own, wrapped] = self.runs(row, self.lines(at.x, at.x + distance_m));
            scan(place + 1..own.end);
            scan(wrapped);
            if next_row > row {
                self.runs(next_row, self.lines(at.x - distance_m, at.x + distance_m)).into_iter().for_each(scan);
            }
        }
    }

    fn search(&self, min: Vec2, max: Vec2, is_wanted: impl Fn(Vec2) -> bool, mut visit: impl FnMut(u32)) {
        let columns = self.lines(min.x, max.x);
        for row in self.lines(min.y, max.y) {
            for run in self.runs(row, columns.clone()) {
                for points in self.points[run].chunks(64) {
                    // Which points pass is as good as random, so they are tested without a branch.
                    let mut wanted = points.iter().rfold(0, |bits, it| bits << 1 | u64::from(is_wanted(it.1)));
                    while wanted != 0 {
                        visit(points[wanted.trailing_zeros() as usize].0);
                        wanted &= wanted - 1;
                    }
                }
            }
        }
    }

    /// Where the points of some cells of one row are: those before the row wraps, and those after.
    #[inline(always)]
    fn runs(&self, row: u32, columns: Range<u32>) -> [Range<usize>; 2] {
        let start = |column: u32| self.starts[((row & (self.side - 1)) * self.side + column) as usize] as usize;
        let wrapped = if columns.end > self.side { start(0)..start(columns.end - self.side) } else { 0..0 };
        [start(columns.start)..start(columns.end.min(self.side)), wrapped]
    }

    /// The rows or columns between two coordinates, each once. The first is below `side`.
    fn lines(&self, from_m: f32, to_m: f32) -> Range<u32> {
        let (first, count) =
            (self.line(from_m), self.line(to_m).saturating_sub(self.line(from_m)).min(self.side - 1) + 1);
        first & (self.side - 1)..(first & (self.side - 1)) + count
    }

    fn line(&self, coordinate_m: f32) -> u32 {
        (coordinate_m * self.cells_per_m + 65_536.0) as u32
    }

    fn cell(&self, at: Vec2) -> usize {
        ((self.line(at.y) & (self.side - 1)) * self.side + (self.line(at.x) & (self.side - 1))) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn finds_what_a_scan_finds() {
        let mut random = Random::new(1);
        let mut place = |size_m: f32| (Vec2::new(random.unit(), random.unit()) - 0.5) * size_m;
        let points: Vec<_> = (0..500).map(|number| (number, place(600.0))).collect();
        let mut grid = Grid::new(4.0, points.len());
        grid.fill(points.iter().copied());
        for size_m in [1.0, 30.0, 200.0, 2000.0].repeat(50) {
            let min = place(700.0);
            let max = min + place(size_m).abs();
            let scan = |is_wanted: &dyn Fn(Vec2) -> bool| -> Vec<u32> {
                points.iter().filter(|point| is_wanted(point.1)).map(|point| point.0).collect()
            };
            let (mut inside, mut within, distance_m) = (Vec::new(), Vec::new(), max.x - min.x);
            grid.each_in(min, max, |number| inside.push(number));
            grid.each_within(min, distance_m, |number| within.push(number));
            inside.sort_unstable();
            within.sort_unstable();
            assert_eq!(inside, scan(&|at| at.cmpge(min).all() && at.cmple(max).all()));
            assert_eq!(within, scan(&|at| at.distance(min) <= distance_m));
        }
    }

    #[test]
    fn pairs_are_those_that_a_scan_finds_however_the_cells_wrap() {
        let mut random = Random::new(2);
        for size_m in [3.0, 20.0, 70.0, 150.0] {
            let points: Vec<_> =
                (0..600).map(|number| (number, (Vec2::new(random.unit(), random.unit()) - 0.5) * size_m)).collect();
            let (mut grid, mut found) = (Grid::new(2.0, 16), Vec::new());
            grid.fill(points.iter().copied());
            grid.each_pair(1.0, |a, b| found.push((a.min(b), a.max(b))));
            found.sort_unstable();
            let pairs = points.iter().flat_map(|a| points[a.0 as usize + 1..].iter().map(move |b| (a, b)));
            let near: Vec<_> = pairs.filter(|(a, b)| a.1.distance(b.1) < 1.0).map(|(a, b)| (a.0, b.0)).collect();
            assert!(!near.is_empty());
            assert_eq!(found, near);
        }
    }
}
