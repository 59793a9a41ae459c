//! A tick's news, encoded once for all who may watch.

use super::block::{LEADERS, Note, Told, WITH_EVENTS, WITH_KEY, put};
use super::{area, keys};
use crate::Played;
use crate::wire::Writer;
use hitstop_sim::lists::fetch_ahead;
use hitstop_sim::track::{Own, Progress, Thing};
use hitstop_sim::{CharacterId, Command, EventKind, Grid, Leader, Rules, Vec2, Vec3};
use std::ops::Range;

/// The most events about one character that are told of one tick. Each takes at most 62 bytes.
const MAX_EVENTS: usize = 4;

/// A set of characters' indices.
#[derive(Default)]
pub(crate) struct Marks(Vec<u64>);

impl Marks {
    /// Empties it, and makes room for `count`.
    pub(crate) fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.resize(count / 64 + 1, 0);
    }

    pub(crate) fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub(crate) fn add(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// Tells whether it was there.
    pub(crate) fn remove(&mut self, index: usize) -> bool {
        let had = self.has(index);
        self.0[index / 64] &= !(1 << (index % 64));
        had
    }
}

/// Where one character's key and events are in the bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Item {
    start: u32,
    key_bytes: u8,
    events_bytes: u8,
    pub teleported: bool,
}

impl Item {
    /// The parts that it has, of [`WITH_KEY`] and [`WITH_EVENTS`].
    pub(crate) fn parts(self) -> u32 {
        u32::from(self.key_bytes > 0) * WITH_KEY + u32::from(self.events_bytes > 0) * WITH_EVENTS
    }

    /// Where these of its parts are.
    pub(crate) fn range(self, parts: u32) -> Range<usize> {
        let (start, middle) = (self.start as usize, self.start as usize + usize::from(self.key_bytes));
        let end = if parts & WITH_EVENTS == 0 { middle } else { middle + usize::from(self.events_bytes) };
        (if parts & WITH_KEY == 0 { middle } else { start })..end
    }
}

pub(crate) struct Posted {
    pub position: Vec3,
    /// One who gets it with its own state, and so needs no note.
    pub carrier: Option<CharacterId>,
    pub bytes: Range<usize>,
}

pub(crate) struct Newsroom {
    bytes: Vec<u8>,
    /// Those who have an item.
    pub changed: Marks,
    /// By index. Those of others are stale.
    items: Vec<Item>,
    /// Those who did or suffered something.
    pub involved: Marks,
    /// Each event that is about a character: that one's index, and the event's.
    about: Vec<(u32, u32)>,
    /// Each attacker's id with its victim's index, in order.
    strikes: Vec<(CharacterId, u32)>,
    /// Each hitbox's owner with the hitbox's index, in order.
    owned: Vec<(CharacterId, u32)>,
    pub notes: Vec<Posted>,
    pub grid: Grid,
    /// The notes that go to everybody.
    pub broadcasts: Vec<Range<usize>>,
    things: [Vec<Thing>; 2],
    pub progress: Progress,
    pub progress_changed: bool,
    pub leaders: Vec<Leader>,
    spare_leaders: Vec<Leader>,
    pub leaders_changed: bool,
    pub custom: super::custom::CustomNews,
    /// Whether anything has happened that could change the leaders.
    rescore: bool,
    players: Vec<CharacterId>,
    /// The indices, before this tick, of those who left on it.
    pub departed: Vec<u32>,
}

impl Newsroom {
    pub(crate) fn new() -> Self {
        let (bytes, changed, items, involved, about, strikes, owned, notes, broadcasts, things) = Default::default();
        let (progress, progress_changed, leaders, spare_leaders, leaders_changed, rescore, players, departed) =
            Default::default();
        let grid = Grid::new(16.0, 4096);
        Self {
            bytes,
            changed,
            items,
            involved,
            about,
            strikes,
            owned,
            notes,
            grid,
            broadcasts,
            things,
            progress,
            progress_changed,
            leaders,
            spare_leaders,
            leaders_changed,
            custom: Default::default(),
            rescore,
            players,
            departed,
        }
    }

    /// The players, in order of id.
    pub(crate) fn players(&self) -> &[CharacterId] {
        &self.players
    }

    pub(crate) fn item(&self, index: usize) -> Item {
        self.items[index]
    }

    /// Appends a range of an item or a note to `block`.
    #[inline]
    pub(crate) fn copy(&self, range: Range<usize>, block: &mut Vec<u8>) {
        // Most are a few bytes, and copying a fixed number needs neither a call nor a branch on the length.
        match self.bytes[range.start..].first_chunk::<48>().filter(|more| range.len() <= more.len()) {
            Some(more) => {
                let length = block.len() + range.len();
                block.extend_from_slice(more);
                block.truncate(length);
            }
            None => block.extend_from_slice(&self.bytes[range]),
        }
    }

    /// The indices of one character's hitboxes.
    pub(crate) fn hitboxes_of(&self, id: CharacterId) -> impl DoubleEndedIterator<Item = usize> {
        entries_of(id, &self.owned).iter().map(|(_, index)| *index as usize)
    }

    /// One attacker's id with each of its victims' indices.
    pub(crate) fn strikes_by(&self, id: CharacterId) -> &[(CharacterId, u32)] {
        entries_of(id, &self.strikes)
    }

    /// Keeps up with who is in the room. Call it on every tick.
    pub(crate) fn follow(&mut self, Played { inputs, world, .. }: Played, rules: &Rules) {
        self.departed.clear();
        if inputs.commands.iter().any(|command| matches!(command, Command::Join { .. } | Command::Leave(_))) {
            let first = rules.arena.monsters.len();
            let gone = (first as u32..).zip(&self.players).filter(|(_, id)| !world.contains(**id));
            self.departed.extend(gone.map(|(index, _)| index));
            self.players.clear();
            self.players.extend(world.tracks()[first..].iter().map(|track| track.badge.id));
            self.rescore = true;
        }
    }

    /// Encodes all that a client could be told of a tick.
    pub(crate) fn report(&mut self, played: Played, rules: &Rules) {
        let count = played.world.tracks().len();
        self.bytes.clear();
        self.notes.clear();
        self.broadcasts.clear();
        self.changed.reset(count);
        self.involved.reset(count);
        self.items.resize(count, Item::default());
        self.sort_events(played);
        let about = std::mem::take(&mut self.about);
        for events in about.chunk_by(|a, b| a.0 == b.0) {
            self.write_item(events[0].0 as usize, events, played, rules);
        }
        self.about = about;
        let extended = played.scratch.extended();
        for (turn, &index) in extended.iter().enumerate() {
            fetch_ahead(played.world.tracks(), extended, turn);
            if !self.changed.has(index as usize) {
                self.write_item(index as usize, &[], played, rules);
            }
        }
        self.post_things(played, rules);
        self.post_pickups(played, rules);
        self.grid
            .fill((0..).zip(&self.notes).map(|(number, note)| (number, Vec2::new(note.position.x, note.position.z))));
        self.review_match(played, rules);
    }

    fn sort_events(&mut self, Played { events, world, .. }: Played) {
        self.about.clear();
        self.strikes.clear();
        for (number, event) in (0..).zip(events) {
            let [owner, victim] =
                [event.source.owner, event.victim].map(|id| id.and_then(|id| world.tracks().index_of(id)));
            [owner, victim].into_iter().flatten().for_each(|index| self.involved.add(index));
            match event.kind {
                // A track tells of these.
                EventKind::StageStarted { .. } | EventKind::Joined | EventKind::Left => {}
                EventKind::Exploded(_) | EventKind::Clashed(_) | EventKind::Cue { detached: true, .. } => {
                    self.post(Note::Event(Told::of(event)), event.position, None);
                }
                EventKind::PhaseStarted(_) | EventKind::RoundEnded(_) | EventKind::MatchEnded(_) => {
                    let bytes = self.encode(Note::Event(Told::of(event)));
                    self.broadcasts.push(bytes);
                }
                _ => {
                    self.about.extend(
                        (if event.victim.is_some() { victim } else { owner }).map(|index| (index as u32, number)),
                    );
                    self.strikes.extend(event.source.owner.zip(victim.map(|index| index as u32)));
                }
            }
            self.rescore |= matches!(event.kind, EventKind::KnockedOut { .. } | EventKind::PhaseStarted(_));
        }
        self.about.sort_unstable();
        self.strikes.sort_unstable();
    }

    fn write_item(&mut self, index: usize, events: &[(u32, u32)], played: Played, rules: &Rules) {
        let (tracks, start) = (played.world.tracks(), self.bytes.len());
        let (key, kind) = (&tracks[index].key, &rules[tracks[index].badge.kind]);
        let previous = tracks.previous_key(index).filter(|_| key.tick == played.world.tick);
        // A knockout is the last of its tick's events, and must not be among those left out.
        let events = &events[events.len().saturating_sub(MAX_EVENTS)..];
        if let Some(previous) = previous {
            keys::write(&previous.carried_to(key.tick, kind, rules), key, &mut Writer::new(&mut self.bytes));
        }
        let middle = self.bytes.len();
        self.bytes.extend((!events.is_empty()).then_some(events.len() as u8));
        events.iter().for_each(|&(_, number)| put(&Told::of(&played.events[number as usize]), &mut self.bytes));
        let [key_bytes, events_bytes] =
            [middle - start, self.bytes.len() - middle].map(|it| u8::try_from(it).expect("both are bounded"));
        let teleported = previous.is_some_and(|previous| previous.doing.teleports != key.doing.teleports);
        self.items[index] = Item { start: start as u32, key_bytes, events_bytes, teleported };
        self.changed.add(index);
    }

    /// Notes each projectile and lasting hitbox as it appears, comes to rest and ends, and at every refresh between.
    fn post_things(&mut self, Played { world, .. }: Played, rules: &Rules) {
        self.owned.clear();
        self.owned
            .extend((0..).zip(world.things(rules)).filter_map(|(index, (it, _))| Some((it.source.owner?, index))));
        self.owned.sort_unstable();
        let [mut now, before] = std::mem::take(&mut self.things);
        now.clear();
        // Both lists are in order of age, so what is not next in the older one has ended.
        let mut earlier = before.iter();
        for (index, (thing, _)) in world.things(rules).enumerate().filter(|(_, (_, is_drawn))| *is_drawn) {
            let was = earlier.by_ref().find(|was| was.source == thing.source || self.post_end(was));
            let is_due = thing.age().is_multiple_of(area(rules).refresh_ticks);
            if is_due || was.is_none_or(|was| was.is_resting() != thing.is_resting()) {
                let carries =
                    |owner: &CharacterId| self.hitboxes_of(*owner).rev().take(Own::MAX_HITBOXES).any(|it| it == index);
                self.post(Note::Thing(thing), thing.position(), thing.source.owner.filter(carries));
            }
            now.push(thing);
        }
        earlier.for_each(|was| _ = self.post_end(was));
        self.things = [before, now];
    }

    /// Gives `false`, so that a search goes on.
    fn post_end(&mut self, thing: &Thing) -> bool {
        self.post(Note::Ended(thing.source), thing.position(), None);
        false
    }

    fn post_pickups(&mut self, Played { world, .. }: Played, rules: &Rules) {
        let is_due = world.tick.0.is_multiple_of(area(rules).refresh_ticks.into());
        for ((index, pickup), ticks_left) in (0..=u8::MAX).zip(&rules.arena.pickups).zip(world.pickups()) {
            if is_due || ticks_left == pickup.respawn_ticks {
                self.post(Note::Pickup { index, ticks_left }, pickup.position, None);
            }
        }
    }

    fn post(&mut self, note: Note, position: Vec3, carrier: Option<CharacterId>) {
        let bytes = self.encode(note);
        self.notes.push(Posted { position, carrier, bytes });
    }

    fn encode(&mut self, note: Note) -> Range<usize> {
        let start = self.bytes.len();
        put(&note, &mut self.bytes);
        start..self.bytes.len()
    }

    fn review_match(&mut self, Played { world, .. }: Played, rules: &Rules) {
        self.progress_changed = std::mem::replace(&mut self.progress, world.progress()).after(1) != world.progress();
        let is_due = self.progress_changed || world.tick.0.is_multiple_of((rules.mode.tick_hz / 2).into());
        self.leaders_changed = false;
        if rules.custom.is_some() {
            self.custom.report(world.custom_state());
            // They can change a score without an event.
            self.rescore = true;
        }
        if is_due && std::mem::take(&mut self.rescore) {
            world.list_leaders(LEADERS, &mut self.spare_leaders, rules);
            std::mem::swap(&mut self.leaders, &mut self.spare_leaders);
            self.leaders_changed = self.leaders != self.spare_leaders;
        }
    }
}

fn entries_of(id: CharacterId, sorted: &[(CharacterId, u32)]) -> &[(CharacterId, u32)] {
    let from = &sorted[sorted.partition_point(|(owner, _)| *owner < id)..];
    &from[..from.iter().take_while(|(owner, _)| *owner == id).count()]
}
