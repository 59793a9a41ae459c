//! A move runs: its warp, its stages and their timelines.

use super::Actor;
use crate::rules::{Effect, Faces, MoveId, OnLanding};
use crate::shape::flat;
use crate::step::flight;
use crate::step::spawn::Maker;
use crate::world::{Action, Attack};
use crate::{EventKind, Source};
use glam::Vec3;

/// How near to its attack range a warp has to get.
const WARP_SLACK_M: f32 = 0.01;

impl Actor<'_, '_> {
    pub(super) fn is_spent_in_air(&self, of: MoveId) -> bool {
        self.rules[of].once_per_air && self.me.air_moves >> (of.0 % 64) & 1 == 1
    }

    pub(super) fn start_move(&mut self, of: MoveId, slot: Option<u8>) {
        let def = &self.rules[of];
        if let Some(cooldown) = def.cooldown {
            self.me.cooldowns[usize::from(cooldown.timer)] = cooldown.ticks;
        }
        self.me.air_moves |= u64::from(def.once_per_air) << (of.0 % 64);
        let attack = Attack { of, slot, ..Attack::default() };
        if let Some(warp) = def.warp {
            self.turn_as(def.faces);
            self.pick_target();
            let in_range = self.to_target().is_some_and(|way| way.length() <= warp.range_m);
            if in_range && self.warp_step(of).is_some() {
                self.me.action = Action::Warp { attack, ticks_left: warp.longest_ticks.saturating_sub(1) };
                return;
            }
        }
        self.start_stage(attack, def.faces);
    }

    /// How far a warp still goes on this tick, if at all. From the ground it stays level.
    pub(super) fn warp_step(&self, of: MoveId) -> Option<Vec3> {
        let (warp, way) = (self.rules[of].warp?, self.to_target()?);
        let way = if self.me.is_grounded() { way.with_y(0.0) } else { way };
        let beyond_m = way.length() - warp.attack_range_m;
        (beyond_m > WARP_SLACK_M).then(|| way.normalize() * beyond_m.min(warp.speed * self.rules.mode.tick_s()))
    }

    pub(super) fn advance_warp(&mut self) {
        let Action::Warp { attack, ticks_left } = self.me.action else { return };
        if ticks_left > 0 && self.warp_step(attack.of).is_some() {
            self.me.action = Action::Warp { attack, ticks_left: ticks_left - 1 };
        } else {
            self.me.velocity = Vec3::ZERO;
            self.start_stage(attack, Faces::Same);
        }
    }

    fn start_stage(&mut self, attack: Attack, faces: Faces) {
        self.turn_as(faces);
        if self.rules[attack.of].tracking > 0.0 {
            self.pick_target();
        }
        self.me.action = Action::Attack(attack);
        self.me.tally.stages = self.me.tally.stages.wrapping_add(1);
        (self.steps, self.began) = (true, true);
        let kind = EventKind::StageStarted { of: attack.of, stage: attack.stage };
        self.log.add(self.stage_source(&attack, u8::MAX), self.me.position, kind);
    }

    fn start_next_stage(&mut self, attack: Attack) {
        let next =
            Attack { stage: attack.stage + 1, age: 0, connected: false, chained: false, held_ticks: 0, ..attack };
        // A charged move goes where it was aimed.
        self.start_stage(next, if attack.held_ticks > 0 { Faces::Same } else { self.rules[attack.of].faces });
    }

    pub(super) fn advance_attack(&mut self) {
        let Action::Attack(mut attack) = self.me.action else { return };
        let stage = attack.stage(self.rules);
        if let Some(charge) = stage.charge.filter(|_| self.me.is_charging(&attack, self.rules)) {
            attack.held_ticks = attack.held_ticks.saturating_add(1).min(charge.longest_ticks);
            attack.charge = f32::from(attack.held_ticks) / f32::from(charge.longest_ticks);
            self.me.action = Action::Attack(attack);
            return self.turn_as(Faces::Aim);
        }
        let lunge_ends = stage.lunge.as_ref().map(|lunge| usize::from(lunge.start) + lunge.velocities.len());
        let stage_ends = attack.age + 1 == stage.ticks;
        let lunge_is_over = |end| end == usize::from(attack.age) + 1 || (stage_ends && end > usize::from(attack.age));
        if self.me.is_grounded() && lunge_ends.is_some_and(lunge_is_over) {
            self.stop();
        }
        if stage.on_landing == OnLanding::Next && self.has_landed_in(&attack) {
            self.start_next_stage(attack);
        } else if !stage_ends {
            (self.me.action, self.steps) = (Action::Attack(Attack { age: attack.age + 1, ..attack }), true);
        } else if attack.leads_on(stage) {
            self.start_next_stage(attack);
        } else {
            self.me.action = Action::Free;
        }
    }

    /// Whether it is on the ground, in a stage that has nothing left to lift it.
    fn has_landed_in(&self, attack: &Attack) -> bool {
        let stage = attack.stage(self.rules);
        let impulse = |(at, effect): &(u16, Effect)| {
            *at > attack.age && matches!(effect, Effect::Impulse { velocity, .. } if velocity.y > 0.0)
        };
        let lunge_lifts = stage.lunge.as_ref().is_some_and(|lunge| {
            let played = usize::from((attack.age + 1).saturating_sub(lunge.start));
            lunge.velocities.iter().skip(played).any(|velocity| velocity.y > 0.0)
        });
        self.me.is_grounded() && !lunge_lifts && !stage.timeline.iter().any(impulse)
    }

    pub(super) fn play_stage(&mut self) {
        let Action::Attack(attack) = self.me.action else { return };
        let (def, stage) = (&self.rules[attack.of], attack.stage(self.rules));
        if def.faces == Faces::AimThroughout {
            self.turn_as(def.faces);
        } else if def.tracking > 0.0 && attack.age < stage.startup_ticks.max(1) && attack.charge == 0.0 {
            self.track(def.tracking);
        }
        if self.steps {
            for (index, (_, effect)) in (0..).zip(&stage.timeline).filter(|(_, (at, _))| *at == attack.age) {
                self.fire(effect, &attack, index);
            }
        }
    }

    fn fire(&mut self, effect: &Effect, attack: &Attack, index: u8) {
        let (source, me, rules) = (self.stage_source(attack, index), &mut *self.me, self.rules);
        match *effect {
            Effect::Impulse { velocity, adds } => {
                me.velocity = me.frame().vector(velocity) + if adds { me.velocity } else { Vec3::ZERO };
                self.jumped = true;
            }
            Effect::Status(status) => me.statuses.inflict(status),
            Effect::Counter(change) => me.change_counter(change, rules),
            Effect::Hitbox(_) | Effect::Projectile { .. } | Effect::Cue { .. } => {
                let (team, frame, pitch_rad) = (me.team, me.frame(), flight::pitch_rad(rules, me.input.aim));
                let maker = Maker { source, team, frame, pitch_rad, charge: attack.charge, wielded: true };
                maker.make(effect, self.hitboxes, rules, self.log);
            }
        }
    }

    fn stage_source(&self, attack: &Attack, index: u8) -> Source {
        Source::of_stage(self.me.id, self.me.tally.stages, attack.of, attack.stage, index)
    }

    /// Runs a warp's next step.
    pub(super) fn run_warp(&mut self, of: MoveId) {
        let step = self.warp_step(of).unwrap_or(Vec3::ZERO);
        self.me.velocity = step * f32::from(self.rules.mode.tick_hz);
        self.me.face(flat(step), self.rules);
    }
}
