//! Sparks, smoke and flames.

use crate::picture::{Figure, Picture};
use crate::random::Dice;
use glam::{Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

/// At this many, no more start.
const MAX_PARTICLES: usize = 1500;

/// How a particle is turned.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Lie {
    /// Toward the eye.
    Facing,
    /// Drawn out along its way.
    Streak,
    /// Square to the direction of its spray.
    Across,
}

/// A number of particles that start together. Each pair runs from the start of a particle's life to its end.
#[derive(Clone, Copy)]
pub(crate) struct Spray {
    pub count: f32,
    pub figure: Figure,
    pub lie: Lie,
    /// Along the spray's direction, in m/s.
    pub speed: f32,
    /// In any direction, in m/s.
    pub scatter: f32,
    /// In m/s²; below 0 it rises.
    pub gravity: f32,
    /// The share of its speed that it loses in a second, as a rate.
    pub drag: f32,
    pub seconds: f32,
    pub radius_m: [f32; 2],
    pub colour: [Vec4; 2],
}

impl Spray {
    /// One still glow, to build others from.
    pub(crate) const ONE: Self = Self {
        count: 1.0,
        figure: Figure::Glow,
        lie: Lie::Facing,
        speed: 0.0,
        scatter: 0.0,
        gravity: 0.0,
        drag: 0.0,
        seconds: 0.2,
        radius_m: [1.0, 1.0],
        colour: [Vec4::ONE, Vec4::ZERO],
    };

    /// Larger and faster by `factor`.
    pub(crate) fn scaled(self, factor: f32) -> Self {
        let radius_m = self.radius_m.map(|radius_m| radius_m * factor);
        Self { speed: self.speed * factor, scatter: self.scatter * factor, radius_m, ..self }
    }

    /// As a stream of `count` a second, for `seconds`.
    pub(crate) fn over(self, seconds: f32) -> Self {
        Self { count: self.count * seconds, ..self }
    }

    pub(crate) fn tinted(self, colour: Vec3) -> Self {
        Self { colour: self.colour.map(|shade| shade * colour.extend(1.0)), ..self }
    }
}

struct Particle {
    spray: Spray,
    position: Vec3,
    velocity: Vec3,
    direction: Vec3,
    turn: Vec2,
    /// From 0 to 1.
    age: f32,
}

pub(crate) struct Particles {
    live: Vec<Particle>,
    pub dice: Dice,
}

impl Particles {
    pub(crate) fn new() -> Self {
        Self { live: Vec::new(), dice: Dice::new(1) }
    }

    /// Starts a spray along the unit vector `direction`.
    pub(crate) fn emit(&mut self, spray: Spray, position: Vec3, direction: Vec3) {
        self.emit_from(spray, |_| (position, direction));
    }

    /// Starts a spray, with a place and a direction picked for each particle.
    pub(crate) fn emit_from(&mut self, spray: Spray, mut pick: impl FnMut(&mut Dice) -> (Vec3, Vec3)) {
        let dice = &mut self.dice;
        for _ in 0..dice.round(spray.count).min(MAX_PARTICLES - self.live.len()) {
            let (position, direction) = pick(dice);
            let velocity = (direction * spray.speed + dice.direction() * spray.scatter) * dice.between(0.45, 1.0);
            let spray = Spray { seconds: spray.seconds * dice.between(0.75, 1.1), ..spray };
            let turn = Vec2::from_angle(dice.between(0.0, TAU));
            self.live.push(Particle { spray, position, velocity, direction, turn, age: 0.0 });
        }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        self.live.retain_mut(|particle| {
            let Spray { gravity, drag, .. } = particle.spray;
            particle.velocity = (particle.velocity - Vec3::Y * gravity * seconds) / (1.0 + drag * seconds);
            particle.position += particle.velocity * seconds;
            particle.age += seconds / particle.spray.seconds;
            particle.age < 1.0
        });
    }

    pub(crate) fn draw(&self, picture: &mut Picture) {
        let (right, up) = picture.eye.axes();
        for &Particle { spray, position, velocity, direction, turn, age } in &self.live {
            let grown = 1.0 - (1.0 - age).powi(3);
            let radius_m = spray.radius_m[0] + (spray.radius_m[1] - spray.radius_m[0]) * grown;
            // What drifts up to the eye would fill the picture.
            let clear = ((position.distance(picture.eye.position) - 1.0) * 0.5).clamp(0.0, 1.0);
            let colour = spray.colour[0].lerp(spray.colour[1], age) * (1.0 - age.powi(4)) * clear;
            let (across, along) = match spray.lie {
                Lie::Facing if spray.figure == Figure::Puff => (right, up),
                Lie::Facing if spray.figure == Figure::Flame => (right * 1.1, up * 1.55),
                Lie::Facing => (right * turn.x + up * turn.y, up * turn.x - right * turn.y),
                Lie::Across => direction.any_orthonormal_pair(),
                Lie::Streak => {
                    let reach = velocity * 0.028 + velocity.normalize_or_zero() * radius_m;
                    picture.beam(spray.figure, position - reach, position + reach, radius_m, colour);
                    continue;
                }
            };
            picture.sprites.centred(spray.figure, position, (across * radius_m, along * radius_m), colour);
        }
    }
}
