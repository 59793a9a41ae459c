//! Monsters' brains, and where an arena's monsters live.

use super::moves::Moves;
use super::{Context, spawns};
use crate::format::{self, Name, SyncKind};
use glam::Vec3;
use hitstop_sim::rules::*;
use hitstop_sim::{Points, Random};

/// Every client has every monster under full sync, and is sent them all on joining.
const MAX_FULL_SYNC_MONSTERS: usize = 200;
/// How many places are tried for one that is scattered.
const TRIES: usize = 32;

pub(super) fn brain(spec: &format::Brain, moves: &mut Moves, cx: &mut Context) -> Brain {
    if let Some(attack) = spec.attacks.get(MAX_BRAIN_ENTRIES) {
        cx.report.add(
            attack.source.place,
            format!("a monster can have at most {MAX_BRAIN_ENTRIES} attacks"),
            "remove some",
        );
    }
    Brain {
        notice_m: spec.notice,
        leash_m: spec.leash,
        attacks: spec.attacks.iter().filter_map(|spec| attack(spec, moves, cx)).collect(),
        retarget: spec.retarget,
        pushed: spec
            .pushed
            .as_ref()
            .map(|pushed| Pushed { distance_m: pushed.distance, ticks: cx.ticks(pushed.length) }),
        flinch_ticks: cx.ticks(spec.flinch),
        poise: spec.poise.map(Points::new),
        patrol_wait_ticks: cx.ticks(spec.patrol_wait),
        patrol_pace: spec.patrol_pace,
        blocked_ticks: cx.ticks(spec.blocked),
        corpse_ticks: cx.ticks(spec.corpse),
        respawn_ticks: spec.respawn.map(|time| cx.ticks(time)),
    }
}

fn attack(spec: &format::MonsterAttack, moves: &mut Moves, cx: &mut Context) -> Option<MonsterAttack> {
    let range_m = spec.range.unwrap_or(if spec.ranged { 4.0 } else { 1.4 });
    if spec.least_range > range_m || spec.health_above >= spec.health_below {
        let help = "make `least_range` less than `range`, and `health_above` less than `health_below`";
        cx.report.add(spec.source.place, "this attack could never be used", help);
    }
    Some(MonsterAttack {
        starts: moves.id(&spec.r#move, Stances::STANDING, cx)?,
        least_range_m: spec.least_range,
        range_m,
        ranged: spec.ranged,
        weight: spec.weight.map(|weight| weight as u16),
        health: (spec.health_above, spec.health_below),
    })
}

/// The kind of a monster's template, if the mode has it. A name that is no template is reported.
pub(super) fn template(name: &Name, kinds: &[Kind], cx: &mut Context) -> Option<KindId> {
    if cx.library.characters.find("character", name, cx.report)?.spec.monster.is_none() {
        cx.report.add(
            name.place,
            format!("`{}` is not a monster", name.text),
            "give that character a `[monster]` table",
        );
    }
    kinds.iter().position(|kind| kind.name == name.text && kind.brain.is_some()).map(|at| KindId(at as u16))
}

/// `mode` is `None` while the arena is checked by itself.
pub(super) fn homes(
    spec: &format::Arena,
    arena: &Arena,
    mode: Option<&format::Mode>,
    kinds: &[Kind],
    cx: &mut Context,
) -> Vec<MonsterSpawn> {
    let is_full_sync = mode.is_some_and(|mode| mode.sync == SyncKind::Full);
    let (most, plane) =
        (if is_full_sync { MAX_FULL_SYNC_MONSTERS } else { MAX_MONSTERS }, mode.map_or(Plane::Free, |it| it.plane));
    let mut homes = Vec::new();
    for (seed, group) in (0..).zip(&spec.monsters) {
        let (place, count) = (group.source.place, group.count as usize);
        if homes.len() + count > most || group.patrol.len() >= MAX_BRAIN_ENTRIES {
            let message =
                format!("this passes a limit: {most} monsters in this mode, or {MAX_BRAIN_ENTRIES} points of a patrol");
            cx.report.add(place, message, "use fewer, or narrow the arena's `modes` to those with area sync");
            break;
        }
        if count > 1 {
            cx.report.lacks(
                &group.source,
                "spread",
                "say how much ground they are scattered over, as in `spread = [20, 20]`",
            );
        }
        let Some(kind) = template(&group.character, kinds, cx) else { continue };
        if cx.report.spend(count * (1 + group.patrol.len()), place).is_none() {
            break;
        }
        let mut random = Random::new(seed);
        for _ in 0..count {
            match scatter(group, arena, plane, &kinds[usize::from(kind.0)], &mut random) {
                Ok(position) => homes.push(home(group, kind, position, plane)),
                Err((message, help)) => {
                    cx.report.add(place, message, help);
                    break;
                }
            }
        }
    }
    homes
}

fn scatter(
    group: &format::Monsters,
    arena: &Arena,
    plane: Plane,
    kind: &Kind,
    random: &mut Random,
) -> Result<Vec3, spawns::Fault> {
    let spread = group.spread.unwrap_or_default();
    let mut draw = || {
        let offset = Vec3::new((random.unit() - 0.5) * spread.x, 0.0, (random.unit() - 0.5) * spread.y);
        let position = group.at + if plane == Plane::Line { offset.with_z(0.0) } else { offset };
        spawns::check_place(position, arena, plane, std::slice::from_ref(kind)).map(|()| position)
    };
    (1..TRIES).fold(draw(), |found, _| found.or_else(|_| draw()))
}

fn home(group: &format::Monsters, kind: KindId, position: Vec3, plane: Plane) -> MonsterSpawn {
    let back = (!group.patrol.is_empty()).then_some(position);
    let route = group.patrol.iter().map(|&offset| position + offset).chain(back).collect();
    MonsterSpawn {
        kind,
        spawn: Spawn { position, facing: spawns::facing(spawns::heading(group.facing), plane) },
        route,
    }
}
