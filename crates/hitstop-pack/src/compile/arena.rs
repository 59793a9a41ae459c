//! An arena's level, pickups and hazards.

use super::hitbox::{self, Traits};
use super::{Context, monster, spawns};
use crate::format;
use crate::level::{Layout, Role};
use crate::library::Item;
use crate::report::Report;
use crate::{ArenaLook, Colour, LevelLook, Model};
use glam::{Vec2, Vec3};
use hitstop_sim::Points;
use hitstop_sim::level::{Block, BlockKind, Level};
use hitstop_sim::rules::{Arena, Hazard, Kind, MAX_COORDINATE_M, Pickup, Plane};
use hitstop_sim::shape::{Aabb, Placement};

const WORLD: Aabb = Aabb { min: Vec3::splat(-MAX_COORDINATE_M), max: Vec3::splat(MAX_COORDINATE_M) };
const BLAST_MARGINS: Aabb = Aabb { min: Vec3::splat(-15.0), max: Vec3::new(15.0, 30.0, 15.0) };
const LEAST_SIZE_M: f32 = 0.0009;
const MAX_FEATURES: usize = 255;

/// What no mode is needed for.
pub(super) fn check_alone(arena: &Item<format::Arena>, cx: &mut Context) {
    let library = cx.library;
    arena.spec.modes.iter().flatten().for_each(|name| _ = library.modes.find("mode", name, cx.report));
    compile(arena, None, &[], cx);
    if library.modes.is_whole()
        && arena.spec.modes.iter().flatten().all(|name| library.modes.get(&name.text).is_some())
        && !library.modes.sound.iter().any(|mode| arena.spec.suits(mode))
    {
        cx.report.add(arena.spec.source.place_of("modes"), "this arena suits no mode", super::SUITING_HELP);
    }
}

pub(super) fn compile(
    item: &Item<format::Arena>,
    mode: Option<&format::Mode>,
    kinds: &[Kind],
    cx: &mut Context,
) -> Option<(Arena, ArenaLook)> {
    let spec = &item.spec;
    let plane = mode.map(|mode| mode.plane).or(spec.plane.0).unwrap_or(Plane::Free);
    cx.report.spend(spec.boxes.len() + spec.ramps.len() + spec.platforms.len(), spec.source.place)?;
    let (blocks, colours): (Vec<_>, Vec<_>) = blocks(spec, cx.report).into_iter().unzip();
    let written = ["boxes", "ramps", "platforms"].into_iter().filter(|key| spec.source.gives(key));
    let written: usize = written.filter_map(|key| Some(spec.source.get(key)?.items().len())).sum();
    let model = spec.level.as_ref().and_then(|path| Model::load(cx.files, path, cx.report));
    let layout = model.as_ref().and_then(|model| layout(model, spec, cx.report));
    let has_ground = if spec.source.gives("level") { layout.is_some() } else { spec.source.get("floor").is_some() };
    let is_whole = has_ground && blocks.len() == written + usize::from(spec.source.gives("floor"));
    let level = layout.map_or(&Level::default(), |layout| &layout.level).with_blocks(blocks);
    let spawns = spawns::compile(spec, layout, plane, cx.report);
    let extent = level.bounds().into_iter().chain(spawns.iter().map(|spawn| Aabb::point(spawn.position)));
    let usual_zone = extent.reduce(Aabb::union).unwrap_or_default().plus(BLAST_MARGINS);
    let blast_zone =
        spec.blast_zone.as_ref().and_then(|zone| region(zone, cx.report)).or(layout.and_then(|it| it.blast_zone));
    for name in [
        spec.pickups.iter().nth(MAX_FEATURES).map(|(name, _)| name),
        spec.hazards.iter().nth(MAX_FEATURES).map(|(name, _)| name),
    ]
    .into_iter()
    .flatten()
    {
        cx.report.add(
            name.place,
            format!("an arena can have at most {MAX_FEATURES} pickups, and as many hazards"),
            "remove some",
        );
    }
    let mut arena = Arena {
        name: item.name.clone(),
        level,
        spawns,
        monsters: Vec::new(),
        bounds: spec.bounds.as_ref().and_then(|bounds| region(bounds, cx.report)).or(layout.and_then(|it| it.bounds)),
        blast_zone: blast_zone
            .unwrap_or(Aabb { min: usual_zone.min.max(WORLD.min), max: usual_zone.max.min(WORLD.max) }),
        pickups: spec.pickups.iter().map(|(name, spec)| pickup(&name.text, spec, cx)).collect(),
        hazards: spec.hazards.iter().filter_map(|(name, spec)| hazard(&name.text, spec, cx)).collect(),
    };
    // With a block missing, spawns would seem to have no ground.
    if is_whole {
        spawns::check_room(spec, layout, &arena, plane, kinds, cx.report);
        arena.monsters = monster::homes(spec, &arena, mode, kinds, cx);
    }
    let format::Palette { sky, horizon, sun, .. } = spec.palette;
    let level = model.as_ref().zip(layout).map(|(model, layout)| level_look(model, layout));
    Some((arena, ArenaLook { title: item.menu.title.clone(), sky, horizon, sun, blocks: colours, level }))
}

fn layout<'a>(model: &'a Model, spec: &format::Arena, report: &mut Report) -> Option<&'a Layout> {
    let place = spec.source.place_of("level");
    model.layout().map_err(|(cause, help)| report.add(place, format!("{}: {cause}", model.path()), help)).ok()
}

fn level_look(model: &Model, layout: &Layout) -> LevelLook {
    let nodes = |roles: &[Role]| (0..layout.roles.len()).filter(|&node| roles.contains(&layout.roles[node])).collect();
    LevelLook {
        model: model.clone(),
        nodes: nodes(&[Role::Solid, Role::Decor]),
        platform_nodes: nodes(&[Role::Platform]),
        platforms: layout.platforms.clone(),
    }
}

fn blocks(spec: &format::Arena, report: &mut Report) -> Vec<(Block, Colour)> {
    if spec.source.get("floor").is_none() && !spec.source.gives("level") {
        report.lacks(&spec.source, "floor", "add `floor = { size = [30, 30] }`, or `floor = false` for none");
    }
    let palette = &spec.palette;
    let ground = spec.floor.as_ref().and_then(|spec| {
        Some((Block { bounds: floor(spec, report)?, kind: BlockKind::Floor }, spec.colour.unwrap_or(palette.floor)))
    });
    let boxes = spec.boxes.iter().map(|block| (block, BlockKind::Solid, palette.boxes));
    let ramps = spec.ramps.iter().map(|ramp| (&ramp.block, BlockKind::Ramp(ramp.rises), palette.ramps));
    let platforms = spec.platforms.iter().map(|block| (block, BlockKind::Platform, palette.platforms));
    let others = boxes.chain(ramps).chain(platforms).filter_map(|(block, kind, usual)| {
        Some((Block { bounds: region(&block.region, report)?, kind }, block.colour.unwrap_or(usual)))
    });
    ground.into_iter().chain(others).collect()
}

fn floor(spec: &format::Floor, report: &mut Report) -> Option<Aabb> {
    if spec.source.gives("centre") {
        report.lacks(&spec.source, "size", "give its `size`, or remove `centre`: an endless floor has none");
    }
    let (centre, half) =
        spec.size.map_or((Vec2::ZERO, Vec2::splat(MAX_COORDINATE_M)), |size| (spec.centre, size * 0.5));
    let (min, max) = (centre - half, centre + half);
    let bounds =
        Aabb { min: Vec3::new(min.x, spec.height - spec.thickness, min.y), max: Vec3::new(max.x, spec.height, max.y) };
    checked(bounds, &spec.source, report)
}

fn region(spec: &format::Region, report: &mut Report) -> Option<Aabb> {
    let source = &spec.source;
    let (keys, others) = match source.gives("min") || source.gives("max") {
        true => (["min", "max"], ["centre", "size"]),
        false => (["centre", "size"], ["min", "max"]),
    };
    keys.iter().for_each(|key| report.lacks(source, key, "give `centre` and `size`, or `min` and `max`"));
    report.forbid(source, &others, "`min` and `max` place this box");
    let corners = spec.min.zip(spec.max).map(|(min, max)| Aabb { min, max });
    checked(
        corners.or(spec.centre.zip(spec.size).map(|(centre, size)| Aabb::around(centre, size * 0.5)))?,
        source,
        report,
    )
}

fn checked(bounds: Aabb, source: &crate::node::Node, report: &mut Report) -> Option<Aabb> {
    if (bounds.max - bounds.min).min_element() < LEAST_SIZE_M {
        report.add(source.place, "this box is flat, or inside out", "make `max` greater than `min` along X, Y and Z");
    } else if !WORLD.contains(bounds.min) || !WORLD.contains(bounds.max) {
        let message = format!("this reaches more than {MAX_COORDINATE_M} m from the origin");
        report.add(source.place, message, "make it smaller, or move it nearer");
    } else {
        return Some(bounds);
    }
    None
}

fn pickup(name: &str, spec: &format::Pickup, cx: &mut Context) -> Pickup {
    Pickup {
        name: name.into(),
        position: spec.at,
        radius_m: spec.radius,
        heal: Points::new(spec.heal),
        statuses: cx.inflicts(&spec.statuses),
        counters: cx.changes(&spec.changes),
        first_ticks: spec.first.ticks(cx.tick_hz),
        respawn_ticks: spec.respawn.ticks(cx.tick_hz),
        look: spec.look.as_ref().map(|look| cx.cue(look)),
    }
}

fn hazard(name: &str, spec: &format::Hazard, cx: &mut Context) -> Option<Hazard> {
    let (ticks, period) = (cx.ticks(spec.length), spec.period.unwrap_or(spec.length));
    if period.frames < spec.length.frames {
        let help = "make `period` at least `length`, which is 60 frames unless given";
        cx.report.add(spec.source.place_of("period"), "the hazard would appear again before it is gone", help);
    }
    let still = hitbox::fixed_placement(&spec.volume);
    let steps = if spec.path.len() > 1 { ticks } else { 1 };
    cx.spend_poses(usize::from(steps) * spec.path.len(), spec.source.place)?;
    let place = |tick: u16| {
        let offset = along(&spec.path, f32::from(tick) / f32::from(ticks));
        Placement { a: still.a + offset, b: still.b + offset, ..still }
    };
    let traits = Traits { ticks, ..Traits::DETACHED };
    let hitbox = hitbox::add(name, &spec.volume, &spec.hit, (0..steps).map(place).collect(), traits, cx);
    let (first_ticks, period_ticks) = (spec.first.ticks(cx.tick_hz), period.ticks(cx.tick_hz));
    Some(Hazard { name: name.into(), position: spec.at, hitbox, first_ticks, period_ticks })
}

/// The point `share` of the way along a path, by distance.
fn along(path: &[Vec3], share: f32) -> Vec3 {
    let legs = || path.windows(2).map(|leg| (leg[0], leg[1], leg[0].distance(leg[1])));
    let mut left_m = share * legs().map(|(_, _, length_m)| length_m).sum::<f32>();
    for (from, to, length_m) in legs() {
        if left_m < length_m {
            return from.lerp(to, left_m / length_m);
        }
        left_m -= length_m;
    }
    path.last().copied().unwrap_or_default()
}
