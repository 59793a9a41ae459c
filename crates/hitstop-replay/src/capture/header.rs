//! The names, shapes and poses of a set of rules, in the stored form.

use crate::schema::{self, Header, millimetres};
use hitstop_sim::rules::{Arena, Clip, Combat, Health, Height, HitboxDef, Kind, Plane};
use hitstop_sim::{Rules, State};

/// Adds to `started` all that comes from the rules.
pub(crate) fn header(rules: &Rules, started: Header) -> Header {
    Header {
        release: env!("CARGO_PKG_VERSION").into(),
        mode: rules.mode.name.clone(),
        tick_hz: rules.mode.tick_hz.into(),
        on_line: rules.mode.plane == Plane::Line,
        arena: Some(arena(&rules.arena)),
        kinds: rules.kinds.iter().map(kind).collect(),
        hitboxes: rules.hitboxes.iter().map(|def| hitbox(def, &rules.mode.combat)).collect(),
        moves: rules.moves.iter().map(|it| it.name.clone()).collect(),
        states: State::ALL.map(|state| state.name().into()).into(),
        phases: rules.mode.flow.phases.iter().map(|it| it.name.clone()).collect(),
        counters: rules.counters.iter().map(|it| it.name.clone()).collect(),
        fingerprint: rules.fingerprint,
        custom_rules: rules.custom.as_ref().map(ToString::to_string).unwrap_or_default(),
        ..started
    }
}

fn arena(arena: &Arena) -> schema::Arena {
    let pickups = arena.pickups.iter().map(|it| schema::Pickup {
        name: it.name.clone(),
        position: it.position.to_array().into(),
        radius_m: it.radius_m,
    });
    schema::Arena {
        name: arena.name.clone(),
        blocks: arena.level.blocks().iter().map(schema::Block::of).collect(),
        triangles: arena.level.triangles().iter().flat_map(|it| it.corners).flat_map(|it| it.to_array()).collect(),
        pickups: pickups.collect(),
    }
}

fn kind(kind: &Kind) -> schema::Kind {
    let hurtboxes = kind.body.hurtboxes.iter().map(|it| schema::Hurtbox {
        name: it.name.clone(),
        radius_m: it.radius_m,
        damage_factor: it.damage_factor,
    });
    schema::Kind {
        name: kind.name.clone(),
        health: match kind.health {
            Health::Bar(whole) => Some(whole.get()),
            Health::Percent => None,
        },
        height_m: kind.height_m,
        clips: kind.body.clips.iter().map(|it| clip(it, hurtboxes.len())).collect(),
        hurtboxes: hurtboxes.collect(),
    }
}

fn clip(clip: &Clip, hurtboxes: usize) -> schema::Clip {
    let changes = (0..hurtboxes * 6).flat_map(|coordinate| {
        let lines = clip.hurtboxes.iter().skip(coordinate / 6).step_by(hurtboxes);
        let values = lines.map(move |line| millimetres([line.a, line.b][coordinate / 3 % 2])[coordinate % 3]);
        values.scan(0, |was, now| Some(now.wrapping_sub(std::mem::replace(was, now))))
    });
    schema::Clip { name: clip.name.clone(), samples: clip.samples as u32, changes_mm: changes.collect() }
}

fn hitbox(def: &HitboxDef, combat: &Combat) -> schema::HitboxKind {
    let (shape, size) = schema::describe(def.shape);
    let height = def.hit.as_ref().filter(|_| combat.guard.is_some()).map_or("", |hit| match hit.height {
        _ if hit.throw_escape_ticks.is_some() => "unguardable",
        Height::High => "high",
        Height::Mid => "mid",
        Height::Low => "low",
        Height::Unguardable => "unguardable",
    });
    let priority = def.hit.as_ref().filter(|_| combat.priority).map_or(0, |hit| hit.priority.into());
    schema::HitboxKind { name: def.name.clone(), shape: shape.into(), size, height: height.into(), priority }
}
