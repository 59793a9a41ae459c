//! The parts of one tick's block, which are in this order:
//!
//! 1. A byte of the flags below, then the match's progress, the leaders and the custom state, if they changed.
//! 2. Those to hold still until a whole key comes: a count, and for each how far it is past the one before, and how
//!    long ago it missed a key.
//! 3. News of those that the client knows. Each entry is `1 + 4 × how many it skips`, plus the bits for what follows: a
//!    key, events, or both. With neither, that character leaves the view. A 0 ends them.
//! 4. Those that come into view, or that missed a key, each with its badge and its whole key.
//! 5. Notes.
//! 6. How the client's own character differs from the last time that it was sent.

pub(crate) use hitstop_sim::bytes::{put, take};
use hitstop_sim::rules::HitboxId;
use hitstop_sim::track::{STEPS_PER_M, Thing, quantise};
use hitstop_sim::{Aim, CharacterId, Event, EventKind, Impact, Points, Rules, Source, Tick, Vec3};
use serde::{Deserialize, Serialize};

pub(crate) const HAS_PROGRESS: u8 = 1;
pub(crate) const HAS_LEADERS: u8 = 2;
pub(crate) const HAS_ARRIVALS: u8 = 4;
pub(crate) const HAS_NOTES: u8 = 8;
pub(crate) const HAS_OWN: u8 = 16;
pub(crate) const HAS_CUSTOM: u8 = 32;
pub(crate) const HAS_HALTS: u8 = 64;

pub(crate) const WITH_KEY: u32 = 1;
pub(crate) const WITH_EVENTS: u32 = 2;

pub(crate) const LEADERS: usize = 10;

/// News that goes by place, and not by whom it is about.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Note {
    Event(Told),
    /// It is forgotten unless it is noted again by the next refresh.
    Thing(Thing),
    Ended(Source),
    /// Likewise.
    Pickup {
        index: u8,
        ticks_left: u32,
    },
}

/// An event as it travels.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Told {
    source: Source,
    victim: Option<CharacterId>,
    position: [i32; 3],
    kind: ToldKind,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum ToldKind {
    /// Where a shot ends could give away one who is out of view.
    Shot(HitboxId, Aim),
    /// With the knockback in the steps of a position.
    Hit(HitboxId, u8, Impact, Points, [i32; 3], u16),
    Other(EventKind),
}

impl Told {
    pub(crate) fn of(event: &Event) -> Self {
        let kind = match event.kind {
            EventKind::Shot { hitbox, end } => ToldKind::Shot(hitbox, Aim::along(end - event.position)),
            EventKind::Hit { hitbox, hurtbox, impact, damage, knockback, stun_ticks } => {
                ToldKind::Hit(hitbox, hurtbox, impact, damage, quantise(knockback).to_array(), stun_ticks)
            }
            other => ToldKind::Other(other),
        };
        Self { source: event.source, victim: event.victim, position: quantise(event.position).to_array(), kind }
    }

    /// A shot ends on the level, or at its range. `None` if it does not fit the rules.
    pub(crate) fn event(self, tick: Tick, rules: &Rules) -> Option<Event> {
        let vector = |steps: [i32; 3]| Vec3::from_array(steps.map(|steps| steps as f32 / STEPS_PER_M));
        let position = vector(self.position);
        let kind = match self.kind {
            ToldKind::Other(kind) => kind,
            ToldKind::Hit(hitbox, hurtbox, impact, damage, knockback, stun_ticks) => {
                EventKind::Hit { hitbox, hurtbox, impact, damage, knockback: vector(knockback), stun_ticks }
            }
            ToldKind::Shot(hitbox, aim) => {
                let line = hitbox.is_in(rules).then(|| rules[hitbox].path[0])?;
                let far = position + aim.direction() * line.a.distance(line.b);
                EventKind::Shot { hitbox, end: rules.arena.level.ray(position, far).map_or(far, |wall| wall.point) }
            }
        };
        kind.fits(rules).then_some(Event { tick, source: self.source, victim: self.victim, position, kind })
    }
}
