//! Ticks, character ids and damage, each with a type of its own.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::num::NonZeroU32;
use std::ops::{Add, Sub};

/// A tick's number. It wraps, so ticks are compared with [`Tick::since`] and never with `<`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tick(pub u32);

impl Tick {
    /// How many ticks after `earlier` this one is; negative if it is before.
    pub fn since(self, earlier: Tick) -> i32 {
        self.0.wrapping_sub(earlier.0) as i32
    }
}

impl Add<u32> for Tick {
    type Output = Tick;
    fn add(self, ticks: u32) -> Tick {
        Tick(self.0.wrapping_add(ticks))
    }
}

impl Sub<u32> for Tick {
    type Output = Tick;
    fn sub(self, ticks: u32) -> Tick {
        Tick(self.0.wrapping_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A character's identity: counted from 1, kept through death, and never reused in a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(NonZeroU32);

impl CharacterId {
    /// The id of a room's first character.
    pub const FIRST: Self = Self(NonZeroU32::MIN);

    /// The id with this number; 0 means nobody.
    pub fn new(number: u32) -> Option<Self> {
        NonZeroU32::new(number).map(Self)
    }

    /// The id's number, from 1.
    pub fn get(self) -> u32 {
        self.0.get()
    }

    /// The id given out after this one.
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl Default for CharacterId {
    fn default() -> Self {
        Self::FIRST
    }
}

impl fmt::Display for CharacterId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Damage or health in hundredths of a point. Whole numbers add up the same in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Points(pub i32);

impl Points {
    /// No damage.
    pub const ZERO: Self = Self(0);

    /// The nearest hundredth to `points`.
    pub fn new(points: f32) -> Self {
        Self(nearest(points * 100.0))
    }

    /// In whole points, as designers and players read them.
    pub fn get(self) -> f32 {
        self.0 as f32 / 100.0
    }

    /// Multiplied by `factor`, to the nearest hundredth.
    pub fn scaled(self, factor: f32) -> Self {
        Self(libm::round(f64::from(self.0) * f64::from(factor)) as i32)
    }
}

impl Add for Points {
    type Output = Points;
    fn add(self, other: Points) -> Points {
        Points(self.0.saturating_add(other.0))
    }
}

impl Sub for Points {
    type Output = Points;
    fn sub(self, other: Points) -> Points {
        Points(self.0.saturating_sub(other.0))
    }
}

/// The nearest whole number, with halves away from zero. It is what `roundf` gives, in three instructions.
#[inline]
pub(crate) fn nearest(value: f32) -> i32 {
    (value + 0.5_f32.next_down().copysign(value)) as i32
}

#[cfg(test)]
mod tests {
    #[test]
    fn nearest_rounds_as_roundf_does() {
        let halves =
            (-70_000..70_000).map(|whole| whole as f32 + 0.5).flat_map(|it| [it.next_down(), it, it.next_up()]);
        for value in halves.chain([8_388_609.0, -8_388_609.0, 1e30, f32::NEG_INFINITY, f32::NAN]) {
            assert_eq!(super::nearest(value), libm::roundf(value) as i32, "{value}");
        }
    }
}
