//! Random shapes, against `parry3d` and against their mirror images.

use super::*;
use parry3d::math::{Pose, Vector};
use parry3d::query::{PointQuery, Ray, RayCast};
use parry3d::shape::{Capsule, Cone, Cuboid};

fn theirs(v: Vec3) -> Vector {
    v.to_array().into()
}

fn line(dice: &mut Dice) -> Segment {
    let a = dice.tidy_point(1.5);
    Segment { a, b: if dice.chance(0.15) { a } else { a + dice.tidy_point(1.0) } }
}

fn solid(dice: &mut Dice) -> Solid {
    let (wide, tall) = (dice.between(0.02, 0.8), dice.between(0.02, 0.8));
    let Segment { a, b } = line(dice);
    let shape = match dice.between(0.0, 4.0) as u8 {
        _ if a.distance(b) < 0.05 => Shape::Capsule { radius_m: wide },
        0 => Shape::Capsule { radius_m: wide },
        1 => Shape::Box { half_width_m: wide, half_height_m: tall },
        2 => Shape::Cone { spread: wide * 2.0 },
        _ => Shape::Ray,
    };
    Solid { shape, at: Placement { a, b, up: (b - a).cross(dice.point(1.0)).normalize_or(Vec3::Y) } }
}

/// By `parry3d`, how far a point is from the solid.
fn their_distance_m(Solid { shape, at }: Solid, point: Vec3) -> f32 {
    let (forward, half_m) = ((at.b - at.a).normalize_or_zero(), at.a.distance(at.b) / 2.0);
    let local = [at.up.cross(forward), -forward, at.up].map(|axis| axis.dot(point - at.a.midpoint(at.b))).into();
    let capsule = |radius_m| Capsule::new(theirs(at.a), theirs(at.b), radius_m);
    match shape {
        Shape::Capsule { radius_m } => capsule(radius_m).distance_to_local_point(theirs(point), true),
        Shape::Ray => capsule(0.0).segment.distance_to_local_point(theirs(point), true),
        Shape::Box { half_width_m, half_height_m } => {
            Cuboid::new([half_width_m, half_m, half_height_m].into()).distance_to_local_point(local, true)
        }
        Shape::Cone { spread } => Cone::new(half_m, 2.0 * half_m * spread).distance_to_local_point(local, true),
    }
}

#[test]
fn gaps_agree_with_parry() {
    let mut touching = 0;
    for seed in 0..3000 {
        let dice = &mut Dice::new(seed);
        let (solid, line, radius_m) = (solid(dice), line(dice), dice.between(0.05, 0.5));
        // Its point queries are exact, where its iterative ones are not. The distance is convex along the line.
        let (mut low, mut high) = (0.0, 1.0);
        let from_line = |share| their_distance_m(solid, line.at(share));
        for _ in 0..24 {
            let (early, late) = ((2.0 * low + high) / 3.0, (low + 2.0 * high) / 3.0);
            (low, high) = if from_line(early) < from_line(late) { (low, late) } else { (early, high) };
        }
        let (gap, expected_m) = (solid.gap(line, radius_m), from_line(low) - radius_m);
        assert!((gap.distance_m.max(-radius_m) - expected_m).abs() < 3e-4, "seed {seed}: {gap:?}, not {expected_m}");
        let hurtbox = Capsule::new(theirs(line.a), theirs(line.b), radius_m);
        for side_m in [their_distance_m(solid, gap.point), hurtbox.distance_to_local_point(theirs(gap.point), true)] {
            assert!((side_m - expected_m.max(0.0) / 2.0).abs() < 1e-3 || expected_m < 0.0, "seed {seed}: {gap:?}");
        }
        touching += u32::from(gap.distance_m <= 0.0);
    }
    assert!(touching > 200, "{touching}");
}

#[test]
fn shots_agree_with_parry() {
    let mut hits = 0;
    for seed in 0..3000 {
        let dice = &mut Dice::new(seed);
        let (line, radius_m, from) = (line(dice), dice.between(0.05, 0.5), dice.tidy_point(4.0));
        let way = (line.a + dice.tidy_point(0.6) - from) * dice.between(0.5, 30.0);
        let ray = Ray::new(theirs(from), theirs(way));
        let cast = |m| Capsule::new(theirs(line.a), theirs(line.b), m).cast_ray(&Pose::IDENTITY, &ray, 1.0, true);
        let share = Solid { shape: Shape::Ray, at: placed(from, from + way) }.entry(line, radius_m);
        let [early, ours, late] = [cast(radius_m + 0.01), share, cast(radius_m - 0.01)].map(|at| at.unwrap_or(2.0));
        assert!(early <= ours && ours <= late, "seed {seed}: {early} {ours} {late}");
        hits += u32::from(share.is_some());
    }
    assert!(hits > 500, "{hits}");
}

struct Swing {
    solid: Solid,
    to: Placement,
    hurtboxes: [Segment; 4],
}

impl Swing {
    const RADIUS_M: f32 = 0.14;

    fn new(seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let (solid, shift) = (solid(dice), dice.tidy_point(2.0));
        let turn = Frame { origin: shift, facing: turned(Vec2::Y, dice.between(-1.0, 1.0)) };
        let to = if dice.chance(0.2) { solid.at } else { turn.place(solid.at) };
        Self { solid, to, hurtboxes: std::array::from_fn(|_| line(dice)) }
    }

    fn nearest(&self, within_m: f32) -> Option<(usize, Gap)> {
        sweep::nearest(self.solid.shape, self.solid.at, self.to, &self.hurtboxes, |_| Self::RADIUS_M, within_m)
    }

    /// The least gap in each of many moments.
    fn gaps_m(&self) -> impl Iterator<Item = f32> {
        (0..=200).map(|step| {
            let solid = Solid { at: self.solid.at.lerp(self.to, step as f32 / 200.0), ..self.solid };
            self.hurtboxes.map(|line| solid.gap(line, Self::RADIUS_M).distance_m).into_iter().fold(f32::MAX, f32::min)
        })
    }
}

#[test]
fn nothing_passes_through_a_hurtbox_and_nothing_hits_from_afar() {
    for seed in 0..1500 {
        let swing = Swing::new(seed);
        // The start belongs to the tick before.
        let is_clear_at_first = swing.gaps_m().next() > Some(0.0);
        let least_m = swing.gaps_m().fold(f32::MAX, f32::min);
        match swing.nearest(0.0) {
            Some(_) => assert!(least_m < 0.01, "seed {seed}: hit from {least_m}"),
            None => assert!(least_m > -0.04 || !is_clear_at_first, "seed {seed}: missed at {least_m}"),
        }
        let near = swing.nearest(0.3);
        assert!(near.is_some() || least_m > 0.2 || swing.gaps_m().next() < Some(0.3), "seed {seed}: {least_m}");
        assert_eq!(near.filter(|(_, gap)| gap.distance_m <= 0.0), swing.nearest(0.0), "seed {seed}");
    }
}

#[test]
fn a_mirrored_swing_gives_the_mirrored_result_exactly() {
    let mirror = |at: Placement| Placement { a: mirrored(at.a), b: mirrored(at.b), up: mirrored(at.up) };
    for seed in 0..20_000 {
        let swing = Swing::new(seed);
        let image = Swing {
            solid: Solid { at: mirror(swing.solid.at), ..swing.solid },
            to: mirror(swing.to),
            hurtboxes: swing.hurtboxes.map(|line| Segment { a: mirrored(line.a), b: mirrored(line.b) }),
        };
        let back = image.nearest(0.3).map(|(index, gap)| (index, Gap { point: mirrored(gap.point), ..gap }));
        assert_eq!(swing.nearest(0.3), back, "seed {seed}");
    }
}
