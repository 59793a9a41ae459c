//! What events look like.

use super::cue::Cue;
use super::particles::{Particles, Spray};
use super::sprays::*;
use super::trails::Trails;
use crate::colour;
use glam::Vec3;
use hitstop_sim::{CharacterId, Event, EventKind, Impact, Rules, View};
use std::collections::BTreeMap;

const FLASH_S: f32 = 0.16;

pub(crate) struct Effects {
    pub particles: Particles,
    pub trails: Trails,
    /// The colour that each character flashes with, and the seconds left.
    flashes: BTreeMap<CharacterId, (Vec3, f32)>,
    /// Jolts to the camera since they were last taken: where, and how strong from 0 to 1.
    pub jolts: Vec<(Vec3, f32)>,
}

impl Effects {
    pub(crate) fn new() -> Self {
        Self { particles: Particles::new(), trails: Trails::default(), flashes: BTreeMap::new(), jolts: Vec::new() }
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        self.particles.advance(seconds);
        self.trails.advance(seconds);
        self.flashes.values_mut().for_each(|(_, left_s)| *left_s -= seconds);
        self.flashes.retain(|_, (_, left_s)| *left_s > 0.0);
    }

    /// The colour that a character has just been struck with, and how much of it is left.
    pub(crate) fn flash(&self, id: CharacterId) -> Option<glam::Vec4> {
        self.flashes.get(&id).map(|&(colour, left_s)| colour.extend(0.8 * left_s / FLASH_S))
    }

    pub(crate) fn react(&mut self, event: &Event, rules: &Rules, view: &View) {
        let owner = event.source.owner.and_then(|id| view.character(id));
        let (at, tint) = (event.position, owner.map_or(Vec3::ONE, |owner| colour::of_character(rules, owner)));
        match event.kind {
            EventKind::Hit { hitbox, impact, damage, knockback, .. } => {
                let cue = rules[hitbox].hit.as_ref().and_then(|hit| hit.cue).map(|cue| Cue::of(rules, cue));
                self.hit(event, cue, impact, damage.get(), knockback);
            }
            EventKind::Cue { cue, direction, charge, .. } => {
                self.play(Cue::of(rules, cue), at, direction.normalize_or(Vec3::Y), 1.0 + 0.5 * charge);
            }
            EventKind::Jumped { airborne: true } => self.particles.emit(RIPPLE, at, Vec3::Y),
            EventKind::Jumped { .. } | EventKind::Dashed => self.dust(at, 0.9),
            EventKind::Landed { speed } if speed > 4.0 => self.dust(at, (speed / 13.0).min(1.8)),
            EventKind::Clashed(_) | EventKind::ThrowBroken => self.glance(at, Vec3::Y, Vec3::ONE),
            EventKind::Grabbed => self.particles.emit(RING.tinted(tint), at, Vec3::Y),
            EventKind::Shot { end, .. } => self.shot(at, end),
            EventKind::Collected { .. } => self.play(Cue::Heal, at, Vec3::Y, 1.3),
            EventKind::KnockedOut { .. } => self.knockout(at, rules, tint),
            EventKind::Respawned | EventKind::Joined => {
                self.particles.emit(RIPPLE.scaled(1.8).tinted(tint), at + Vec3::Y * 0.05, Vec3::Y);
                self.particles.emit(MOTES.tinted(tint), at + Vec3::Y, Vec3::Y);
            }
            _ => {}
        }
    }

    fn hit(&mut self, event: &Event, cue: Option<Cue>, impact: Impact, damage: f32, knockback: Vec3) {
        let (at, direction) = (event.position, knockback.normalize_or(Vec3::Y));
        let size = (0.5 + damage * 0.04).clamp(0.5, 1.3);
        let flash = match impact {
            _ if damage < 0.0 => HEAL_GREEN,
            Impact::Clean => Vec3::ONE,
            Impact::Counter => DANGER_RED,
            Impact::Guarded => GUARD_BLUE,
            Impact::Armoured => FIRE_ORANGE,
        };
        self.flashes.extend(event.victim.map(|victim| (victim, (colour::linear(flash), FLASH_S))));
        match (impact, cue) {
            (Impact::Guarded | Impact::Armoured, _) => self.glance(at, direction, flash),
            (_, Some(cue)) => self.play(cue, at, direction, size),
            (_, None) => {}
        }
        if impact == Impact::Counter {
            self.particles.emit(RING.scaled(1.4).tinted(flash), at, direction);
        }
        if knockback.length() > 14.0 {
            self.particles.emit(RIPPLE.scaled(1.7), at + direction * 0.4, direction);
        }
        self.jolts.push((at, (damage * 0.025 + knockback.length() * 0.012).clamp(0.0, 0.7)));
    }

    /// Plays a cue once. `size` is 1 for an ordinary one.
    fn play(&mut self, cue: Cue, at: Vec3, direction: Vec3, size: f32) {
        let sprays: &[Spray] = match cue {
            Cue::Spark | Cue::Tracer | Cue::Bomb | Cue::Mine => &[FLASH, SPARKS, STAR],
            Cue::HeavySpark => &[FLASH.scaled(1.4), RING.scaled(1.3), SPARKS.scaled(1.5), SPARKS, STAR.scaled(1.4)],
            Cue::Slash | Cue::Trail => &[Spray { count: 7.0, speed: 16.0, scatter: 4.0, seconds: 0.2, ..SHARDS }],
            Cue::Flame | Cue::Fireball | Cue::Lava => &[FLASH.tinted(FIRE_ORANGE), Spray { scatter: 4.0, ..FIRE }],
            Cue::Explosion => &[SMOKE.scaled(1.6), BLAST, FLASH.scaled(2.8), RING.scaled(2.8), SPARKS.scaled(1.8)],
            Cue::Smoke => &[SMOKE],
            Cue::Heal => &[RING.tinted(HEAL_GREEN), MOTES.tinted(HEAL_GREEN)],
            Cue::Charge => &[Spray { radius_m: [1.3, 0.1], ..RING }, MOTES.scaled(0.7).tinted(FIRE_ORANGE)],
            Cue::Muzzle => &[FLASH.scaled(0.4), STAR.scaled(0.35)],
            Cue::Dust | Cue::Shockwave | Cue::Shake => &[],
        };
        sprays.iter().for_each(|spray| self.particles.emit(spray.scaled(size), at, direction));
        match cue {
            Cue::Dust => self.dust(at, size),
            Cue::Shockwave => self.shockwave(at, size),
            _ => {}
        }
        if matches!(cue, Cue::Explosion | Cue::Shockwave | Cue::Shake) {
            self.jolts.push((at, 0.5));
        }
    }

    fn dust(&mut self, at: Vec3, size: f32) {
        self.particles.emit_from(DUST.scaled(size), |dice| (at + Vec3::Y * 0.12, dice.direction().with_y(0.08)));
    }

    fn shockwave(&mut self, at: Vec3, size: f32) {
        for width in [2.0, 3.2] {
            self.particles.emit(RIPPLE.scaled(width * size), at + Vec3::Y * 0.06, Vec3::Y);
        }
        self.dust(at, 2.0 * size);
        self.particles.emit(SPARKS, at, Vec3::Y);
    }

    /// A blow that did not get through.
    fn glance(&mut self, at: Vec3, direction: Vec3, tint: Vec3) {
        for spray in [FLASH.scaled(0.6), RING.scaled(0.7), SHARDS.scaled(0.6)] {
            self.particles.emit(spray.tinted(tint), at, -direction);
        }
    }

    fn shot(&mut self, from: Vec3, to: Vec3) {
        let streaks = Spray { count: from.distance(to).min(60.0), speed: 40.0, scatter: 0.0, seconds: 0.07, ..SPARKS };
        let direction = (to - from).normalize_or(Vec3::Y);
        self.particles.emit_from(Spray { radius_m: [0.025, 0.01], ..streaks }, |dice| {
            (from.lerp(to, dice.between(0.0, 0.95)), direction)
        });
        self.particles.emit(SPARKS.scaled(0.4), to, -direction);
    }

    /// At the edge of the blast zone, a plume that points back at the stage and can be seen from it.
    fn knockout(&mut self, at: Vec3, rules: &Rules, tint: Vec3) {
        let zone = rules.arena.blast_zone;
        let size = if zone.grown(-1.0).contains(at) { 1.3 } else { 5.0 };
        let inward = (zone.centre() - at).normalize_or(Vec3::Y);
        let plume =
            Spray { count: 46.0, speed: 15.0, scatter: 5.0, drag: 2.5, seconds: 0.9, radius_m: [0.2, 0.05], ..SHARDS };
        let slowly = |spray: Spray| Spray { seconds: 0.6, ..spray };
        for spray in
            [slowly(FLASH.scaled(2.0)).tinted(tint), plume.tinted(tint), slowly(RING.scaled(2.0)), slowly(STAR)]
        {
            self.particles.emit(spray.scaled(size), at + Vec3::Y, inward);
        }
        self.jolts.push((at, 0.3 * size));
    }
}
