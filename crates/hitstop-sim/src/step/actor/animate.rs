//! The state picks the clip.

use super::Actor;
use crate::shape::flat;
use crate::world::{Action, BurstKind, Character};
use crate::{Buttons, Rules, State};

/// Above this speed, in m/s, a character runs.
const RUN_FROM: f32 = 1.0;

impl Actor<'_, '_> {
    pub(super) fn animate(&mut self) {
        let (state, me, body) = (self.state(), &mut *self.me, &*self.kind.body);
        if state == State::Out {
            return me.state = state;
        }
        let attack = me.posed_attack(self.rules).map(|attack| (attack.age, attack.stage(self.rules)));
        let restarts = self.began && (attack.is_some() || !matches!(me.action, Action::Attack(_)));
        let clip = attack.map_or(body.state_clips[state as usize], |(_, stage)| stage.clip);
        let same_clip = clip.0 == me.animation.slots[0].clip && me.state != State::Attack;
        if restarts || (state != me.state && !same_clip) {
            me.show(state, clip);
        } else {
            me.state_ticks =
                if state == State::Land && me.state != state { 0 } else { me.state_ticks.saturating_add(1) };
            me.state = state;
        }
        let def = body.clip(clip);
        if def.looping && me.state_ticks >= def.ticks {
            me.state_ticks = 0;
        }
        let (tick, ticks) = attack.map_or((me.state_ticks, def.ticks), |(age, stage)| (age, stage.ticks));
        me.animation.seek(tick, ticks);
        me.animation.fade(body.fade_ticks);
    }

    fn state(&self) -> State {
        let me = &*self.me;
        let guard = if me.holds(Buttons::CROUCH) { State::CrouchGuard } else { State::Guard };
        let keeps_pose = matches!(me.action, Action::Attack(attack) if attack.stage(self.rules).keeps_pose);
        match if keeps_pose { Action::Free } else { me.action } {
            Action::Free if !me.is_grounded() => {
                if me.velocity.y > 0.0 {
                    State::Jump
                } else {
                    State::Fall
                }
            }
            Action::Free if me.holds(Buttons::GUARD) && self.rules.mode.combat.guard.is_some() => guard,
            Action::Free => self.grounded_state(),
            Action::Burst { kind: BurstKind::Dash, .. } | Action::Warp { .. } => State::Dash,
            Action::Burst { kind: BurstKind::Dodge, .. } => State::Dodge,
            Action::Burst { kind: BurstKind::Slide, .. } => State::Slide,
            Action::Attack(_) => State::Attack,
            Action::Stun(stun) if stun.state == State::Guard => guard,
            Action::Stun(stun) => stun.state,
            Action::Held(_) => State::HitMedium,
            Action::Down { .. } => State::Down,
            Action::WakeUp { .. } => State::WakeUp,
            Action::Dead { .. } if me.is_monster() && me.mind.wait_ticks == 0 => State::Out,
            Action::Dead { .. } => State::Dead,
            Action::Out => State::Out,
        }
    }

    fn grounded_state(&self) -> State {
        let (me, body) = (&*self.me, &*self.kind.body);
        let run = flat(me.velocity);
        let landing = || me.state_ticks < body.clip(body.state_clips[State::Land as usize]).ticks - 1;
        if me.holds(Buttons::CROUCH) {
            State::Crouch
        } else if run.length_squared() > RUN_FROM * RUN_FROM {
            if run.dot(me.facing) < -0.5 * run.length() { State::RunBack } else { State::Run }
        } else if me.state == State::Fall || (me.state == State::Land && landing()) {
            State::Land
        } else {
            State::Idle
        }
    }
}

impl Character {
    /// Enters a state late in the tick, so that its clip shows during the hitstop that follows.
    pub(in crate::step) fn show_at_once(&mut self, state: State, rules: &Rules) {
        let body = &rules[self.kind].body;
        self.show(state, body.state_clips[state as usize]);
        self.animation.fade(body.fade_ticks);
    }
}
