//! Spawn points, and whether a character can stand on each.

use crate::format::{self, sin_cos};
use crate::report::Report;
use glam::{Vec2, Vec3};
use hitstop_sim::rules::{Arena, Kind, Plane, Spawn};

/// Feet this far inside the ground still count as on it.
const SLACK_M: f32 = 0.002;

pub(super) fn compile(spec: &format::Arena, plane: Plane, report: &mut Report) -> Vec<Spawn> {
    let help = "add `spawns = [[-3, 0, 0], [3, 0, 0]]`";
    report.lacks(&spec.source, "spawns", help);
    if let Some(list) = spec.source.get("spawns").filter(|list| list.items().is_empty()) {
        report.add(list.place, "an arena needs a spawn point", help);
    }
    let centre = spec.spawns.iter().map(|spawn| spawn.at).sum::<Vec3>() / spec.spawns.len().max(1) as f32;
    let spawn = |spawn: &format::Spawn| {
        let inward = Vec2::new(centre.x - spawn.at.x, centre.z - spawn.at.z).normalize_or(Vec2::Y);
        let mut facing = spawn.facing.map(sin_cos).map_or(inward, |(sin, cos)| Vec2::new(sin as f32, cos as f32));
        if plane == Plane::Line {
            facing = if facing.x < 0.0 { Vec2::new(-1.0, 0.0) } else { Vec2::X };
            if spawn.at.z != 0.0 {
                report.add(
                    spawn.source.place,
                    "on a line, a spawn must have Z = 0",
                    "move it, or set `plane = \"free\"`",
                );
            }
        }
        Spawn { position: spawn.at, facing }
    };
    spec.spawns.iter().map(spawn).collect()
}

pub(super) fn check_room(spec: &format::Arena, arena: &Arena, kinds: &[Kind], report: &mut Report) -> Option<()> {
    report.spend(spec.spawns.len() * (kinds.len() + 1), spec.source.place)?;
    for spawn in &spec.spawns {
        let (feet, place) = (spawn.at + Vec3::Y * SLACK_M, spawn.source.place);
        if !arena.blast_zone.contains(spawn.at) {
            report.add(place, "this spawn is outside the blast zone", "move it, or make `blast_zone` larger");
        } else if arena.bounds.is_some_and(|bounds| !bounds.contains(spawn.at)) {
            report.add(place, "this spawn is outside the bounds", "move it, or make `bounds` larger");
        } else if arena.level.traps(feet, SLACK_M, SLACK_M) {
            report.add(place, "this spawn is inside the level", "raise it: its Y is where the feet go");
        } else if arena.level.ground_below(feet, feet.y - arena.blast_zone.min.y).is_none() {
            report.add(place, "this spawn has no ground under it", "move it above the floor, a box or a platform");
        } else if let Some(kind) = kinds.iter().find(|kind| arena.level.traps(feet, kind.radius_m, kind.height_m)) {
            let message = format!("`{}` does not fit at this spawn", kind.name);
            report.add(place, message, "move it away from walls and ceilings; on a ramp, raise it");
        }
    }
    Some(())
}
