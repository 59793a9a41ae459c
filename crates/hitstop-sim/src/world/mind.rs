//! What a monster remembers.

use super::Character;
use crate::level::Detour;
use crate::rules::Brain;
use crate::{CharacterId, Points};
use serde::{Deserialize, Serialize};

/// The state of a monster's brain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum Mood {
    /// Standing or patrolling.
    #[default]
    Idle = 0,
    /// Going to its target.
    Chase = 1,
    /// In an attack from afar.
    RangedAttack = 2,
    /// Going home, and ignoring players.
    Return = 3,
    /// In an attack from near.
    MeleeAttack = 4,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub mood: Mood,
    /// While it is idle, whom it has just noticed.
    pub target: Option<CharacterId>,
    /// The point of its route that it is going to.
    pub waypoint: u8,
    /// Patrolling: how much longer it stands. Going home: how long it has been blocked. Dead: how much longer it lies.
    pub wait_ticks: u16,
    /// Until it can start an attack.
    pub flinch_ticks: u16,
    /// The nearest that it has come to home on its way there.
    pub nearest_m: f32,
    pub detour: Detour,
    /// The damage since it was last stunned.
    pub shrugged: Points,
    /// Whether it has been stunned since it last finished an attack.
    pub steadfast: bool,
    /// Whether ticks change nothing in it until something disturbs it.
    pub resting: bool,
}

impl Mind {
    /// Whether hits do not stun it now.
    pub(crate) fn is_poised(&self, brain: &Brain) -> bool {
        brain.poise.is_some_and(|poise| self.steadfast || self.shrugged < poise)
    }
}

impl Character {
    /// Has a monster take note of a tick's hits.
    pub(crate) fn provoke(&mut self, brain: &Brain, damage: Points, stunned: bool) {
        let mind = &mut self.mind;
        if stunned {
            (mind.flinch_ticks, mind.shrugged, mind.steadfast) = (brain.flinch_ticks, Points::ZERO, true);
        } else if !mind.steadfast {
            mind.shrugged = mind.shrugged + damage;
        }
        if mind.mood == Mood::Idle {
            mind.target = self.last_attacker.map(|(id, _)| id);
        }
    }
}
