//! Presses are remembered, and start actions when they may.

use super::{Actor, motion};
use crate::rules::{Cancel, Chains, MoveId};
use crate::world::{Action, Character, Life, Press};
use crate::{Buttons, Rules, SLOTS};

impl Actor<'_, '_> {
    pub(super) fn remember_presses(&mut self) {
        let turned = !self.rules.motions.is_empty() && motion::record(self.me, self.rules);
        let pressed = self.me.input.pressed;
        if (pressed.is_empty() && !turned) || !self.me.is_alive() {
            return;
        }
        if let Some(button) = [Buttons::DASH, Buttons::JUMP].into_iter().find(|button| pressed.contains(*button)) {
            self.me.movement_press = Some((button, self.rules.mode.buffer_ticks));
        }
        let slots = (0..SLOTS).filter(|&slot| pressed.contains(Buttons::slot(slot))).map(Some);
        for slot in slots.chain(turned.then_some(None)) {
            let motions = motion::matches(self.me, self.kind, slot, self.rules);
            if self.remember(Press { slot, motions, ticks_left: Some(self.rules.mode.buffer_ticks) }) {
                break;
            }
        }
    }

    /// Tells whether the press counts for anything.
    fn remember(&mut self, press: Press) -> bool {
        let bound = self.bound_move(press);
        if bound.is_some_and(|of| self.detonate(of)) || self.chain(press, bound) {
            return true;
        }
        // With no move for this stance, it may still find one on landing.
        let dropped = bound.map_or(press.slot.is_none(), |of| self.is_on_cooldown(of));
        let outranked =
            self.me.press.is_some_and(|kept| kept.ticks_left.is_none()) && !self.me.outlasts_lock(press, self.rules);
        if !dropped && !outranked {
            self.me.press = Some(press);
        }
        !dropped && bound.is_some()
    }

    fn bound_move(&self, press: Press) -> Option<MoveId> {
        self.rules.bound_move(self.me.kind, &self.me.counters, press.slot, press.motions, self.me.stance())
    }

    pub(super) fn is_on_cooldown(&self, of: MoveId) -> bool {
        self.rules[of].cooldown.is_some_and(|cooldown| self.me.cooldowns[usize::from(cooldown.timer)] > 0)
    }

    /// Sets off the projectiles that a second press of this move is for, and tells whether there were any.
    fn detonate(&mut self, of: MoveId) -> bool {
        let able = !matches!(self.me.action, Action::Stun(_) | Action::Held(_) | Action::Down { .. });
        let Some(def) = self.rules[of].detonates.filter(|_| able) else { return false };
        let own = self.hitboxes.iter_mut().filter(|hitbox| hitbox.is_projectile_of(self.me.id, def));
        own.map(|hitbox| hitbox.life = Life::Detonated).count() > 0
    }

    /// Takes a press of the running move's slot as the wish for its next stage, unless a motion makes it a cancel.
    fn chain(&mut self, press: Press, bound: Option<MoveId>) -> bool {
        let (Action::Attack(attack) | Action::Warp { attack, .. }) = &mut self.me.action else { return false };
        let stage = attack.stage(self.rules);
        let cancels_into = |of| of != attack.of && stage.cancels.iter().any(|cancel| cancel.moves.contains(&of));
        let special = press.motions != 0 && bound.is_some_and(cancels_into);
        let chains = press.slot == attack.slot && stage.chains == Chains::OnPress && !special;
        attack.chained |= chains;
        chains
    }

    pub(super) fn start_action(&mut self) {
        if !matches!(self.me.action, Action::Free | Action::Attack(_)) {
            return;
        }
        if let Some((of, slot)) = self.wanted_move() {
            self.me.press = None;
            self.start_move(of, slot);
        } else if let Some((button, _)) = self.me.movement_press {
            let started = match button {
                Buttons::JUMP => self.may(|cancel| cancel.jump) && self.jump(),
                _ => self.may(|cancel| cancel.dash) && self.dash(),
            };
            self.me.movement_press.take_if(|_| started);
        } else if self.me.input.pressed.contains(Buttons::CROUCH) && self.me.action == Action::Free {
            self.slide();
        }
    }

    /// The move that the remembered press starts now, or that a held slot repeats.
    fn wanted_move(&self) -> Option<(MoveId, Option<u8>)> {
        let startable = |press: Press| {
            let of = self.bound_move(press).filter(|&of| !self.is_on_cooldown(of) && !self.is_spent_in_air(of))?;
            self.may(|cancel| cancel.moves.contains(&of)).then_some((of, press.slot))
        };
        if let Some(wanted) = self.me.press.and_then(startable) {
            return Some(wanted);
        }
        if !self.me.holds(Buttons::SLOTS) || self.me.action != Action::Free {
            return None;
        }
        let held = (0..SLOTS).filter(|&slot| self.me.holds(Buttons::slot(slot)));
        let plain = held.map(|slot| Press { slot: Some(slot), motions: 0, ticks_left: None });
        plain.filter_map(startable).find(|(of, _)| self.rules[*of].repeats)
    }

    /// Whether it is free, or in a cancel window that `allows`.
    fn may(&self, allows: impl Fn(&Cancel) -> bool) -> bool {
        let Action::Attack(attack) = self.me.action else { return true };
        let open = |cancel: &&Cancel| cancel.window.contains(attack.age) && (attack.connected || !cancel.needs_contact);
        !self.began && attack.stage(self.rules).cancels.iter().filter(open).any(allows)
    }

    pub(super) fn age_presses(&mut self) {
        let me = &mut *self.me;
        me.movement_press = me.movement_press.and_then(|(button, ticks)| Some((button, ticks.checked_sub(1)?)));
        me.press = me.press.and_then(|press| match press.ticks_left {
            Some(ticks) => Some(Press { ticks_left: Some(ticks.checked_sub(1)?), ..press }),
            // One that waited out a stun has had its turn as soon as anything else is going on.
            None => (!matches!(me.action, Action::Free | Action::Burst { .. })).then_some(press),
        });
    }
}

impl Character {
    /// Whether `press` will still be remembered when the lock ends.
    fn outlasts_lock(&self, press: Press, rules: &Rules) -> bool {
        press.ticks_left.is_none_or(|ticks| u16::from(ticks) >= self.locked_ticks(rules))
    }

    /// Called as a hit ends its action: the press that would have come next now waits out the stun.
    pub(in crate::step) fn keep_press(&mut self, rules: &Rules) {
        let chain = match self.action {
            Action::Attack(attack) | Action::Warp { attack, .. } if attack.chained => Some(attack.slot),
            _ => None,
        };
        let next = chain.map(|slot| Press { slot, motions: 0, ticks_left: None });
        let next = next.or(self.press.filter(|&press| self.outlasts_lock(press, rules)));
        self.press = next.map(|press| Press { ticks_left: None, ..press });
    }
}
