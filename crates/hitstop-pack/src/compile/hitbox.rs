//! Hitboxes of every origin: their shapes, and what their hits do.

use super::Context;
use crate::format::{self, Name, Shape as Kind, Volume, sin_cos};
use crate::report::Report;
use glam::{Vec2, Vec3};
use hitstop_sim::Points;
use hitstop_sim::rules::{Hit, HitboxDef, HitboxId, Knockback, MAX_TARGETS, Touches};
use hitstop_sim::shape::{Placement, Shape};

const LEAST_LENGTH_M: f32 = 0.0009;
const MAX_CHARGE_FACTOR: f32 = 1000.0;

/// What depends on where a hitbox comes from.
#[derive(Clone, Copy)]
pub(super) struct Traits {
    pub ticks: u16,
    pub follows: bool,
    pub persists: bool,
    pub aimed: bool,
    pub melee: bool,
    /// It has one target unless it says otherwise, and need not do damage.
    pub is_projectile: bool,
}

impl Traits {
    /// Those of a hazard or an explosion.
    pub(crate) const DETACHED: Self =
        Self { ticks: 1, follows: false, persists: true, aimed: false, melee: false, is_projectile: false };
}

pub(super) fn add(
    name: &str,
    volume: &Volume,
    hit: &format::Hit,
    mut path: Vec<Placement>,
    traits: Traits,
    cx: &mut Context,
) -> HitboxId {
    let shape = shape(volume, cx.report);
    let needs_length = matches!(volume.shape, Kind::Cone | Kind::Ray) && has_far_end(volume);
    if needs_length && path.iter().any(|at| at.a.distance(at.b) < LEAST_LENGTH_M) {
        cx.report.add(
            volume.source.place,
            "this shape's two ends are in one place",
            "move its far end, or give `reach`",
        );
    }
    while path.len() > 1 && path[path.len() - 1] == path[path.len() - 2] {
        path.pop();
    }
    if !traits.is_projectile {
        cx.report.lacks(&hit.source, "damage", "add it; `damage = 0` is a hit that does none");
    }
    let usual_targets = if traits.is_projectile || volume.shape == Kind::Ray { 1 } else { MAX_TARGETS as u8 };
    let definition = HitboxDef {
        name: name.into(),
        shape,
        path,
        ticks: traits.ticks,
        follows: traits.follows,
        persists: traits.persists,
        aimed: traits.aimed,
        melee: traits.melee,
        charged_reach_factor: charge_factor(volume.reach, volume.charged_reach, "reach", &volume.source, cx.report),
        max_targets: volume.targets.map_or(usual_targets, |targets| targets as u8),
        affects: volume.affects.iter().copied().collect(),
        hit: outcome(hit, cx),
        look: volume.look.as_ref().map(|look| cx.cue(look)),
    };
    cx.limit(cx.hitboxes.len(), u16::MAX.into(), "hitboxes", volume.source.place);
    cx.hitboxes.push(definition);
    HitboxId((cx.hitboxes.len() - 1) as u16)
}

fn has_far_end(volume: &Volume) -> bool {
    ["to_bone", "to_offset", "reach"].iter().any(|key| volume.source.gives(key))
}

fn shape(volume: &Volume, report: &mut Report) -> Shape {
    let source = &volume.source;
    let (unused, reason): (&[&str], _) = match volume.shape {
        Kind::Sphere => (&["size", "spread", "to_bone", "to_offset", "reach"], "a sphere has only a `radius`"),
        Kind::Capsule => (&["size", "spread"], "the `shape` is a capsule"),
        Kind::Box => (&["radius", "spread", "to_bone", "to_offset", "reach"], "a box has a `size`"),
        Kind::Cone => (&["radius", "size"], "a cone has a `spread` and a far end"),
        Kind::Ray => (&["radius", "size", "spread"], "a ray has only a far end"),
    };
    report.forbid(source, unused, reason);
    ["to_bone", "to_offset"].into_iter().for_each(|key| report.at_most_one(source, &[key, "reach"]));
    if volume.shape == Kind::Box {
        report.lacks(source, "size", "add `size = [width, height, depth]`");
    } else if !source.gives("reach") {
        report.forbid(source, &["direction"], "it is the direction of `reach`, or of a box");
    }
    if matches!(volume.shape, Kind::Cone | Kind::Ray) && !has_far_end(volume) {
        report.lacks(source, "reach", "give it a far end, with `reach`, `to_offset` or `to_bone`");
    }
    let (half, (sin, cos)) = (volume.size.unwrap_or(Vec3::ONE) * 0.5, sin_cos(volume.spread * 0.5));
    match volume.shape {
        Kind::Sphere | Kind::Capsule => Shape::Capsule { radius_m: volume.radius },
        Kind::Box => Shape::Box { half_width_m: half.x, half_height_m: half.y },
        Kind::Cone => Shape::Cone { spread: (sin / cos) as f32 },
        Kind::Ray => Shape::Ray,
    }
}

/// The place of a hitbox that is on no bone.
pub(super) fn fixed_placement(volume: &Volume) -> Placement {
    placement(volume, volume.offset, volume.to_offset.unwrap_or(volume.offset))
}

/// A hitbox's line, given where its two anchors are.
pub(super) fn placement(volume: &Volume, near: Vec3, far: Vec3) -> Placement {
    let direction = volume.direction;
    match (volume.size, volume.reach) {
        (Some(size), _) => {
            let (half, up) = (direction * (size.z * 0.5), Vec3::Y.reject_from_normalized(direction));
            let up = if up.length() < LEAST_LENGTH_M { Vec3::Z.reject_from_normalized(direction) } else { up };
            Placement { a: near - half, b: near + half, up: up.normalize() }
        }
        (None, Some(reach_m)) => Placement { a: near, b: near + direction * reach_m, up: Vec3::Y },
        (None, None) => Placement { a: near, b: far, up: Vec3::Y },
    }
}

fn charge_factor(
    plain: Option<f32>,
    charged: Option<f32>,
    key: &str,
    source: &crate::node::Node,
    report: &mut Report,
) -> f32 {
    let Some(charged) = charged else { return 1.0 };
    report.lacks(source, key, format!("`charged_{key}` grows from it"));
    let factor = plain.map_or(1.0, |plain| charged / plain);
    if !(0.0..=MAX_CHARGE_FACTOR).contains(&factor) {
        let message = format!("`charged_{key}` must be from 0 to {MAX_CHARGE_FACTOR} times `{key}`");
        report.add(
            source.place_of(&format!("charged_{key}")),
            message,
            format!("give `{key}` the same sign, and make it other than 0"),
        );
    }
    factor
}

fn outcome(spec: &format::Hit, cx: &mut Context) -> Option<Hit> {
    let Some(damage) = spec.damage else {
        let keys = <format::Hit as format::Table>::keys();
        if keys.iter().any(|key| spec.source.gives(key.name)) {
            cx.report.lacks(&spec.source, "damage", "add it; `damage = 0` is a hit that does none");
        }
        return None;
    };
    let usual_touches = if spec.throw.is_some() { Touches::GROUNDED } else { Touches::all() - Touches::DOWN };
    let spark = (damage > 0.0 && spec.source.get("cue").is_none())
        .then(|| Name { text: "spark".into(), place: spec.source.place });
    Some(Hit {
        damage: Points::new(damage),
        charged_damage_factor: charge_factor(spec.damage, spec.charged_damage, "damage", &spec.source, cx.report),
        knockback: knockback(spec, damage, cx),
        hitstop_ticks: spec.hitstop.map(|time| cx.ticks(time) as u8),
        priority: spec.priority as i8,
        height: spec.guard,
        blockstun_ticks: cx.ticks(spec.blockstun),
        chip: Points::new(spec.chip),
        pushback_m: spec.pushback,
        touches: spec.touches.as_ref().map_or(usual_touches, |touches| touches.iter().copied().collect()),
        throw_escape_ticks: spec.throw.as_ref().map(|throw| cx.ticks(throw.escape) as u8),
        knocks_down: spec.knocks_down,
        statuses: cx.inflicts(&spec.statuses),
        attacker_counters: cx.changes(&spec.attacker),
        victim_counters: cx.changes(&spec.victim),
        cue: spec.cue.as_ref().or(spark.as_ref()).map(|cue| cx.cue(cue)),
    })
}

fn knockback(spec: &format::Hit, damage: f32, cx: &mut Context) -> Option<Knockback> {
    const KINDS: [&str; 3] = ["launch", "fixed", "push"];
    cx.report.at_most_one(&spec.source, &KINDS);
    if !spec.stuns {
        cx.report.forbid(&spec.source, &KINDS, "`stuns` is `false`");
        return None;
    }
    if let Some(fixed) = &spec.fixed {
        return Some(Knockback::Fixed {
            velocity: Vec2::new(fixed.outward, fixed.upward),
            stun_ticks: cx.ticks(fixed.stun),
        });
    }
    if let Some(push) = &spec.push {
        return Some(Knockback::Push {
            distance_m: push.distance,
            ticks: cx.ticks(push.length),
            stun_ticks: cx.ticks(push.stun),
        });
    }
    let launch = |spec: &format::Launch| {
        let (sin, cos) = sin_cos(spec.angle);
        Knockback::Launch { base: spec.base, growth: spec.growth, direction: Vec2::new(cos as f32, sin as f32) }
    };
    let usual = || format::defaults::<format::Launch>().filter(|_| damage > 0.0).as_ref().map(launch);
    spec.launch.as_ref().map(launch).or_else(usual)
}
