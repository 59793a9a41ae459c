//! Random numbers for decoration. They are seeded, so that a screenshot comes out the same each time.

use glam::Vec3;
use std::f32::consts::TAU;

pub(crate) struct Dice(hitstop_sim::Random);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(hitstop_sim::Random::new(seed))
    }

    pub(crate) fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.0.unit()
    }

    /// A unit vector, with every direction as likely.
    pub(crate) fn direction(&mut self) -> Vec3 {
        let (y, (sin, cos)) = (self.between(-1.0, 1.0), self.between(0.0, TAU).sin_cos());
        (Vec3::new(sin, 0.0, cos) * (1.0 - y * y).sqrt()).with_y(y)
    }

    /// `amount`, rounded up or down so that the mean is right.
    pub(crate) fn round(&mut self, amount: f32) -> usize {
        (amount + self.0.unit()) as usize
    }
}
