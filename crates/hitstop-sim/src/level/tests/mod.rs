mod properties;
mod scenes;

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

/// The same boxes as blocks, and as a mesh.
fn both_ways(boxes: &[Block]) -> [Level; 2] {
    let level = on_floor(boxes);
    let crates = level.blocks().iter().map(|block| scenes::Crate::upright(block.bounds.min, block.bounds.max));
    [Level::of_triangles(crates.flat_map(scenes::Crate::triangles).collect()), level]
}

#[test]
fn stairs_are_walked_up_and_down_at_any_speed() {
    let step =
        |at: u8| block(BlockKind::Solid, [1.0 + f32::from(at) * 0.3, 0.0, -9.0], [9.0, f32::from(at + 1) * 0.25, 9.0]);
    for level in both_ways(&(0..12).map(step).collect::<Vec<_>>()) {
        for (speed, ticks) in [(1.0, 360), (9.0, 40), (30.0, 12)] {
            let mut mover = body(Vec3::ZERO, Vec3::ZERO, Footing::Ground);
            for (way, end) in [(vec3(1.0, 0.0, 0.5), vec3(6.0, 3.0, 3.0)), (vec3(-1.0, 0.0, -0.5), Vec3::ZERO)] {
                mover.velocity = way * speed;
                for _ in 0..ticks {
                    tick(&mut mover, &level);
                    assert_eq!((mover.velocity, mover.footing), (way * speed, Footing::Ground), "{mover:?}");
                }
                assert!(mover.position.distance(end) < 0.05 && mover.position.y == end.y, "{mover:?}");
            }
        }
    }
}

#[test]
fn a_ledge_is_stepped_onto_only_if_it_is_low_and_has_room_above() {
    for (ledge_m, ceiling_m, end_x) in [(0.35, 9.0, 5.0), (0.36, 9.0, 1.6), (0.2, 2.05, 5.0), (0.2, 1.95, 1.6)] {
        let ledge = block(BlockKind::Solid, [2.0, 0.0, -9.0], [9.0, ledge_m, 9.0]);
        for level in both_ways(&[ledge, block(BlockKind::Solid, [-9.0, ceiling_m, -9.0], [9.0, 10.0, 9.0])]) {
            let end = after(60, body(Vec3::ZERO, Vec3::X * 5.0, Footing::Ground), &level);
            assert!((end.position.x - end_x).abs() < 0.01, "{ledge_m} under {ceiling_m}: {end:?}");
        }
    }
}

#[test]
fn a_ceiling_ends_a_jump_but_not_the_run() {
    for level in both_ways(&[block(BlockKind::Solid, [-9.0, 2.0, -9.0], [9.0, 3.0, 9.0])]) {
        let end = after(2, body(Vec3::ZERO, vec3(3.0, 10.0, 0.0), Footing::Ground), &level);
        assert!(end.position.distance(vec3(0.1, 0.2, 0.0)) < 1e-5 && end.velocity == Vec3::X * 3.0, "{end:?}");
    }
}

#[test]
fn the_least_launch_leaves_the_ground_even_uphill() {
    let level = on_floor(&[block(BlockKind::Ramp(Toward::PlusX), [0.0, 0.0, -2.0], [9.0, 9.0, 2.0])]);
    for start in [Vec3::NEG_X * 5.0, vec3(2.0, 2.0, 0.0)] {
        let end = after(1, body(start, vec3(9.0, 0.05, 0.0), Footing::Ground), &level);
        assert_eq!((end.footing, end.velocity), (Footing::Air, vec3(9.0, 0.05, 0.0)));
        assert!(end.position.y > start.y && (end.position.x - start.x - 0.15).abs() < 1e-5, "{end:?}");
    }
}

#[test]
fn a_cliff_cannot_be_climbed_or_clung_to() {
    let level = Level::of_triangles(scenes::terrain(10.0, 40, |x, _| x.max(0.0) * 1.5));
    let (mut mover, mut jumps) = (body(Vec3::NEG_X, Vec3::ZERO, Footing::Ground), 0);
    for now in 0..900 {
        mover.velocity.x = 9.0;
        if now > 300 && mover.footing != Footing::Air {
            (mover.velocity.y, jumps) = (10.0, jumps + 1);
        }
        tick(&mut mover, &level);
        assert!(mover.position.y < if now > 300 { 1.6 } else { 0.01 }, "{mover:?}");
    }
    assert!(jumps > 5, "{jumps}");
}

#[test]
fn a_mesh_platform_holds_only_from_above() {
    let slope = scenes::terrain(2.0, 4, |x, _| 1.0 + x * 0.2).into_iter().map(|it| Triangle { one_way: true, ..it });
    let level = Level::of_triangles(slope.collect()).with_blocks(on_floor(&[]).blocks().to_vec());
    let top = after(60, body(Vec3::ZERO, Vec3::Y * 10.0, Footing::Ground), &level);
    let uphill = after(30, Mover { velocity: Vec3::X * 3.0, ..top }, &level);
    assert!(uphill.footing == Footing::Platform && (uphill.position.y - 1.3).abs() < 0.01, "{uphill:?}");
    let dropped = after(60, body(uphill.position - Vec3::Y * 0.05, Vec3::ZERO, Footing::Air), &level);
    assert_eq!((dropped.position.y, dropped.footing), (0.0, Footing::Ground));
    assert!(level.ray(Vec3::Y * 0.5, Vec3::Y * 5.0).is_none());
    assert!(level.ray(Vec3::Y * 5.0, Vec3::Y * 0.5).is_some_and(|touch| touch.one_way));
}

#[test]
fn a_ray_may_start_on_a_surface() {
    for level in both_ways(&[]) {
        assert_eq!(level.ground_below(Vec3::ZERO, 1.0), Some(0.0));
        assert_eq!((level.ray(Vec3::ZERO, Vec3::ONE), level.ray(Vec3::ZERO, Vec3::X)), (None, None));
    }
}
