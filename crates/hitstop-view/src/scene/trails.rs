//! Ribbons behind whatever strikes.

use crate::colour::paint;
use crate::picture::{Figure, Picture};
use glam::Vec3;
use hitstop_sim::{CharacterId, Source};
use std::collections::{BTreeMap, VecDeque};

const LIFE_S: f32 = 0.17;
/// A longer step than this is a jump from one place to another, and starts a new ribbon.
const LONGEST_STEP_M: f32 = 3.0;

/// What leaves a trail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Maker {
    Limb(CharacterId, usize),
    Attack(Source),
}

struct Trail {
    colour: Vec3,
    radius_m: f32,
    /// Places and their ages, the oldest first.
    points: VecDeque<(Vec3, f32)>,
}

#[derive(Default)]
pub(crate) struct Trails(BTreeMap<Maker, Trail>);

impl Trails {
    pub(crate) fn extend(&mut self, maker: Maker, point: Vec3, radius_m: f32, colour: Vec3) {
        let trail = self.0.entry(maker).or_insert_with(|| Trail { colour, radius_m, points: VecDeque::new() });
        match trail.points.back().map(|(last, _)| last.distance(point)) {
            Some(step_m) if step_m < 0.02 => return,
            Some(step_m) if step_m > LONGEST_STEP_M => trail.points.clear(),
            _ => {}
        }
        trail.points.push_back((point, 0.0));
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        self.0.retain(|_, trail| {
            trail.points.iter_mut().for_each(|(_, age_s)| *age_s += seconds);
            trail.points.retain(|&(_, age_s)| age_s < LIFE_S);
            !trail.points.is_empty()
        });
    }

    pub(crate) fn draw(&self, picture: &mut Picture) {
        let eye = picture.eye.position;
        for Trail { colour, radius_m, points } in self.0.values() {
            let last = points.len() - 1;
            let rung = |at: usize| {
                let (point, age_s) = points[at];
                let way = points[(at + 1).min(last)].0 - points[at.saturating_sub(1)].0;
                let width = (at as f32 / last as f32).sqrt() * (1.0 - age_s / LIFE_S);
                (point, way.cross(eye - point).normalize_or_zero() * radius_m * width)
            };
            for (shade, width) in [(paint(*colour, 0.75), 1.0), (paint(Vec3::ONE, 0.9), 0.4)] {
                for ((from, was), (to, now)) in (0..last).map(|at| (rung(at), rung(at + 1))) {
                    let (was, now) = (was * width, now * width);
                    picture.sprites.quad(Figure::Band, [from - was, from + was, to + now, to - now], shade);
                }
            }
        }
    }
}
