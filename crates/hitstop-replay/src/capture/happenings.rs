//! Events and contacts, in the stored form.

use crate::schema::{self, millimetres, solid_mm};
use hitstop_net::Played;
use hitstop_sim::{CharacterId, Event, EventKind, Impact, Rules, Side, Verdict};
use std::collections::BTreeMap;

pub(super) fn event(tick: u32, event: &Event, rules: &Rules) -> schema::Event {
    let plain = |kind: &str| schema::Event {
        tick,
        kind: kind.into(),
        owner: event.source.owner.map(CharacterId::get),
        other: event.victim.map(CharacterId::get),
        position_mm: millimetres(event.position).into(),
        ..Default::default()
    };
    let named = |kind, name: &str| schema::Event { name: Some(name.into()), ..plain(kind) };
    let won = |kind, side| match side {
        Some(Side::Solo(id)) => schema::Event { other: Some(id.get()), ..plain(kind) },
        Some(Side::Team(team)) => schema::Event { value: Some(team.into()), ..plain(kind) },
        None => plain(kind),
    };
    match event.kind {
        EventKind::Joined => plain("joined"),
        EventKind::Left => plain("left"),
        EventKind::Jumped { .. } => plain("jumped"),
        EventKind::Landed { .. } => plain("landed"),
        EventKind::Dashed => plain("dashed"),
        EventKind::StageStarted { of, stage } => {
            schema::Event { value: Some(stage.into()), ..named("stage_started", &rules[of].name) }
        }
        EventKind::Cue { cue, .. } => named("cue", &rules[cue]),
        EventKind::Launched(projectile) => named("launched", &rules[projectile].name),
        EventKind::Exploded(projectile) => named("exploded", &rules[projectile].name),
        EventKind::Clashed(projectile) => named("clashed", &rules[projectile].name),
        EventKind::Shot { hitbox, end } => {
            schema::Event { end_mm: millimetres(end).into(), ..named("shot", &rules[hitbox].name) }
        }
        EventKind::Hit { hitbox, damage, stun_ticks, .. } => {
            let (damage, value) = (Some(damage.get()), Some(stun_ticks.into()));
            schema::Event { damage, value, ..named("hit", &rules[hitbox].name) }
        }
        EventKind::Grabbed => plain("grabbed"),
        EventKind::ThrowBroken => plain("throw_broken"),
        EventKind::StatusDamage { status, damage } => {
            schema::Event { damage: Some(damage.get()), ..named("status_damage", &rules[status].name) }
        }
        EventKind::Collected { pickup, healed } => {
            let name = &rules.arena.pickups[usize::from(pickup)].name;
            schema::Event { damage: Some(0.0 - healed.get()), ..named("collected", name) }
        }
        EventKind::KnockedOut { by, .. } => schema::Event { other: by.map(CharacterId::get), ..plain("knocked_out") },
        EventKind::Respawned => plain("respawned"),
        EventKind::PhaseStarted(phase) => named("phase_started", &rules[phase].name),
        EventKind::RoundEnded(side) => won("round_ended", side),
        EventKind::MatchEnded(side) => won("match_ended", side),
    }
}

pub(super) fn contacts(tick: u32, played: Played, stored: &mut Vec<schema::Contact>) {
    let hits = played.events.iter().filter_map(|event| match event.kind {
        EventKind::Hit { hitbox, damage, .. } => Some(((event.source, hitbox, event.victim?), damage.get())),
        _ => None,
    });
    let dealt: BTreeMap<_, _> = hits.collect();
    stored.extend(played.scratch.contacts().iter().map(|contact| schema::Contact {
        tick,
        attacker: contact.source.owner.map(CharacterId::get),
        victim: contact.victim.get(),
        hitbox: contact.hitbox.0.into(),
        hurtbox: contact.hurtbox.into(),
        verdict: word(contact.verdict).into(),
        gap_m: contact.gap_m,
        hitbox_mm: solid_mm(contact.solid).collect(),
        hurtbox_mm: [contact.line.a, contact.line.b].map(millimetres).concat(),
        point_mm: millimetres(contact.point).into(),
        damage:
            dealt.get(&(contact.source, contact.hitbox, contact.victim)).copied().filter(|_| contact.verdict.lands()),
        rewind: contact.rewind.map(|rewind| schema::Rewind {
            ticks: rewind.ticks,
            claim_delta: rewind.claim.map(|claim| claim.delta),
            claim_used: rewind.claim.is_some_and(|claim| claim.used),
        }),
    }));
}

fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Hit(Impact::Clean) => "hit",
        Verdict::Hit(Impact::Counter) => "counter_hit",
        Verdict::Hit(Impact::Guarded) => "guarded",
        Verdict::Hit(Impact::Armoured) => "armoured",
        Verdict::Grabbed => "grabbed",
        Verdict::ThrowBroken => "throw_broken",
        Verdict::Sensed => "sensed",
        Verdict::Missed => "missed",
        Verdict::AlreadyHit => "already_hit",
        Verdict::Harmless => "harmless",
        Verdict::BehindWall => "behind_wall",
        Verdict::Invulnerable => "invulnerable",
        Verdict::Untouchable => "untouchable",
        Verdict::JuggleLimit => "juggle_limit",
        Verdict::TargetLimit => "target_limit",
        Verdict::LostPriority => "lost_priority",
        Verdict::OneHitPerTick => "one_hit_per_tick",
        Verdict::Refused => "refused",
    }
}
