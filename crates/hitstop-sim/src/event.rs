//! What a tick tells the game.

use crate::rules::{CueId, HitboxId, MoveId, PhaseId, ProjectileId, StatusId};
use crate::{CharacterId, Points, Rules, Tick};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The list that [`tick`](crate::tick) appends to. The caller clears it.
pub type Events = Vec<Event>;

/// Something that happened.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// The tick that it happened on: the world's tick before that step.
    pub tick: Tick,
    /// Who did it, and which of their actions it came from.
    pub source: Source,
    /// To whom, if it has a second party.
    pub victim: Option<CharacterId>,
    /// Where.
    pub position: Vec3,
    /// What.
    pub kind: EventKind,
}

impl Event {
    /// Names this event apart from all others in the room. It stays the same when a rollback moves the event to
    /// another tick or place.
    pub fn key(&self) -> EventKey {
        EventKey { source: self.source, victim: self.victim, kind: std::mem::discriminant(&self.kind) }
    }
}

impl EventKind {
    /// Whether all that it names is in `rules`, and its numbers are finite. Check one that came from outside.
    #[doc(hidden)]
    pub fn fits(&self, rules: &Rules) -> bool {
        crate::world::is_tame(self)
            && match *self {
                Self::StageStarted { of, stage } => of.is_in(rules) && usize::from(stage) < rules[of].stages.len(),
                Self::Cue { cue, .. } => cue.is_in(rules),
                Self::Launched(def) | Self::Exploded(def) | Self::Clashed(def) => def.is_in(rules),
                Self::Shot { hitbox, .. } | Self::Hit { hitbox, .. } => hitbox.is_in(rules),
                Self::StatusDamage { status, .. } => status.is_in(rules),
                Self::Collected { pickup, .. } => usize::from(pickup) < rules.arena.pickups.len(),
                Self::PhaseStarted(phase) => phase.is_in(rules),
                _ => true,
            }
    }
}

/// The stable identity of an [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventKey {
    source: Source,
    victim: Option<CharacterId>,
    kind: std::mem::Discriminant<EventKind>,
}

/// The action behind an event, hitbox or projectile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Source {
    /// Who did it; `None` for the arena and the match.
    pub owner: Option<CharacterId>,
    /// How many actions of this sort the owner had started: stages, jumps, landings and so on are counted apart.
    pub activation: u32,
    /// Which timeline entry of which move it came from.
    pub entry: u32,
}

impl Source {
    /// That of entry `index` of a stage's timeline; with 255, that of the stage's start.
    pub(crate) fn of_stage(owner: CharacterId, activation: u32, of: MoveId, stage: u8, index: u8) -> Self {
        Self { owner: Some(owner), activation, entry: u32::from(of.0) << 16 | u32::from(stage) << 8 | u32::from(index) }
    }
}

/// A team, or a player without one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    /// A team, from 1.
    Team(u8),
    /// One character.
    Solo(CharacterId),
}

impl Side {
    /// The side of a character on this team, where 0 is none.
    pub fn of(id: CharacterId, team: u8) -> Self {
        if team == 0 { Self::Solo(id) } else { Self::Team(team) }
    }
}

/// How an attack landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Impact {
    /// In full.
    Clean,
    /// During the victim's startup.
    Counter,
    /// On a guard.
    Guarded,
    /// On armour: damage, but no stun.
    Armoured,
}

/// What happened. "The owner" and "the victim" are those of the [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EventKind {
    /// The owner entered the room.
    Joined,
    /// The owner left it.
    Left,
    /// The owner jumped.
    Jumped {
        /// Whether from the air.
        airborne: bool,
    },
    /// The owner touched down.
    Landed {
        /// How fast it was falling, in m/s.
        speed: f32,
    },
    /// The owner started a dash, dodge or slide.
    Dashed,
    /// The owner started a stage of a move.
    StageStarted {
        /// The move.
        of: MoveId,
        /// The stage, from 0.
        stage: u8,
    },
    /// A timeline or an explosion asks for an effect or sound.
    Cue {
        /// Its key.
        cue: CueId,
        /// The way that the owner or projectile points.
        direction: Vec3,
        /// The move's charge, from 0 to 1.
        charge: f32,
        /// Whether it comes from an explosion, and not from its owner's body.
        detached: bool,
    },
    /// The owner launched a projectile.
    Launched(ProjectileId),
    /// The owner's projectile went off.
    Exploded(ProjectileId),
    /// The owner's projectile was cancelled by one of the victim's.
    Clashed(ProjectileId),
    /// The owner fired an instant shot from the event's position.
    Shot {
        /// The shot.
        hitbox: HitboxId,
        /// Where it stopped: on a victim, on the level, or at its range.
        end: Vec3,
    },
    /// The owner's attack landed on the victim. The position is the contact point.
    Hit {
        /// What hit.
        hitbox: HitboxId,
        /// Which of the victim's hurtboxes.
        hurtbox: u8,
        /// How.
        impact: Impact,
        /// After every factor; negative heals.
        damage: Points,
        /// The velocity that this hit would give by itself.
        knockback: Vec3,
        /// The stun that this hit would give by itself.
        stun_ticks: u16,
    },
    /// The owner's throw took hold of the victim.
    Grabbed,
    /// The owner's throw was escaped by the victim, or met the victim's own.
    ThrowBroken,
    /// A status hurt or healed the owner.
    StatusDamage {
        /// Which.
        status: StatusId,
        /// Negative heals.
        damage: Points,
    },
    /// The victim collected a pickup.
    Collected {
        /// Its index in the arena.
        pickup: u16,
        /// The damage that it took away.
        healed: Points,
    },
    /// The owner was knocked out.
    KnockedOut {
        /// Who gets the credit.
        by: Option<CharacterId>,
        /// Whether the owner is out of stocks.
        eliminated: bool,
    },
    /// The owner came back.
    Respawned,
    /// The match entered a phase.
    PhaseStarted(PhaseId),
    /// A round was scored; `None` is a draw.
    RoundEnded(Option<Side>),
    /// A match was decided; `None` is a draw.
    MatchEnded(Option<Side>),
}
