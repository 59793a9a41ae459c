//! All of a character's state that decides what a hit on it comes to.

use super::{Action, Character};
use crate::rules::{Guard, Touches};
use crate::{Buttons, Rules, State};
use serde::{Deserialize, Serialize};

/// How far the stick must point back to guard.
const HOLD_BACK: f32 = 0.37;

bitflags::bitflags! {
    /// How a character meets a hit. Tracks keep this, so that rewind judges by what the attacker saw.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub struct Defence: u16 {
        /// Off the ground.
        const AIRBORNE = 1;
        /// In hitstun or blockstun, or held.
        const STUNNED = 1 << 1;
        /// Knocked down.
        const DOWN = 1 << 2;
        /// Nothing hits it.
        const INVULNERABLE = 1 << 3;
        /// Strikes do not stun it.
        const ARMOURED = 1 << 4;
        /// Neither do throws.
        const POISED = 1 << 5;
        /// A hit would be a counter hit.
        const STARTING = 1 << 6;
        /// Its guard is up.
        const GUARDING = 1 << 7;
        /// That guard is low.
        const LOW = 1 << 8;
    }
}

impl Defence {
    /// What an attack must be able to touch.
    pub(crate) fn posture(self) -> Touches {
        let mut touches = if self.contains(Self::AIRBORNE) { Touches::AIRBORNE } else { Touches::GROUNDED };
        touches.set(Touches::STUNNED, self.contains(Self::STUNNED));
        touches.set(Touches::DOWN, self.contains(Self::DOWN));
        touches
    }

    pub(crate) fn is_juggled(self) -> bool {
        self.contains(Self::AIRBORNE | Self::STUNNED)
    }
}

impl Character {
    pub(crate) fn defence(&self, rules: &Rules) -> Defence {
        let counters = rules.mode.combat.counter_hit.is_some();
        let mut defence = match self.action {
            Action::Stun(_) | Action::Held(_) => Defence::STUNNED,
            Action::Down { .. } => Defence::DOWN,
            Action::Warp { .. } if counters => Defence::STARTING,
            Action::Attack(attack) if counters && attack.age < attack.stage(rules).startup_ticks => Defence::STARTING,
            _ => Defence::empty(),
        };
        // A fall lasts until the victim lies down, or a hit on the tick of landing would escape the juggle limit.
        let is_falling = matches!(self.action, Action::Stun(stun) if stun.falls);
        defence.set(Defence::AIRBORNE, !self.is_grounded() || is_falling);
        defence.set(Defence::INVULNERABLE, self.is_invulnerable(rules));
        defence.set(Defence::ARMOURED, self.is_armoured(rules));
        defence.set(Defence::POISED, self.is_poised(rules));
        if rules.mode.combat.guard.is_some_and(|guard| self.is_guarding(guard)) {
            defence |= Defence::GUARDING;
            defence.set(Defence::LOW, self.holds(Buttons::CROUCH));
        }
        defence
    }

    pub(crate) fn is_poised(&self, rules: &Rules) -> bool {
        rules[self.kind].brain.as_ref().is_some_and(|brain| self.is_monster() && self.mind.is_poised(brain))
    }

    fn is_guarding(&self, guard: Guard) -> bool {
        let in_blockstun = matches!(self.action, Action::Stun(stun) if stun.state == State::Guard);
        let holds_back = || guard == Guard::HoldBack && self.input.stick.vector().dot(self.facing) < -HOLD_BACK;
        let raises = self.action == Action::Free && (self.holds(Buttons::GUARD) || holds_back());
        self.is_grounded() && (in_blockstun || raises)
    }
}
