//! Finds the points in a rectangle without looking at the rest.

use glam::Vec2;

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

    /// The points' numbers, cell by cell.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.points.iter().map(|(number, _)| *number)
    }

    /// Calls `visit` once for each point from `min` to `max`.
    pub fn each_in(&self, min: Vec2, max: Vec2, mut visit: impl FnMut(u32, Vec2)) {
        let span = |from: f32, to: f32| {
            let first = self.line(from);
            (first & (self.side - 1), self.line(to).saturating_sub(first).min(self.side - 1) + 1)
        };
        let ((column, columns), (first_row, rows)) = (span(min.x, max.x), span(min.y, max.y));
        let unwrapped = columns.min(self.side - column);
        for row in first_row..first_row + rows {
            let row_start = (row & (self.side - 1)) * self.side;
            for (first, count) in [(row_start + column, unwrapped), (row_start, columns - unwrapped)] {
                let run = self.starts[first as usize] as usize..self.starts[(first + count) as usize] as usize;
                for &(number, at) in &self.points[run] {
                    if (min.x <= at.x) & (at.x <= max.x) & (min.y <= at.y) & (at.y <= max.y) {
                        visit(number, at);
                    }
                }
            }
        }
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
            let mut found = Vec::new();
            grid.each_in(min, max, |number, at| found.push((number, at)));
            found.sort_by_key(|point| point.0);
            let inside = points.iter().filter(|(_, at)| at.cmpge(min).all() && at.cmple(max).all());
            assert_eq!(found, inside.copied().collect::<Vec<_>>());
        }
    }
}
