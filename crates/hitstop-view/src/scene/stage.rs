//! The arena's meshes: its blocks exactly as they collide, trimmed with light, and scenery far from any of them.

use super::model::Model;
use crate::mesh::{Mesh, Paint, rectangle};
use crate::random::Dice;
use glam::Vec3;
use hitstop_pack::LevelLook;
use hitstop_sim::level::{Block, BlockKind, Level, Toward};
use hitstop_sim::rules::{Arena, Plane};
use hitstop_sim::shape::Aabb;
use std::f32::consts::TAU;

/// A floor that is wider than this has no edge in sight, so scenery stands on it.
const ENDLESS_M: f32 = 400.0;

/// Blocks of the level, each with its linear colour.
pub(crate) fn level<'a>(blocks: impl IntoIterator<Item = (&'a Block, Vec3)>, accent: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (block, colour) in blocks {
        let Aabb { min, max } = block.bounds;
        let top =
            rectangle(min, max, max.y).map(|corner| if is_foot(block, corner) { corner.with_y(min.y) } else { corner });
        mesh.prism(&rectangle(min, max, min.y), &top, Paint::plain(colour * 0.62), Paint::plain(colour));
        match block.kind {
            BlockKind::Floor | BlockKind::Platform => trim(&mut mesh, block.bounds, Paint::glowing(accent)),
            BlockKind::Solid => trim(&mut mesh, block.bounds, Paint::plain((colour * 1.6).lerp(Vec3::ONE, 0.08))),
            BlockKind::Ramp(_) => {}
        }
    }
    mesh
}

/// What a level's file shows: all but its platforms, and those. If it cannot be drawn, its bare triangles are.
pub(crate) fn of_file(look: &LevelLook, level: &Level, flaws: &mut Vec<String>) -> (Mesh, Mesh) {
    let (path, load) = (look.model.path(), |nodes| Model::load_still(&look.model, nodes));
    match load(&look.nodes).and_then(|solid| Ok((solid, load(&look.platform_nodes)?))) {
        Ok((solid, one_way)) => {
            flaws.extend(solid.flaws.iter().chain(&one_way.flaws).map(|flaw| format!("{path}: {flaw}")));
            (solid.mesh, one_way.mesh)
        }
        Err(why) => {
            flaws.push(format!("The level is shown bare: {path}: {why:#}"));
            let mut bare = Mesh::default();
            level.triangles().iter().for_each(|it| bare.face(&it.corners, Vec3::ZERO, Paint::plain(Vec3::splat(0.3))));
            (bare, Mesh::default())
        }
    }
}

/// Whether a corner of the block's box is at the low end of a ramp.
fn is_foot(block: &Block, corner: Vec3) -> bool {
    let Aabb { min, max } = block.bounds;
    match block.kind {
        BlockKind::Ramp(Toward::PlusX) => corner.x == min.x,
        BlockKind::Ramp(Toward::MinusX) => corner.x == max.x,
        BlockKind::Ramp(Toward::PlusZ) => corner.z == min.z,
        BlockKind::Ramp(Toward::MinusZ) => corner.z == max.z,
        _ => false,
    }
}

/// A thin band around the top of a block, so that its edges read at a glance.
fn trim(mesh: &mut Mesh, Aabb { min, max }: Aabb, paint: Paint) {
    let width_m = ((max - min).min_element() * 0.25).min(0.12);
    let corners = rectangle(min, max, max.y);
    let inward = |corner: Vec3| corner + ((min + max) * 0.5 - corner).signum() * width_m;
    for (at, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let band = Aabb::spanning(corners[at], corners[next]).union(Aabb::point(inward(corners[at]))).grown(0.012);
        mesh.cuboid(band.min, band.max, paint);
    }
}

/// Rock under the floor, and islands, pillars and mountains around it, beyond where anybody can go.
pub(crate) fn scenery(arena: &Arena, plane: Plane, stone: Vec3, accent: Vec3) -> Mesh {
    let (mut mesh, mut dice) = (Mesh::default(), Dice::new(arena.name.bytes().map(u64::from).sum()));
    let floor = arena.level.blocks().iter().find(|block| block.kind == BlockKind::Floor).map(|floor| floor.bounds);
    let is_endless = |floor: &Aabb| (floor.max - floor.min).max_element() > ENDLESS_M;
    if let Some(floor) = floor.filter(|floor| !is_endless(floor)) {
        underside(&mut mesh, floor, stone, &mut dice);
    }
    let reach = arena.bounds.unwrap_or(arena.blast_zone);
    let (centre, half) = (reach.centre(), (reach.max - reach.min) * 0.5);
    let nearest_m = if plane == Plane::Line { 70.0 } else { half.x.max(half.z) + 16.0 };
    let ground = floor.map_or(0.0, |floor| floor.max.y);
    const COUNT: usize = 44;
    for index in 0..COUNT {
        let (sin, cos) = ((index as f32 + dice.between(0.0, 0.8)) / COUNT as f32 * TAU).sin_cos();
        let away_m = dice.between(0.0, 130.0);
        let at = centre.with_y(ground) + Vec3::new(sin, 0.0, cos) * (nearest_m + away_m);
        let size_m = dice.between(2.0, 4.0) + away_m * 0.045;
        if plane == Plane::Line && at.z > -18.0 {
            continue;
        } else if index % 2 == 0 {
            pillar(&mut mesh, at + Vec3::Y * dice.between(-1.5, 4.0) * size_m, size_m * 0.5, stone, accent, &mut dice);
        } else {
            island(&mut mesh, at + Vec3::Y * dice.between(-3.0, 4.0) * size_m, size_m * 1.3, stone, accent, &mut dice);
        }
    }
    for index in 0..COUNT {
        let (sin, cos) = ((index as f32 + dice.between(0.0, 0.9)) / COUNT as f32 * TAU).sin_cos();
        let at = centre.with_y(ground) + Vec3::new(sin, 0.0, cos) * (nearest_m + dice.between(170.0, 280.0));
        mountain(&mut mesh, at + Vec3::Y * dice.between(0.0, 42.0), stone, &mut dice);
    }
    mesh
}

fn hexagon(centre: Vec3, radius_m: f32, turn_rad: f32) -> [Vec3; 6] {
    std::array::from_fn(|side| {
        let (sin, cos) = (turn_rad + side as f32 * TAU / 6.0).sin_cos();
        centre + Vec3::new(sin, 0.0, cos) * radius_m
    })
}

/// A cone of rock that hangs from `top`.
fn crag(mesh: &mut Mesh, top: Vec3, radius_m: f32, depth_m: f32, stone: Vec3, dice: &mut Dice) {
    let (turn_rad, rock) = (dice.between(0.0, TAU), Paint::plain(stone * dice.between(0.4, 0.75)));
    let tip = top + dice.direction() * radius_m * 0.25 - Vec3::Y * depth_m;
    mesh.prism(&hexagon(tip, radius_m * 0.12, turn_rad), &hexagon(top, radius_m, turn_rad), rock, Paint::plain(stone));
}

fn underside(mesh: &mut Mesh, floor: Aabb, stone: Vec3, dice: &mut Dice) {
    let size = floor.max - floor.min;
    let radius_m = (size.x.min(size.z) * 0.2).min(8.0);
    for _ in 0..40 {
        let along = |dice: &mut Dice, size_m: f32| dice.between(-1.0, 1.0) * (size_m * 0.5 - radius_m);
        let offset = Vec3::new(along(dice, size.x), 0.0, along(dice, size.z));
        let depth_m = radius_m * dice.between(2.0, 3.6) * (1.0 - 1.3 * (offset / size).length());
        crag(mesh, floor.centre().with_y(floor.min.y + 0.05) + offset, radius_m, depth_m, stone, dice);
    }
}

fn island(mesh: &mut Mesh, top: Vec3, radius_m: f32, stone: Vec3, accent: Vec3, dice: &mut Dice) {
    crag(mesh, top, radius_m, radius_m * dice.between(1.2, 1.9), stone, dice);
    for _ in 0..3 {
        let beside = top + (dice.direction() * radius_m * 0.8).with_y(-radius_m * dice.between(0.05, 0.3));
        crag(mesh, beside, radius_m * 0.5, radius_m * dice.between(0.6, 1.2), stone, dice);
    }
    let crystal = Paint { colour: accent * 0.5, glow: accent * 0.55, tinted: false };
    let (waist, tall) = (top + Vec3::Y * radius_m * 0.55, Vec3::Y * radius_m * 0.4);
    for tip in [waist - tall, waist + tall] {
        mesh.prism(&hexagon(tip, 0.0, 0.0), &hexagon(waist, radius_m * 0.16, 0.0), crystal, crystal);
    }
}

fn pillar(mesh: &mut Mesh, top: Vec3, radius_m: f32, stone: Vec3, accent: Vec3, dice: &mut Dice) {
    let (turn_rad, rock) = (dice.between(0.0, TAU), Paint::plain(stone * dice.between(0.45, 0.8)));
    let mut section = |from_m: f32, to_m: f32, width: f32, paint: Paint| {
        let ring = |down_m: f32| hexagon(top - Vec3::Y * down_m, radius_m * width, turn_rad);
        mesh.prism(&ring(to_m), &ring(from_m), paint, paint);
    };
    section(-radius_m * 0.5, -radius_m * 0.25, 0.7, rock);
    section(-radius_m * 0.25, 0.0, 1.25, rock);
    section(0.0, radius_m * 0.7, 1.0, rock);
    section(radius_m * 0.7, radius_m * 0.9, 0.92, Paint::glowing(accent));
    section(radius_m * 0.9, top.y.abs() + 110.0, 1.0, rock);
}

/// A peak with snow on it, whose foot is lost in the haze below.
fn mountain(mesh: &mut Mesh, peak: Vec3, stone: Vec3, dice: &mut Dice) {
    let (turn_rad, slope) = (dice.between(0.0, TAU), dice.between(0.7, 1.1));
    let ring = |down_m: f32| hexagon(peak - Vec3::Y * down_m, down_m * slope, turn_rad);
    let (snow, rock) = (Paint::plain(Vec3::ONE), Paint::plain(stone * Vec3::new(0.1, 0.16, 0.4)));
    let snow_line_m = dice.between(7.0, 14.0);
    mesh.prism(&ring(snow_line_m), &ring(0.0), snow, snow);
    mesh.prism(&ring(120.0), &ring(snow_line_m), rock, rock);
}
