//! Random input and launches, on random levels.

use super::scenes::*;
use super::*;
use crate::shape::tests::{Dice, mirrored};
use crate::shape::{flat, raised};
use glam::Vec2;

/// Runs, jumps, stands, is shoved and is launched at up to 100 m/s.
struct Player {
    dice: Dice,
    stick: Vec2,
    /// -1 for one who plays the mirror image.
    side: f32,
}

impl Player {
    fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed), stick: Vec2::ZERO, side: 1.0 }
    }

    fn play(&mut self, mover: &mut Mover, level: &Level) {
        let (dice, flip) = (&mut self.dice, vec3(self.side, 1.0, 1.0));
        if dice.chance(0.04) {
            self.stick = flat(dice.tidy_point(1.0) * flip) * [0.02, 3.0, 12.0, 30.0][dice.between(0.0, 4.0) as usize];
        }
        let grip = if mover.footing == Footing::Air { 0.03 } else { 1.0 };
        mover.velocity = raised(flat(mover.velocity).lerp(self.stick, grip), mover.velocity.y);
        match dice.between(0.0, 200.0) as u8 {
            0 | 1 => mover.velocity = (dice.tidy_point(1.0) * flip).normalize_or_zero() * dice.between(10.0, 100.0),
            2 | 3 => mover.velocity.y = 10.0,
            4..10 => mover.shove(level, flat(dice.point(0.3) * flip)),
            _ => {}
        }
        tick(mover, level);
    }
}

/// How many levels to try: a few, or as many as `HITSTOP_SOAK` says.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("HITSTOP_SOAK").map_or(18, |count| count.parse().unwrap())
}

/// Left alone, it comes to stand; and from there it can get away, by walking or jumping.
fn assert_not_stuck(mover: Mover, level: &Level, context: &str) {
    let falling =
        std::iter::successors(Some(Mover { velocity: Vec3::ZERO, footing: Footing::Air, ..mover }), |mover| {
            Some(after(1, *mover, level))
        });
    let rest = falling.take(300).find(|mover| mover.footing != Footing::Air);
    let rest = rest.unwrap_or_else(|| panic!("{context}: never lands"));
    let ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y, mover.position - rest.position];
    let moves =
        |way: Vec3| after(6, Mover { velocity: way * 6.0, ..rest }, level).position.distance(rest.position) > 0.02;
    assert!(ways.into_iter().any(moves), "{context}: {rest:?} cannot move");
}

#[test]
fn nobody_ends_up_inside_or_beneath_a_mesh_or_stuck() {
    for seed in seeds() {
        let origin = if seed % 4 == 3 { vec3(3900.0, 100.0, -3900.0) } else { Vec3::ZERO };
        let (level, ground, crates) = yard(seed, origin);
        let (mut player, mut mover) = (Player::new(seed), body(origin + Vec3::Y * 7.0, Vec3::ZERO, Footing::Air));
        for tick in 0..6000 {
            let was = mover;
            player.play(&mut mover, &level);
            let (feet, context) = (mover.position - origin, || format!("seed {seed}, tick {tick}: {was:?} {mover:?}"));
            assert!(flat(feet).abs().max_element() < YARD_M - 0.39 && feet.y < 7.21, "{}: out", context());
            assert!(ground.ray(feet + Vec3::Y * 0.01, feet - Vec3::Y * 30.0).is_some(), "{}: beneath", context());
            let is_in = |solid: &Crate| [0.01, 0.9, 1.79].into_iter().any(|up| solid.contains(feet + Vec3::Y * up));
            assert!(!crates.iter().any(is_in), "{}: inside", context());
            assert!(mover.footing == Footing::Air || mover.velocity.y == 0.0, "{}", context());
            if tick % 200 == 0 {
                assert_not_stuck(mover, &level, &context());
            }
        }
    }
}

#[test]
fn blocks_hold_everybody_out_and_mirror_exactly() {
    let mirror = |block: &Block| Block {
        bounds: Aabb::spanning(mirrored(block.bounds.min), mirrored(block.bounds.max)),
        kind: match block.kind {
            BlockKind::Ramp(Toward::PlusX) => BlockKind::Ramp(Toward::MinusX),
            BlockKind::Ramp(Toward::MinusX) => BlockKind::Ramp(Toward::PlusX),
            kind => kind,
        },
    };
    for seed in seeds() {
        let level = Level::new(clutter(seed));
        let image = Level::new(level.blocks().iter().rev().map(mirror).collect());
        let (mut player, mut twin) = (Player::new(seed), Player { side: -1.0, ..Player::new(seed) });
        let [mut mover, mut other] = [body(Vec3::Y * 9.0, Vec3::ZERO, Footing::Air); 2];
        for tick in 0..6000 {
            player.play(&mut mover, &level);
            twin.play(&mut other, &image);
            let (feet, context) = (mover.position, || format!("seed {seed}, tick {tick}: {mover:?}"));
            let back = Mover { position: mirrored(other.position), velocity: mirrored(other.velocity), ..other };
            assert_eq!(mover, back, "{}", context());
            assert!(flat(feet).abs().max_element() < YARD_M - 0.4 && (0.0..10.2).contains(&feet.y), "{}", context());
            assert!(!level.traps(feet + Vec3::Y * 0.005, 0.395, 1.79), "{}: inside", context());
            if tick % 200 == 0 {
                assert_not_stuck(mover, &level, &context());
            }
        }
    }
}

#[test]
fn a_wall_without_thickness_stops_any_speed() {
    let corners = [vec3(1.0, -5.0, -500.0), vec3(1.0, 500.0, -500.0), vec3(1.0, 500.0, 500.0), vec3(1.0, -5.0, 500.0)];
    let level = Level::of_triangles([&quad(corners)[..], &terrain(500.0, 3, |_, _| 0.0)].concat());
    for seed in 0..2000 {
        let dice = &mut Dice::new(seed);
        let footing = if seed % 2 == 0 { Footing::Air } else { Footing::Ground };
        let end = after(1, body(Vec3::ZERO, dice.point(10_000.0), footing), &level);
        assert!(end.position.x <= 0.601 && end.position.y >= 0.0, "seed {seed}: {end:?}");
    }
}

#[test]
fn seams_and_slopes_never_slow_a_walker_or_lift_it_off() {
    let tile = |index: i32| vec3((index % 40 - 20) as f32 * 0.7, -1.0, (index / 40 - 20) as f32 * 0.7);
    let tiles = (0..1600).map(|at| block(BlockKind::Solid, tile(at).into(), (tile(at) + vec3(0.7, 1.0, 0.7)).into()));
    let meshes = [terrain(14.0, 9, hills), terrain(14.0, 100, hills), terrain(14.0, 28, |x, z| x * 0.7 + z * 0.5)];
    for level in meshes.map(Level::of_triangles).into_iter().chain([Level::new(tiles.collect())]) {
        for seed in 0..100 {
            let dice = &mut Dice::new(seed);
            let start = level.stand(dice.tidy_point(3.0).with_y(20.0), 0.4, 1.8, 40.0).unwrap();
            let velocity = dice.tidy_point(1.0).with_y(0.0) * dice.between(0.1, 10.0);
            let mut mover = body(start, velocity, Footing::Ground);
            for _ in 0..60 {
                tick(&mut mover, &level);
                assert_eq!((mover.velocity, mover.footing), (velocity, Footing::Ground), "seed {seed}: {mover:?}");
                assert!(level.ground_below(mover.position + Vec3::Y * 0.01, 0.07).is_some(), "seed {seed}: {mover:?}");
            }
            assert!(flat(mover.position - start - velocity).length() < 0.01, "seed {seed}: {mover:?}");
        }
    }
}

#[test]
fn rays_agree_with_parry() {
    use parry3d::query::{Ray, RayCast};
    let (level, ..) = yard(2, Vec3::ZERO);
    for seed in 0..300 {
        let dice = &mut Dice::new(seed);
        let (from, way) = (dice.point(8.0), dice.tidy_point(1.0) * 20.0);
        let ray = Ray::new(from.to_array().into(), way.to_array().into());
        let casts = level.triangles().iter().filter_map(|triangle| {
            let [a, b, c] = triangle.corners.map(|corner| corner.to_array().into());
            parry3d::shape::Triangle::new(a, b, c).cast_local_ray(&ray, 1.0, true)
        });
        let ours = level.ray(from, from + way).map_or(2.0, |touch| touch.share);
        assert!((ours - casts.fold(2.0, f32::min)).abs() < 1e-3, "seed {seed}");
    }
}

#[test]
fn no_ray_slips_between_triangles() {
    let level = Level::of_triangles(terrain(10.0, 20, hills));
    let dice = &mut Dice::new(1);
    for &Triangle { corners: [a, b, _], .. } in level.triangles().iter().filter(|it| it.corners[0].length() < 8.0) {
        for target in [a, a.lerp(b, dice.unit())] {
            let way = dice.tidy_point(50.0).with_y(-200.0);
            assert!(level.ray(target - way, target + way).is_some(), "{target}");
        }
    }
}
