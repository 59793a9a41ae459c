//! The one thing that a character is doing.

use crate::rules::{Burst, Chains, HitboxId, MoveId, Movement, Stage};
use crate::{Rules, Source, State};
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Every action but `Free` is a lock, and each has its own way to end, so that nobody is left stuck.
///
/// `ticks_left` counts the locked ticks still to come: with 0, the character acts on the next one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Action {
    #[default]
    Free,
    Burst {
        kind: BurstKind,
        /// The tick that was last played, from 0.
        age: u16,
        direction: Vec2,
    },
    /// Running at the target, before the move's first stage.
    Warp {
        attack: Attack,
        ticks_left: u16,
    },
    Attack(Attack),
    Stun(Stun),
    Held(Held),
    Down {
        ticks_left: u16,
    },
    WakeUp {
        ticks_left: u16,
    },
    /// Without a count, only a phase brings it back.
    Dead {
        ticks_left: Option<u16>,
    },
    Out,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum BurstKind {
    Dash,
    Dodge,
    Slide,
}

impl BurstKind {
    pub(crate) fn of(self, movement: &Movement) -> Option<Burst> {
        match self {
            Self::Dash => movement.dash,
            Self::Dodge => movement.dodge,
            Self::Slide => movement.slide,
        }
    }
}

/// A running move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Attack {
    pub of: MoveId,
    pub slot: Option<u8>,
    pub stage: u8,
    /// The stage's tick that was last played.
    pub age: u16,
    pub connected: bool,
    /// Whether the slot was pressed again, for the next stage.
    pub chained: bool,
    /// How long this stage has waited for the slot to be let go.
    pub held_ticks: u16,
    /// From 0 to 1. It lasts into the later stages.
    pub charge: f32,
}

impl Attack {
    pub(crate) fn stage<'a>(&self, rules: &'a Rules) -> &'a Stage {
        &rules[self.of].stages[usize::from(self.stage)]
    }

    /// Whether the next stage follows this one, as things stand.
    pub(crate) fn leads_on(&self, stage: &Stage) -> bool {
        match stage.chains {
            Chains::Never => false,
            Chains::OnPress => self.chained,
            Chains::OnContact => self.connected,
            Chains::Always => true,
        }
    }

    /// The ticks left in this stage, and in those that are sure to follow.
    pub(crate) fn ticks_left(&self, rules: &Rules) -> u16 {
        let stages = &rules[self.of].stages[usize::from(self.stage)..];
        let mut left = stages[0].ticks - 1 - self.age;
        let mut follows = self.leads_on(&stages[0]);
        for stage in &stages[1..] {
            if follows {
                left = left.saturating_add(stage.ticks);
            }
            follows &= stage.chains == Chains::Always;
        }
        left
    }
}

/// Hitstun or blockstun.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stun {
    pub ticks_left: u16,
    /// How hard the hit was; [`State::Guard`] for blockstun.
    pub state: State,
    /// With a push, how many more ticks its speed holds before it stops dead.
    pub push_ticks: Option<u16>,
    /// Whether the stick is still to bend the launch.
    pub bends: bool,
    /// Whether it lasts until the character lands, and ends in a knockdown.
    pub falls: bool,
}

/// In the grip of a throw, which lands when the freeze ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Held {
    pub source: Source,
    pub hitbox: HitboxId,
    pub hurtbox: u8,
    pub charge: f32,
}
