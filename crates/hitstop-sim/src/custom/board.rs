//! What custom rules show, in terms that any renderer can draw.

use crate::Side;
use crate::shape::flat;
use glam::Vec3;
use tinyvec::ArrayVec;

/// Zones and scores, as [`CustomRules::show`](super::CustomRules::show) lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Board {
    /// What the scores count, as a heading.
    pub title: &'static str,
    /// The score that wins, if one does.
    pub goal: Option<i32>,
    zones: ArrayVec<[Zone; 8]>,
    scores: ArrayVec<[Option<Score>; 16]>,
}

/// An upright cylinder.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Zone {
    /// The middle of its floor.
    pub centre: Vec3,
    /// Its radius.
    pub radius_m: f32,
    /// Its height.
    pub height_m: f32,
    /// Whose colour it has.
    pub holder: Option<Side>,
}

/// A line of a [`Board`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    /// Whose.
    pub side: Side,
    /// More is better.
    pub points: i32,
}

impl Board {
    /// Adds a zone. Those after the eighth are left out.
    pub fn add_zone(&mut self, zone: Zone) {
        self.zones.try_push(zone);
    }

    /// Adds a side's score. The best 16 are kept.
    pub fn add_score(&mut self, side: Side, points: i32) {
        let place = self.scores().take_while(|score| score.points >= points).count();
        if place < self.scores.capacity() {
            self.scores.truncate(self.scores.capacity() - 1);
            self.scores.insert(place, Some(Score { side, points }));
        }
    }

    /// In the order that they were added.
    pub fn zones(&self) -> &[Zone] {
        &self.zones
    }

    /// The best first.
    pub fn scores(&self) -> impl Iterator<Item = Score> + Clone {
        self.scores.iter().copied().flatten()
    }
}

impl Zone {
    /// Whether one whose feet are there is in it. They can be up to 0.25 m below its floor.
    pub fn contains(&self, feet: Vec3) -> bool {
        let offset = feet - self.centre;
        flat(offset).length_squared() <= self.radius_m * self.radius_m && (-0.25..=self.height_m).contains(&offset.y)
    }
}
