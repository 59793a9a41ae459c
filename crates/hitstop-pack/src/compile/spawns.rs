//! Spawn points, and whether a character can stand on each.

use crate::error::quoted;
use crate::format::{self, sin_cos};
use crate::level::{Layout, Marker};
use crate::report::Report;
use glam::{Vec2, Vec3};
use hitstop_sim::rules::{Arena, Kind, Plane, Spawn};

/// Feet this far inside the ground still count as on it.
const SLACK_M: f32 = 0.002;

/// What is wrong with a place, and the fix.
pub(super) type Fault = (String, &'static str);

/// Those of the arena's file, or else those of its level.
pub(super) fn compile(spec: &format::Arena, layout: Option<&Layout>, plane: Plane, report: &mut Report) -> Vec<Spawn> {
    let help = "add `spawns = [[-3, 0, 0], [3, 0, 0]]`";
    if let Some(list) = spec.source.get("spawns").filter(|list| list.items().is_empty()) {
        report.add(list.place, "an arena needs a spawn point", help);
    } else if !spec.source.gives("level") {
        report.lacks(&spec.source, "spawns", help);
    } else if !spec.source.gives("spawns") && layout.is_some_and(|layout| layout.spawns.is_empty()) {
        let help = format!("add an empty node named `spawn` where the feet go, or {help}");
        report.add(spec.source.place_of("level"), "this level has no spawn point", help);
    }
    let written = spec.spawns.iter().map(|spawn| (spawn.at, spawn.facing.map(heading)));
    // An editor seldom puts a node exactly on the line.
    let on_plane = |at: Vec3| if plane == Plane::Line && at.z.abs() < 0.25 { at.with_z(0.0) } else { at };
    let marked = markers(spec, layout).iter().map(|marker| (on_plane(marker.position), marker.facing));
    let places: Vec<_> = written.chain(marked).collect();
    let centre = places.iter().map(|(at, _)| *at).sum::<Vec3>() / places.len().max(1) as f32;
    let spawn = |&(at, turned): &(Vec3, Option<Vec2>)| {
        let inward = Vec2::new(centre.x - at.x, centre.z - at.z).normalize_or(Vec2::Y);
        Spawn { position: at, facing: facing(turned.unwrap_or(inward), plane) }
    };
    places.iter().map(spawn).collect()
}

fn markers<'a>(spec: &format::Arena, layout: Option<&'a Layout>) -> &'a [Marker] {
    layout.filter(|_| !spec.source.gives("spawns")).map_or(&[], |layout| &layout.spawns)
}

/// The way that is this many degrees from +Z toward +X.
pub(super) fn heading(degrees: f32) -> Vec2 {
    let (sin, cos) = sin_cos(degrees);
    Vec2::new(sin as f32, cos as f32)
}

/// The nearest way to `heading` that a character can face.
pub(super) fn facing(heading: Vec2, plane: Plane) -> Vec2 {
    match plane {
        Plane::Free => heading,
        Plane::Line => Vec2::new(if heading.x < 0.0 { -1.0 } else { 1.0 }, 0.0),
    }
}

pub(super) fn check_room(
    spec: &format::Arena,
    layout: Option<&Layout>,
    arena: &Arena,
    plane: Plane,
    kinds: &[Kind],
    report: &mut Report,
) -> Option<()> {
    report.spend(arena.spawns.len() * (kinds.len() + 1), spec.source.place)?;
    let players = &kinds[..kinds.partition_point(|kind| kind.playable)];
    for spawn in &spec.spawns {
        if let Err((message, help)) = check_place(spawn.at, arena, plane, players) {
            report.add(spawn.source.place, message, help);
        }
    }
    for (marker, spawn) in markers(spec, layout).iter().zip(&arena.spawns) {
        if let Err((message, help)) = check_place(spawn.position, arena, plane, players) {
            report.add(spec.source.place_of("level"), format!("the node {}: {message}", quoted(&marker.name)), help);
        }
    }
    Some(())
}

pub(super) fn check_place(place: Vec3, arena: &Arena, plane: Plane, kinds: &[Kind]) -> Result<(), Fault> {
    let feet = place + Vec3::Y * SLACK_M;
    let (message, help) = if plane == Plane::Line && place.z != 0.0 {
        ("on a line, a spawn must have Z = 0".into(), "move it, or set `plane = \"free\"`")
    } else if !arena.blast_zone.contains(place) {
        ("this spawn is outside the blast zone".into(), "move it, or make `blast_zone` larger")
    } else if arena.bounds.is_some_and(|bounds| !bounds.contains(place)) {
        ("this spawn is outside the bounds".into(), "move it, or make `bounds` larger")
    } else if arena.level.traps(feet, SLACK_M, SLACK_M) {
        ("this spawn is inside the level".into(), "raise it: its Y is where the feet go")
    } else if arena.level.ground_below(feet, feet.y - arena.blast_zone.min.y).is_none() {
        ("this spawn has no ground under it".into(), "move it above the floor, a box or a platform")
    } else if let Some(kind) = kinds.iter().find(|kind| arena.level.traps(feet, kind.radius_m, kind.height_m)) {
        (
            format!("`{}` does not fit at this spawn", kind.name),
            "move it away from walls and ceilings; on a ramp, raise it",
        )
    } else {
        return Ok(());
    };
    Err((message, help))
}
