//! Area sync's part of the simulation: each character's track of keyframes, and the part of a world that a client has.
//!
//! A track gets a new [`Key`] only when its character's action changes, or it would be off by more than the mode's
//! tolerance. Clients and rewind read it with one function, so they agree exactly.

mod key;
mod own;
mod partial;
mod thing;

pub use crate::world::{Defence, Progress};
pub use key::{Doing, Key, STEPS_PER_M, Strike, Vitals, quantise};
pub use own::Own;
pub use partial::Partial;
pub use thing::Thing;

use crate::rules::KindId;
use crate::world::Character;
use crate::{CharacterId, Rules, Seen, Snapshot, Tick};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// A time between two ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// How many ticks had been played.
    pub tick: Tick,
    /// How far toward the next, in 256ths.
    pub part: u8,
}

impl Moment {
    /// The moment when this many ticks have been played.
    pub fn of(tick: Tick) -> Self {
        Self { tick, part: 0 }
    }

    /// The moment nearest to `now` that an input's [`Seen`] can stand for.
    pub fn near(seen: Seen, now: Tick) -> Self {
        Self::of(now).plus(i32::from(seen.0.wrapping_sub(Self::of(now).seen().0) as i16))
    }

    /// Later by this many 256ths of a tick.
    pub fn plus(self, parts: i32) -> Self {
        let parts = parts + i32::from(self.part);
        Self { tick: self.tick + (parts >> 8) as u32, part: parts as u8 }
    }

    /// How many ticks after `earlier` this is.
    pub fn since(self, earlier: Tick) -> f32 {
        self.tick.since(earlier) as f32 + f32::from(self.part) / 256.0
    }

    /// This moment, if it is from `earliest` to `latest`, and otherwise the nearer of those.
    pub fn within(self, earliest: Tick, latest: Tick) -> Self {
        match self {
            _ if self.tick.since(latest) >= 0 => Self::of(latest),
            _ if self.tick.since(earliest) < 0 => Self::of(earliest),
            _ => self,
        }
    }

    /// As an input carries it.
    pub fn seen(self) -> Seen {
        Seen((self.tick.0 as u16) << 8 | u16::from(self.part))
    }
}

/// What never changes about a character.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Badge {
    /// Who.
    pub id: CharacterId,
    /// What kind.
    pub kind: KindId,
    /// Its team.
    pub team: u8,
    /// Its colour.
    pub colour: u8,
}

/// One character's track.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// Whose.
    pub badge: Badge,
    /// The newest key.
    pub key: Key,
    older: Option<u32>,
}

/// A key that another has followed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Past {
    key: Key,
    until: Tick,
    older: Option<u32>,
}

/// Every character's track, in order of id.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracks {
    tracks: Vec<Track>,
    /// The recent past of all tracks, oldest first. Links into it count from `first_past`, and wrap.
    past: VecDeque<Past>,
    first_past: u32,
    /// The furthest that anybody went in one tick, in this span of rewind and in the one before.
    strides_m: [f32; 2],
}

/// A character as its track has it at one moment.
pub(crate) struct Sighting<'a> {
    /// The key in force.
    pub key: &'a Key,
    pub position: Vec3,
    pub facing: Vec2,
    pub animation: Snapshot,
}

impl std::ops::Deref for Tracks {
    type Target = [Track];
    fn deref(&self) -> &[Track] {
        &self.tracks
    }
}

impl Tracks {
    /// Where a character's track is, which is also its place in the world.
    pub fn index_of(&self, id: CharacterId) -> Option<usize> {
        crate::world::index_of(self, id, |track| track.badge.id)
    }

    /// The key before a track's newest, if that was added on the last tick and is not its first.
    pub fn previous_key(&self, index: usize) -> Option<&Key> {
        Some(&self.past(self.tracks[index].older?)?.key)
    }

    /// Where a track has its character at `moment`, unless that is before all its keys.
    pub fn position(&self, index: usize, moment: Moment, rules: &Rules) -> Option<Vec3> {
        let (kind, (key, next)) = (&rules[self.tracks[index].badge.kind], self.keys(index, moment)?);
        let from = key.position_at(moment.tick, kind, rules);
        Some(
            next.map_or(from, |next| {
                from.lerp(next.position_at(moment.tick + 1, kind, rules), moment.since(moment.tick))
            }),
        )
    }

    /// Where it was a tick before `moment`, unless it has teleported in that tick.
    pub(crate) fn earlier_position(&self, index: usize, moment: Moment, rules: &Rules) -> Option<Vec3> {
        let teleports = |moment| Some(self.keys(index, moment)?.0.doing.teleports);
        self.position(index, moment.plus(-256), rules).filter(|_| teleports(moment.plus(-256)) == teleports(moment))
    }

    pub(crate) fn sighting(&self, index: usize, moment: Moment, rules: &Rules) -> Option<Sighting<'_>> {
        let (kind, (key, next)) = (&rules[self.tracks[index].badge.kind], self.keys(index, moment)?);
        let (position, share) = (self.position(index, moment, rules)?, moment.since(moment.tick));
        let (mut facing, mut animation) = (key.facing(), key.animation_at(moment.tick, kind, rules).0);
        if let Some(next) = next {
            facing = if next.yaw == key.yaw { facing } else { facing.lerp(next.facing(), share).normalize_or(facing) };
            let later = next.animation_at(moment.tick + 1, kind, rules).0;
            animation.slots[0].time = match later.slots[0].clip == animation.slots[0].clip {
                true => later.interpolated_from(&animation, &kind.body, share).slots[0].time,
                false => animation.slots[0].time,
            };
        }
        Some(Sighting { key, position, facing, animation })
    }

    /// The key in force at `moment`, and if that is between ticks, the one of the tick after it, unless it teleports.
    fn keys(&self, index: usize, moment: Moment) -> Option<(&Key, Option<&Key>)> {
        let track = &self.tracks[index];
        let (mut key, mut older, mut next) = (&track.key, track.older, None);
        while key.tick.since(moment.tick) > 0 {
            next = next.or((key.tick == moment.tick + 1).then_some(key));
            let past = self.past(older?)?;
            (key, older) = (&past.key, past.older);
        }
        let next =
            Some(next.unwrap_or(key)).filter(|next| moment.part > 0 && next.doing.teleports == key.doing.teleports);
        Some((key, next))
    }

    fn past(&self, link: u32) -> Option<&Past> {
        self.past.get(link.wrapping_sub(self.first_past) as usize)
    }

    /// The furthest that anybody can be from where its track had it this many ticks ago, teleports apart.
    pub(crate) fn stray_m(&self, ticks: f32, rules: &Rules) -> f32 {
        self.strides_m[0].max(self.strides_m[1]) * (ticks + 2.0)
            + rules.mode.area().map_or(0.0, |area| area.tolerance_m)
    }

    pub(crate) fn open(&mut self, character: &Character, tick: Tick, rules: &Rules) {
        let Character { id, kind, team, colour, .. } = *character;
        self.insert(self.len(), Badge { id, kind, team, colour }, Key::of(character, Vec3::ZERO, tick, rules));
    }

    fn insert(&mut self, index: usize, badge: Badge, key: Key) {
        self.tracks.insert(index, Track { badge, key, older: None });
    }

    pub(crate) fn close(&mut self, index: usize) {
        if index < self.len() {
            self.tracks.remove(index);
        }
    }

    pub(crate) fn extend(&mut self, index: usize, key: Key) {
        let track = &mut self.tracks[index];
        let link = self.first_past.wrapping_add(self.past.len() as u32);
        self.past.push_back(Past { key: track.key, until: key.tick, older: track.older });
        (track.key, track.older) = (key, Some(link));
    }

    /// Puts `key` in the place of a track's newest.
    fn replace(&mut self, index: usize, key: Key) {
        let is_older = |link: &u32| self.past(*link).is_some_and(|past| key.tick.since(past.key.tick) > 0);
        (self.tracks[index].key, self.tracks[index].older) = (key, self.tracks[index].older.filter(is_older));
    }

    /// Notes a tick's longest stride, and forgets what ended more than `kept_ticks` before `now`.
    pub(crate) fn age(&mut self, now: Tick, kept_ticks: u16, stride_m: f32) {
        while self.past.pop_front_if(|past| now.since(past.until) > kept_ticks.into()).is_some() {
            self.first_past = self.first_past.wrapping_add(1);
        }
        if now.0.is_multiple_of((u32::from(kept_ticks) + 1).next_power_of_two()) {
            self.strides_m = [0.0, self.strides_m[0]];
        }
        self.strides_m[0] = self.strides_m[0].max(stride_m);
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        if !(self.is_empty() && source.is_empty()) {
            self.tracks.clone_from(&source.tracks);
            self.past.clone_from(&source.past);
            (self.first_past, self.strides_m) = (source.first_past, source.strides_m);
        }
    }

    /// Whether these can be the tracks of `characters`.
    pub(crate) fn fit(&self, characters: &[Character], rules: &Rules) -> bool {
        let fits = |(track, character): (&Track, &Character)| {
            let older = |past: &&Past| self.past(past.older?);
            let chain =
                std::iter::successors(track.older.and_then(|link| self.past(link)), older).map(|past| &past.key);
            // Ticks that fall all the way also mean that the links end.
            let mut newer = track.key.tick + 1;
            let mut keys = std::iter::once(&track.key).chain(chain);
            (track.badge.id, track.badge.kind) == (character.id, character.kind)
                && character.kind.is_in(rules)
                && keys.all(|key| {
                    let step = std::mem::replace(&mut newer, key.tick).since(key.tick);
                    step > 0 && track.key.tick.since(key.tick) >= 0 && key.fits(&rules[character.kind], rules)
                })
        };
        self.len() == rules.mode.area().map_or(0, |_| characters.len()) && self.iter().zip(characters).all(fits)
    }
}
