//! The look of each kind of particle.

use super::particles::{Lie, Spray};
use crate::colour::{light, paint, rgb};
use crate::picture::Figure;
use glam::{Vec3, Vec4};

const WHITE: Vec3 = Vec3::ONE;
const GOLD: Vec3 = rgb(0xffd34d);
const EMBER: Vec3 = rgb(0xff5a1f);

const fn fading(colour: Vec4) -> [Vec4; 2] {
    [colour, Vec4::ZERO]
}

pub(crate) const FLASH: Spray =
    Spray { seconds: 0.16, radius_m: [1.1, 1.6], colour: fading(light(WHITE, 0.9)), ..Spray::ONE };

pub(crate) const STAR: Spray = Spray {
    count: 2.0,
    figure: Figure::Star,
    seconds: 0.2,
    radius_m: [1.5, 0.5],
    colour: [paint(WHITE, 1.0), paint(GOLD, 1.0)],
    ..Spray::ONE
};

pub(crate) const RING: Spray = Spray {
    figure: Figure::Ring,
    seconds: 0.28,
    radius_m: [0.2, 1.0],
    colour: fading(light(WHITE, 0.85)),
    ..Spray::ONE
};

/// A ring that lies across its direction: on the ground, if that is up.
pub(crate) const RIPPLE: Spray = Spray { lie: Lie::Across, seconds: 0.4, ..RING };

pub(crate) const SPARKS: Spray = Spray {
    count: 18.0,
    figure: Figure::Shard,
    lie: Lie::Streak,
    speed: 6.0,
    scatter: 13.0,
    gravity: 12.0,
    drag: 5.0,
    seconds: 0.38,
    radius_m: [0.07, 0.02],
    colour: [paint(rgb(0xfff3b0), 1.0), paint(EMBER, 1.0)],
};

/// White shards, to be tinted.
pub(crate) const SHARDS: Spray = Spray { colour: [paint(WHITE, 1.0); 2], gravity: 0.0, ..SPARKS };

pub(crate) const DUST: Spray = Spray {
    count: 7.0,
    figure: Figure::Puff,
    speed: 4.5,
    scatter: 1.0,
    gravity: -1.5,
    drag: 5.0,
    seconds: 0.45,
    radius_m: [0.08, 0.28],
    colour: fading(paint(rgb(0xf4ece4), 0.75)),
    ..Spray::ONE
};

pub(crate) const SMOKE: Spray = Spray {
    count: 9.0,
    speed: 1.0,
    scatter: 4.0,
    gravity: -4.0,
    seconds: 0.9,
    radius_m: [0.2, 0.6],
    colour: fading(paint(rgb(0x3a3044), 0.7)),
    ..DUST
};

pub(crate) const FIRE: Spray = Spray {
    count: 16.0,
    figure: Figure::Flame,
    speed: 2.0,
    scatter: 1.5,
    gravity: -7.0,
    drag: 3.0,
    seconds: 0.38,
    radius_m: [0.3, 0.16],
    colour: [Vec4::new(1.0, 0.78, 0.22, 0.75), Vec4::new(0.8, 0.08, 0.03, 0.6)],
    ..Spray::ONE
};

pub(crate) const BLAST: Spray =
    Spray { count: 22.0, speed: 2.0, scatter: 11.0, drag: 7.0, seconds: 0.5, radius_m: [0.65, 0.3], ..FIRE };

/// Small stars that rise, to be tinted.
pub(crate) const MOTES: Spray = Spray {
    count: 14.0,
    figure: Figure::Star,
    speed: 1.5,
    scatter: 2.0,
    gravity: -3.0,
    drag: 2.0,
    seconds: 0.7,
    radius_m: [0.22, 0.06],
    colour: [paint(WHITE, 1.0); 2],
    ..Spray::ONE
};

pub(crate) const GUARD_BLUE: Vec3 = rgb(0x7fd8ff);
pub(crate) const HEAL_GREEN: Vec3 = rgb(0x6dffa0);
pub(crate) const FIRE_ORANGE: Vec3 = rgb(0xff8a2b);
pub(crate) const DANGER_RED: Vec3 = rgb(0xff2d4d);
