//! Finding a way round walls, on foot.
//!
//! Nothing is computed ahead, so a level of any size suits a body of any size. A search tries steps between the points
//! of a grid with the code that moves characters, and so knows every slope and stair that they do. It runs only when
//! the straight way is blocked, and its memory is on the stack.

use super::{Footing, Level, Mover};
use crate::shape::{flat, raised};
use glam::{IVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

const GRID_M: f32 = 0.75;
/// The most points that one search visits: about 1,100 m² of ground.
const MAX_POINTS: usize = 2048;
/// How far ahead a wall is seen.
const SIGHT_M: f32 = 24.0;
/// A stride is short enough not to cross a pit.
const STRIDE_M: f32 = 1.1;
const MAX_STRIDES: usize = 96;
/// The deepest ledge that it drops from.
const DROP_M: f32 = 3.0;
/// Places further apart in height are on different storeys.
const STOREY_M: f32 = 1.0;
const REACHED_M: f32 = 0.35;
/// Above 1, a search hurries toward its goal, and the way may be longer by as much.
const HASTE: f32 = 1.2;

/// What a walker remembers of its way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Detour {
    /// The corner that it is making for, in X and Z.
    pub via: Option<Vec2>,
    /// Until it looks again.
    ticks_left: u16,
}

impl Detour {
    /// Where to head on this tick in place of `goal`. `None` if the straight way is open, or if there is no way.
    #[inline]
    pub(crate) fn steer(&mut self, level: &Level, walker: Mover, goal: Vec3, tick_hz: u16) -> Option<Vec2> {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let is_there = self.via.is_some_and(|via| via.distance(flat(walker.position)) < REACHED_M);
        if (self.ticks_left == 0 || is_there) && walker.footing != Footing::Air {
            self.plan(level, walker, goal, tick_hz);
        }
        self.via
    }

    #[inline(never)]
    fn plan(&mut self, level: &Level, walker: Mover, goal: Vec3, tick_hz: u16) {
        let ground = level.ground_below(goal + Vec3::Y * 0.1, 2.0 * DROP_M);
        let trip = Trip { level, walker, goal: goal.with_y(ground.unwrap_or(goal.y)) };
        *self = match trip.is_straight() {
            true => Self { via: None, ticks_left: tick_hz / 2 },
            false => Self { via: trip.search(), ticks_left: 2 * tick_hz },
        };
    }
}

struct Trip<'a> {
    level: &'a Level,
    walker: Mover,
    goal: Vec3,
}

impl Trip<'_> {
    fn is_straight(&self) -> bool {
        let (from, way) = (self.walker.position, flat(self.goal - self.walker.position));
        // A wide body may not fit where its goal stands.
        let length_m = (way.length() - self.walker.radius_m).clamp(0.0, SIGHT_M);
        let end = self.walk(from, flat(from) + way.normalize_or_zero() * length_m);
        end.is_some_and(|end| length_m == SIGHT_M || self.arrives(end))
    }

    fn arrives(&self, at: Vec3) -> bool {
        let knee = Vec3::Y * 0.5;
        flat(self.goal - at).length() <= self.walker.radius_m + GRID_M
            && (self.goal.y - at.y).abs() <= STOREY_M
            && self.level.ray(at + knee, self.goal + knee).is_none()
    }

    /// Where a straight walk ends, unless something stops it or turns it aside.
    fn walk(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let mut body = Mover { position: from, ..self.walker };
        for _ in 0..MAX_STRIDES {
            let (before, stride) = (flat(body.position), (to - flat(body.position)).clamp_length_max(STRIDE_M));
            if stride.length() < 0.02 {
                return Some(body.position);
            }
            (body.velocity, body.footing) = (raised(stride, 0.0), Footing::Ground);
            body.advance(self.level, 1.0);
            let gone = (flat(body.position) - before) / stride.length_squared();
            if gone.dot(stride) < 0.1 || gone.perp_dot(stride).abs() > 0.1 {
                return None;
            }
            // With only its side on a flight of stairs, a body would soon slip off.
            let is_held =
                || self.level.ground_below(body.position + Vec3::Y * 0.1, 0.3 + 1.4 * body.radius_m).is_some();
            if body.position.y > from.y + 0.01 && !is_held() {
                return None;
            }
            if body.footing == Footing::Air {
                body.position = self.level.stand(body.position, body.radius_m, body.height_m, DROP_M)?;
            }
        }
        None
    }

    /// A*, without a second look at any point. It gives the furthest point of the way that it can walk straight to.
    #[inline(never)]
    fn search(&self) -> Option<Vec2> {
        let (mut visited, mut open, mut waiting) = (Visited::new(), [(0.0_f32, 0_u16); MAX_POINTS], 1);
        let start = self.walker.position;
        visited.add(Point { at: start, cell: (flat(start) / GRID_M + 0.5).floor().as_ivec2(), cost_m: 0.0, parent: 0 });
        loop {
            let best = (0..waiting).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0))?;
            let (parent, here) = (open[best].1, visited.points[usize::from(open[best].1)]);
            waiting -= 1;
            open[best] = open[waiting];
            if self.arrives(here.at) {
                let back = std::iter::successors(Some(parent), |&it| Some(visited.points[usize::from(it)].parent));
                let mut way = back.take_while(|&it| it != 0).map(|it| visited.points[usize::from(it)].at);
                let is_direct = |to: &Vec3| self.walk(start, flat(*to)).is_some_and(|end| (end.y - to.y).abs() < 0.1);
                return way.find(is_direct).map(flat);
            }
            for step in [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]] {
                let cell = here.cell + IVec2::from(step);
                let reached = (!visited.has(cell, here.at.y)).then(|| self.walk(here.at, cell.as_vec2() * GRID_M));
                let Some(at) = reached.flatten().filter(|at| !visited.has(cell, at.y)) else { continue };
                let cost_m = here.cost_m + at.distance(here.at);
                open[waiting] =
                    (cost_m + HASTE * at.distance(self.goal), visited.add(Point { at, cell, cost_m, parent })?);
                waiting += 1;
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Point {
    at: Vec3,
    cell: IVec2,
    cost_m: f32,
    parent: u16,
}

/// The points of a search, and a hash table of them by cell that is at most half full.
struct Visited {
    points: [Point; MAX_POINTS],
    count: usize,
    slots: [u16; 2 * MAX_POINTS],
}

const EMPTY: u16 = u16::MAX;

impl Visited {
    fn new() -> Self {
        Self { points: [Point::default(); MAX_POINTS], count: 0, slots: [EMPTY; 2 * MAX_POINTS] }
    }

    fn slots_for(cell: IVec2) -> impl Iterator<Item = usize> {
        let hash = (cell.x as u32).wrapping_mul(0x9e37_79b1).wrapping_add((cell.y as u32).wrapping_mul(0x85eb_ca6b));
        (hash as usize >> 16..).map(|slot| slot % (2 * MAX_POINTS))
    }

    fn has(&self, cell: IVec2, height_m: f32) -> bool {
        let mut held = Self::slots_for(cell).map_while(|slot| self.points.get(usize::from(self.slots[slot])));
        held.any(|point| point.cell == cell && (point.at.y - height_m).abs() <= STOREY_M)
    }

    /// `None` once it is full.
    fn add(&mut self, point: Point) -> Option<u16> {
        let index = self.count;
        *self.points.get_mut(index)? = point;
        let slot = Self::slots_for(point.cell).find(|&slot| self.slots[slot] == EMPTY)?;
        (self.slots[slot], self.count) = (index as u16, index + 1);
        Some(index as u16)
    }
}
