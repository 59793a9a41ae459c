//! Walking, jumping, dashing and being thrown about.

use super::Actor;
use crate::level::{Footing, Mover};
use crate::rules::{Facing, OnLanding, Plane, Trigger};
use crate::shape::{flat, raised, turned};
use crate::world::{Action, Attack, BurstKind, Character, Stun};
use crate::{Buttons, EventKind, Rules};
use glam::{Vec2, Vec3};

/// How far a body is lowered to drop through a one-way platform.
const DROP_M: f32 = 0.05;
/// The share of its ground speed from which a crouch is a slide.
const SLIDE_FROM: f32 = 0.75;

impl Actor<'_, '_> {
    /// Tells whether it could.
    pub(super) fn jump(&mut self) -> bool {
        let (me, movement) = (&mut *self.me, &self.kind.movement);
        if me.footing == Footing::Platform && me.holds(Buttons::CROUCH) {
            (me.position.y, me.footing, me.action) = (me.position.y - DROP_M, Footing::Air, Action::Free);
            return true;
        }
        if me.jumps_left == 0 {
            return false;
        }
        let (airborne, stick) = (!me.is_grounded(), me.input.stick.vector());
        let sets_out = movement.air_acceleration == 0.0 || (airborne && stick != Vec2::ZERO);
        me.velocity =
            raised(if sets_out { stick * movement.air_speed } else { flat(me.velocity) }, movement.jump_speed);
        me.short_hop_ticks = if airborne { 0 } else { movement.short_hop_ticks };
        (me.jumps_left, me.footing, me.action, self.jumped) = (me.jumps_left - 1, Footing::Air, Action::Free, true);
        me.tally.jumps = me.tally.jumps.wrapping_add(1);
        self.began = true;
        self.log.add(me.source(me.tally.jumps), me.position, EventKind::Jumped { airborne });
        true
    }

    /// Dashes, or dodges in the air. Tells whether it could.
    pub(super) fn dash(&mut self) -> bool {
        let stick = self.rules.mode.plane.heading(self.me.input.stick.vector());
        if self.me.is_grounded() {
            return self.burst(BurstKind::Dash, stick.unwrap_or(self.me.facing));
        }
        let dodges = !self.me.dodged && self.burst(BurstKind::Dodge, stick.unwrap_or(Vec2::ZERO));
        self.me.dodged |= dodges;
        dodges
    }

    pub(super) fn slide(&mut self) {
        let run = flat(self.me.velocity);
        if self.me.is_grounded() && run.length() > (SLIDE_FROM * self.kind.movement.speed).max(1.0) {
            self.burst(BurstKind::Slide, run.normalize());
        }
    }

    fn burst(&mut self, kind: BurstKind, direction: Vec2) -> bool {
        let me = &mut *self.me;
        let Some(burst) = kind.of(&self.kind.movement).filter(|_| me.burst_cooldowns[kind as usize] == 0) else {
            return false;
        };
        me.burst_cooldowns[kind as usize] = burst.cooldown_ticks;
        (me.action, self.began) = (Action::Burst { kind, age: 0, direction }, true);
        if self.rules.mode.facing == Facing::Movement {
            me.face(direction, self.rules);
        }
        me.tally.bursts = me.tally.bursts.wrapping_add(1);
        self.log.add(me.source(me.tally.bursts), me.position, EventKind::Dashed);
        true
    }

    pub(super) fn advance_burst(&mut self) {
        let (me, movement) = (&mut *self.me, &self.kind.movement);
        let Action::Burst { kind, age, .. } = &mut me.action else { return };
        *age += 1;
        let slid_off = *kind == BurstKind::Slide && me.footing == Footing::Air;
        if slid_off || kind.of(movement).is_none_or(|burst| *age >= burst.ticks) {
            me.action = Action::Free;
            me.velocity = raised(flat(me.velocity).clamp_length_max(movement.speed), me.velocity.y);
        }
    }

    pub(super) fn stop(&mut self) {
        self.me.velocity = raised(Vec2::ZERO, self.me.velocity.y);
    }

    pub(super) fn move_body(&mut self) {
        let gravity_factor = match self.me.action {
            Action::Free => self.walk(1.0),
            Action::Attack(attack) => self.lunge(&attack),
            Action::Burst { kind, age, direction } => self.rush(kind, age, direction),
            Action::Warp { attack, .. } => {
                self.run_warp(attack.of);
                0.0
            }
            Action::Stun(stun) => self.reel(stun),
            Action::Dead { .. } if !self.rules.arena.blast_zone.contains(self.me.position) => return,
            _ => self.coast(),
        };
        self.fall(gravity_factor);
        self.travel();
    }

    /// Steers with `share` of its strength. Like the other ways to move, it tells how much gravity applies.
    fn walk(&mut self, share: f32) -> f32 {
        let (me, movement) = (&*self.me, &self.kind.movement);
        let stick = me.input.stick.vector();
        let (speed, acceleration) = if !me.is_grounded() {
            (movement.air_speed, movement.air_acceleration * share)
        } else {
            (self.ground_speed(stick) * share, movement.acceleration)
        };
        self.approach(stick * (speed * me.statuses.factor(self.rules, |status| status.speed_factor)), acceleration);
        1.0
    }

    fn ground_speed(&self, stick: Vec2) -> f32 {
        let (me, movement) = (&*self.me, &self.kind.movement);
        let backward = stick.dot(me.facing) < -0.5 * stick.length();
        let speed = match me.input.held {
            held if held.contains(Buttons::GUARD) && self.rules.mode.combat.guard.is_some() => 0.0,
            held if held.contains(Buttons::CROUCH) => movement.crouch_speed,
            held if held.contains(Buttons::SPRINT) => movement.sprint_speed,
            _ => movement.speed,
        };
        if backward { speed * movement.backward_factor } else { speed }
    }

    fn approach(&mut self, wanted: Vec2, acceleration: f32) {
        let (change, most) = (wanted - flat(self.me.velocity), acceleration * self.rules.mode.tick_s());
        let squared = change.length_squared();
        let level =
            if squared <= most * most { wanted } else { flat(self.me.velocity) + change * (most / squared.sqrt()) };
        self.me.velocity = raised(level, self.me.velocity.y);
    }

    fn lunge(&mut self, attack: &Attack) -> f32 {
        let stage = attack.stage(self.rules);
        let lunge = stage.lunge.as_ref().filter(|_| self.steps);
        let forced = lunge.and_then(|lunge| lunge.velocities.get(usize::from(attack.age.checked_sub(lunge.start)?)));
        match forced.map(|&velocity| self.me.frame().vector(velocity)) {
            Some(velocity) if velocity.y != 0.0 => {
                self.me.velocity = velocity;
                return 0.0;
            }
            Some(velocity) => self.me.velocity = velocity.with_y(self.me.velocity.y),
            None if self.jumped => {}
            None => drop(self.walk(stage.steering)),
        }
        stage.gravity_factor
    }

    fn rush(&mut self, kind: BurstKind, age: u16, direction: Vec2) -> f32 {
        let Some(burst) = kind.of(&self.kind.movement) else { return 1.0 };
        let left = if kind == BurstKind::Slide { 1.0 - f32::from(age) / f32::from(burst.ticks) } else { 1.0 };
        self.me.velocity = raised(direction * (burst.speed * left), 0.0);
        0.0
    }

    fn reel(&mut self, mut stun: Stun) -> f32 {
        if std::mem::take(&mut stun.bends) {
            self.bend_launch();
        } else {
            match &mut stun.push_ticks {
                Some(0) => self.stop(),
                Some(ticks) => *ticks -= 1,
                None => drop(self.coast()),
            }
        }
        self.me.action = Action::Stun(stun);
        1.0
    }

    /// The part of the stick that is square to the heading turns it. On a line, that tilts the launch.
    fn bend_launch(&mut self) {
        let (velocity, stick) = (self.me.velocity, self.me.input.stick.vector());
        let bent = |heading: Vec2| {
            turned(heading, heading.normalize_or_zero().perp_dot(stick) * self.rules.mode.combat.launch.bend_rad)
        };
        self.me.velocity = match self.rules.mode.plane {
            Plane::Free => raised(bent(flat(velocity)), velocity.y),
            Plane::Line => bent(velocity.truncate()).extend(0.0),
        };
    }

    fn coast(&mut self) -> f32 {
        let (me, movement) = (&*self.me, &self.kind.movement);
        let scrapes = me.is_grounded() && me.velocity.y <= 0.0;
        self.approach(Vec2::ZERO, if scrapes { movement.stunned_friction } else { movement.stunned_drag });
        1.0
    }

    /// Gravity starts on the tick after a body leaves the ground, so that even the slightest launch lifts it.
    fn fall(&mut self, gravity_factor: f32) {
        let (me, movement) = (&mut *self.me, &self.kind.movement);
        if me.is_grounded() || self.jumped {
            return;
        }
        if me.short_hop_ticks > 0 {
            me.short_hop_ticks -= 1;
            if !me.holds(Buttons::JUMP) {
                (me.velocity.y, me.short_hop_ticks) = (me.velocity.y.min(movement.short_hop_speed), 0);
            }
        }
        // A spike can be faster than any fall, and gravity does not slow it.
        let fastest = me.velocity.y.min(-movement.fall_speed);
        me.velocity.y = (me.velocity.y - movement.gravity * gravity_factor * self.rules.mode.tick_s()).max(fastest);
        let steers = matches!(me.action, Action::Free | Action::Attack(_)) && gravity_factor > 0.0;
        if steers && me.velocity.y <= 0.0 && me.holds(Buttons::CROUCH) {
            me.velocity.y = me.velocity.y.min(-movement.fast_fall_speed);
        }
    }

    fn travel(&mut self) {
        let me = &mut *self.me;
        if self.rules.mode.plane == Plane::Line {
            me.velocity.z = 0.0;
        }
        let (was_grounded, fall_speed) = (me.is_grounded(), -me.velocity.y);
        if !was_grounded || me.velocity != Vec3::ZERO {
            let mut mover = self.kind.mover(me.position, me.velocity, me.footing);
            mover.advance(&self.rules.arena.level, self.rules.mode.tick_s());
            me.velocity = mover.velocity;
            me.settle_at(&mover, self.rules);
        }
        let jumps = self.kind.movement.jumps;
        if !me.is_grounded() {
            me.jumps_left = me.jumps_left.min(jumps.saturating_sub(1));
            return;
        }
        (me.jumps_left, me.dodged, me.air_moves, me.short_hop_ticks) = (jumps, false, 0, 0);
        if !was_grounded {
            self.land(fall_speed);
        }
    }

    fn land(&mut self, speed: f32) {
        let me = &mut *self.me;
        me.tally.landings = me.tally.landings.wrapping_add(1);
        self.log.add(me.source(me.tally.landings), me.position, EventKind::Landed { speed });
        me.gain(self.rules, |trigger| trigger == Trigger::Lands);
        if matches!(me.action, Action::Attack(attack) if attack.stage(self.rules).on_landing == OnLanding::End) {
            me.action = Action::Free;
        }
    }
}

impl Character {
    /// Takes the place that the level left it, kept on its line and within the arena's bounds.
    pub(in crate::step) fn settle_at(&mut self, mover: &Mover, rules: &Rules) {
        let mut position = mover.position;
        if rules.mode.plane == Plane::Line {
            position.z = self.position.z;
        }
        if let Some(bounds) = rules.arena.bounds {
            let (below, above) = (position.cmplt(bounds.min), position.cmpgt(bounds.max));
            let outward = (below & self.velocity.cmplt(Vec3::ZERO)) | (above & self.velocity.cmpgt(Vec3::ZERO));
            self.velocity = Vec3::select(outward, Vec3::ZERO, self.velocity);
            position = position.clamp(bounds.min, bounds.max);
        }
        (self.position, self.footing) = (position, mover.footing);
    }
}
