//! News of what happened.

use crate::HitstopVec3;
use crate::boundary::{side, who};
use hitstop_client::{Certainty, Notice};
use hitstop_sim::{EventKind, Impact, Outcome, Side, Source};

/// What happened. Each names the fields of the event that it fills in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopEventKind {
    /// The owner entered the room.
    #[default]
    Joined,
    /// The owner left it.
    Left,
    /// The owner jumped: `airborne`.
    Jumped,
    /// The owner touched down: `speed`.
    Landed,
    /// The owner started a dash, dodge or slide.
    Dashed,
    /// The owner started a `stage` of the move at `index`.
    StageStarted,
    /// The cue at `index` asks for an effect or sound: `charge`, `detached`, and its direction in `vector`.
    Cue,
    /// The owner launched the projectile at `index`.
    Launched,
    /// The owner's projectile at `index` went off.
    Exploded,
    /// The owner's projectile at `index` was cancelled by one of the victim's.
    Clashed,
    /// The owner fired the hitbox at `index` as an instant shot, which stopped at `vector`.
    Shot,
    /// The owner's hitbox at `index` landed on the victim: `hurtbox`, `impact`, `damage`, `stun_ticks`, and the
    /// knockback's velocity in `vector`.
    Hit,
    /// The owner's throw took hold of the victim.
    Grabbed,
    /// The owner's throw was escaped by the victim, or met the victim's own.
    ThrowBroken,
    /// The status at `index` hurt or healed the owner: `damage`.
    StatusDamage,
    /// The victim collected the pickup at `index`: `damage`.
    Collected,
    /// The owner was knocked out: `by`, `eliminated`.
    KnockedOut,
    /// The owner came back.
    Respawned,
    /// The match entered the phase at `index`.
    PhaseStarted,
    /// A round was scored: `outcome`.
    RoundEnded,
    /// A match was decided: `outcome`.
    MatchEnded,
}

/// How sure an event is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopCertainty {
    /// It happened in the prediction. Exactly one of the other two follows, with the same key.
    #[default]
    Predicted,
    /// It happened on the host.
    Confirmed,
    /// It was predicted, and did not happen. Its key is free again.
    Cancelled,
}

/// How an attack landed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum HitstopImpact {
    /// In full.
    #[default]
    Clean,
    /// During the victim's startup.
    Counter,
    /// On a guard.
    Guarded,
    /// On armour: damage, but no stun.
    Armoured,
}

/// The action behind an event, hitbox or projectile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct HitstopSource {
    /// Who did it; 0 for the arena and the match.
    pub owner: u32,
    /// How many actions of this sort the owner had started.
    pub activation: u32,
    /// Which timeline entry of which move it came from.
    pub entry: u32,
}

impl From<Source> for HitstopSource {
    fn from(Source { owner, activation, entry }: Source) -> Self {
        Self { owner: who(owner), activation, entry }
    }
}

/// Names an event apart from all others in the room, even when a rollback moves it to another tick or place. It has no
/// padding, so keys can be compared and hashed as bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct HitstopEventKey {
    /// The action.
    pub source: HitstopSource,
    /// To whom.
    pub victim: u32,
    /// What.
    pub kind: HitstopEventKind,
}

/// How a round or match ended. If it is over and names no winner, it is a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct HitstopOutcome {
    /// The id of a winner who has no team, or 0.
    pub winner: u32,
    /// The team that won, or 0.
    pub team: u8,
    /// Whether it has ended.
    pub over: bool,
}

impl From<Option<Outcome>> for HitstopOutcome {
    fn from(outcome: Option<Outcome>) -> Self {
        let (winner, team) = if let Some(Outcome::Won(won)) = outcome { side(won) } else { (0, 0) };
        Self { winner, team, over: outcome.is_some() }
    }
}

/// News of an event. The fields that its kind does not name are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopEvent {
    /// What.
    pub kind: HitstopEventKind,
    /// Who did it; 0 for the arena and the match.
    pub owner: u32,
    /// To whom; 0 for nobody.
    pub victim: u32,
    /// All news of one event has the same key.
    pub key: HitstopEventKey,
    /// How sure it is.
    pub certainty: HitstopCertainty,
    /// The tick that it happened on.
    pub tick: u32,
    /// Where. For a hit, the point of contact.
    pub position: HitstopVec3,
    /// An index into the list in the rules that its kind names; -1 if it names none.
    pub index: i32,
    /// A direction, an end or a velocity, as its kind says.
    pub vector: HitstopVec3,
    /// After every factor; negative heals.
    pub damage: f32,
    /// How fast the owner was falling, in m/s.
    pub speed: f32,
    /// The move's charge, from 0 to 1.
    pub charge: f32,
    /// How the attack landed.
    pub impact: HitstopImpact,
    /// Who gets the credit for the KO; 0 for nobody.
    pub by: u32,
    /// Who won.
    pub outcome: HitstopOutcome,
    /// The stun that this hit would give by itself.
    pub stun_ticks: u16,
    /// An index into the hurtboxes of the victim's kind.
    pub hurtbox: u8,
    /// The move's stage, from 0.
    pub stage: u8,
    /// Whether this is the first news of it, and so the time to play its sound or spark.
    pub first: bool,
    /// Whether the jump was from the air.
    pub airborne: bool,
    /// Whether the cue comes from an explosion, and not from its owner's body.
    pub detached: bool,
    /// Whether the owner is out of stocks.
    pub eliminated: bool,
}

impl From<Notice> for HitstopEvent {
    fn from(Notice { event, status, first }: Notice) -> Self {
        let details = Self::details(event.kind);
        let key = HitstopEventKey { source: event.source.into(), victim: who(event.victim), kind: details.kind };
        let certainty = match status {
            Certainty::Predicted => HitstopCertainty::Predicted,
            Certainty::Confirmed => HitstopCertainty::Confirmed,
            Certainty::Cancelled => HitstopCertainty::Cancelled,
        };
        let (tick, position) = (event.tick.0, event.position.into());
        Self { owner: key.source.owner, victim: key.victim, key, certainty, tick, position, first, ..details }
    }
}

impl HitstopEvent {
    fn details(kind: EventKind) -> Self {
        use HitstopEventKind as Kind;
        let plain = |kind| Self { kind, index: -1, ..Self::default() };
        let at = |kind, index: u16| Self { index: index.into(), ..plain(kind) };
        let ended = |kind, side: Option<Side>| Self {
            outcome: Some(side.map_or(Outcome::Draw, Outcome::Won)).into(),
            ..plain(kind)
        };
        match kind {
            EventKind::Joined => plain(Kind::Joined),
            EventKind::Left => plain(Kind::Left),
            EventKind::Jumped { airborne } => Self { airborne, ..plain(Kind::Jumped) },
            EventKind::Landed { speed } => Self { speed, ..plain(Kind::Landed) },
            EventKind::Dashed => plain(Kind::Dashed),
            EventKind::StageStarted { of, stage } => Self { stage, ..at(Kind::StageStarted, of.0) },
            EventKind::Cue { cue, direction, charge, detached } => {
                Self { vector: direction.into(), charge, detached, ..at(Kind::Cue, cue.0) }
            }
            EventKind::Launched(def) => at(Kind::Launched, def.0),
            EventKind::Exploded(def) => at(Kind::Exploded, def.0),
            EventKind::Clashed(def) => at(Kind::Clashed, def.0),
            EventKind::Shot { hitbox, end } => Self { vector: end.into(), ..at(Kind::Shot, hitbox.0) },
            EventKind::Hit { hitbox, hurtbox, impact, damage, knockback, stun_ticks } => {
                let (impact, damage, vector) = (impact.into(), damage.get(), knockback.into());
                Self { hurtbox, impact, damage, vector, stun_ticks, ..at(Kind::Hit, hitbox.0) }
            }
            EventKind::Grabbed => plain(Kind::Grabbed),
            EventKind::ThrowBroken => plain(Kind::ThrowBroken),
            EventKind::StatusDamage { status, damage } => {
                Self { damage: damage.get(), ..at(Kind::StatusDamage, status.0.into()) }
            }
            EventKind::Collected { pickup, healed } => Self { damage: -healed.get(), ..at(Kind::Collected, pickup) },
            EventKind::KnockedOut { by, eliminated } => Self { by: who(by), eliminated, ..plain(Kind::KnockedOut) },
            EventKind::Respawned => plain(Kind::Respawned),
            EventKind::PhaseStarted(phase) => at(Kind::PhaseStarted, phase.0.into()),
            EventKind::RoundEnded(side) => ended(Kind::RoundEnded, side),
            EventKind::MatchEnded(side) => ended(Kind::MatchEnded, side),
        }
    }
}

impl From<Impact> for HitstopImpact {
    fn from(impact: Impact) -> Self {
        match impact {
            Impact::Clean => Self::Clean,
            Impact::Counter => Self::Counter,
            Impact::Guarded => Self::Guarded,
            Impact::Armoured => Self::Armoured,
        }
    }
}
