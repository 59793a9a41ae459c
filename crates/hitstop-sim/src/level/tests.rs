use super::*;
use glam::vec3;

const TICK_S: f32 = 1.0 / 60.0;

fn block(kind: BlockKind, min: [f32; 3], max: [f32; 3]) -> Block {
    Block { bounds: Aabb { min: min.into(), max: max.into() }, kind }
}

fn on_floor(blocks: &[Block]) -> Level {
    Level::new([&[block(BlockKind::Floor, [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])], blocks].concat())
}

fn body(position: Vec3, velocity: Vec3, footing: Footing) -> Mover {
    Mover { position, velocity, footing, radius_m: 0.4, height_m: 1.8, step_m: 0.35 }
}

fn tick(mover: &mut Mover, level: &Level) {
    if mover.footing == Footing::Air {
        mover.velocity.y -= 35.0 * TICK_S;
    }
    mover.advance(level, TICK_S);
}

fn after(ticks: u32, mut mover: Mover, level: &Level) -> Mover {
    (0..ticks).for_each(|_| tick(&mut mover, level));
    mover
}

#[test]
fn a_walker_slides_along_a_wall() {
    let level = on_floor(&[block(BlockKind::Solid, [2.0, 0.0, -20.0], [2.01, 3.0, 20.0])]);
    let end = after(60, body(Vec3::ZERO, vec3(6.0, 0.0, 6.0), Footing::Ground), &level);
    assert!(end.position.distance(vec3(1.6, 0.0, 6.0)) < 1e-4, "{end:?}");
    assert_eq!((end.velocity, end.footing), (vec3(0.0, 0.0, 6.0), Footing::Ground));
}

#[test]
fn a_ramp_is_walked_both_ways_at_level_speed() {
    let level = on_floor(&[
        block(BlockKind::Ramp(Toward::PlusX), [1.0, 0.0, -2.0], [4.0, 3.0, 2.0]),
        block(BlockKind::Solid, [4.0, 0.0, -2.0], [9.0, 3.0, 2.0]),
    ]);
    let mut mover = body(Vec3::ZERO, Vec3::ZERO, Footing::Ground);
    for (speed, end) in [(6.0, vec3(6.0, 3.0, 0.0)), (-6.0, Vec3::ZERO)] {
        mover.velocity.x = speed;
        for _ in 0..60 {
            tick(&mut mover, &level);
            assert_eq!((mover.velocity, mover.footing), (Vec3::X * speed, Footing::Ground), "{mover:?}");
        }
        assert!(mover.position.distance(end) < 0.01 && mover.position.y == end.y, "{mover:?}");
    }
}

#[test]
fn a_platform_is_passed_from_below_and_landed_on_from_above() {
    let level = on_floor(&[block(BlockKind::Platform, [-2.0, 0.9, -2.0], [2.0, 1.1, 2.0])]);
    let top = after(60, body(Vec3::ZERO, Vec3::Y * 10.0, Footing::Ground), &level);
    assert_eq!((top.position.y, top.velocity.y, top.footing), (1.1, 0.0, Footing::Platform));
    let dropped = after(60, body(Vec3::Y * 1.05, Vec3::ZERO, Footing::Air), &level);
    assert_eq!((dropped.position.y, dropped.footing), (0.0, Footing::Ground));
}

#[test]
fn a_trapped_body_leaves_by_the_shallowest_way() {
    let level = on_floor(&[block(BlockKind::Solid, [0.0, 0.0, -5.0], [5.0, 5.0, 5.0])]);
    let mut mover = after(1, body(Vec3::X * 0.5, Vec3::ZERO, Footing::Air), &level);
    assert!(mover.position.distance(Vec3::X * -0.4) < 1e-5, "{mover:?}");
    mover.shove(&level, glam::Vec2::ONE);
    assert!(mover.position.distance(vec3(-0.4, 0.0, 1.0)) < 1e-5 && mover.velocity == Vec3::ZERO, "{mover:?}");
}
