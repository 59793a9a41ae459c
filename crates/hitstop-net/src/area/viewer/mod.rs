//! What one client is told: whom it sees, and which of their news fits in its block.

mod rationing;

use super::block::*;
use super::newsroom::{Item, Marks, Newsroom};
use super::{area, keys};
use crate::Played;
use crate::wire::Writer;
use hitstop_sim::lists::{fetch, list_where};
use hitstop_sim::shape::flat;
use hitstop_sim::track::{Key, Moment, Own};
use hitstop_sim::{CharacterId, Rules, Tick, Vec3};

/// An entry of [`Viewer::known`] is a character's index, with these flags. One that is owed has missed a key.
const OWED: u32 = 1 << 31;
const LEAVING: u32 = 1 << 30;
/// It has left the room, and its index only keeps its place in the order.
const GONE: u32 = 1 << 29;
const INDEX: u32 = GONE - 1;

/// The most that an entry's number and a whole key take, as a rule.
const ENTRY_BYTES: usize = 2;
const ARRIVAL_BYTES: usize = 40;
/// With more than this, its own hitboxes are left out of a client's own state.
const MAX_OWN_BYTES: usize = 560;

pub(crate) struct Viewer {
    character: Option<CharacterId>,
    /// The characters that the client has, in order of id.
    known: Vec<u32>,
    owed: Vec<Owed>,
    /// Its own character as it was last sent.
    own: Own,
    is_new: bool,
    /// Keeps clients' refreshes on different ticks.
    stagger: u32,
}

/// A character that a client needs a whole key of.
struct Owed {
    index: u32,
    /// From when that is overdue.
    since: Tick,
    /// Whether the client is carrying it on from an earlier key.
    drifts: bool,
}

/// Working memory that all viewers share.
#[derive(Default)]
pub(crate) struct Desk {
    pub near: Marks,
    found: Vec<u32>,
    /// Places in `known`, in order, of those that leave or have news, each with the parts of that news to send.
    picks: Vec<(u32, u32)>,
    /// What could be sent, the most urgent least.
    ranked: Vec<(f32, rationing::Candidate)>,
    /// Places in `known`, in order, of those that the client is to hold still, each with how long ago it missed a key.
    halts: Vec<(u32, u32)>,
    notes: Vec<u32>,
    arrivals: Vec<u8>,
    arrived: Vec<u32>,
    own: Own,
    own_bytes: Vec<u8>,
}

/// The tick that a block is written for, from where one client looks.
struct Scene<'a> {
    played: Played<'a>,
    rules: &'a Rules,
    news: &'a Newsroom,
    me: Option<usize>,
    centre: Vec3,
}

impl Scene<'_> {
    /// Whether one that was in view has since been put far out of it.
    fn is_far(&self, index: usize) -> bool {
        let world = self.played.world;
        let place = world.tracks().position(index, Moment::of(world.tick), self.rules);
        place.is_some_and(|at| flat(at - self.centre).length() > area(self.rules).view_distance_m + 2.0)
    }
}

impl Viewer {
    pub(crate) fn new(character: Option<CharacterId>, stagger: u32) -> Self {
        Self { character, known: Vec::new(), owed: Vec::new(), own: Own::default(), is_new: true, stagger }
    }

    /// Call it a little before [`write`](Self::write).
    pub(crate) fn fetch(&self) {
        fetch(&self.known);
    }

    /// Writes a tick's block, of `room` bytes at most unless the client's own state needs more.
    pub(crate) fn write(
        &mut self,
        played: Played,
        news: &Newsroom,
        rules: &Rules,
        room: usize,
        desk: &mut Desk,
        block: &mut Vec<u8>,
    ) {
        let world = played.world;
        self.renumber(&news.departed);
        let me = self.character.and_then(|id| world.tracks().index_of(id));
        // A spectator watches the leader.
        let watched =
            if self.character.is_some() { me } else { news.leaders.first().and_then(|it| world.index_of(it.id)) };
        let centre = watched.and_then(|index| world.tracks().position(index, Moment::of(world.tick), rules));
        let scene = &Scene { played, rules, news, me, centre: centre.unwrap_or(rules.arena.spawns[0].position) };
        if self.character.is_some() && me.is_none() {
            return block.extend([0, 0]);
        }
        let is_new = std::mem::take(&mut self.is_new);
        let is_due = is_new || world.tick.0.wrapping_add(self.stagger).is_multiple_of(area(rules).refresh_ticks.into());
        if is_due || me.is_some_and(|me| news.changed.has(me) && news.item(me).teleported) {
            self.refresh(scene, desk);
        }
        block.push(0);
        if is_new || news.progress_changed {
            block[0] |= HAS_PROGRESS;
            put(&news.progress, block);
        }
        if is_new || news.leaders_changed {
            block[0] |= HAS_LEADERS;
            put(&news.leaders, block);
        }
        let custom_bytes = if rules.custom.is_some() { news.custom.write(is_new, block) } else { 0 };
        block[0] |= if custom_bytes > 0 { HAS_CUSTOM } else { 0 };
        desk.own_bytes.clear();
        if let Some(me) = me.filter(|&me| is_due || news.involved.has(me)) {
            block[0] |= HAS_OWN;
            self.write_own(me, MAX_OWN_BYTES - custom_bytes, scene, desk);
        }
        let notes_bytes = self.find_notes(scene, desk);
        let room = room.saturating_sub(block.len() + desk.own_bytes.len());
        // Notes give way to keys, but for a little, and others' events give way to notes.
        let [key_room, room_for_all] = [10, 3].map(|share| room - notes_bytes.min(room / share));
        self.pick(scene, key_room, room_for_all, desk);
        let before = block.len();
        write_halts(&desk.halts, block);
        self.write_characters(scene, desk, block);
        write_notes(scene, room.saturating_sub(block.len() - before), notes_bytes, desk, block);
        block.extend_from_slice(&desk.own_bytes);
    }

    /// Follows the shift of indices when players leave the room.
    fn renumber(&mut self, departed: &[u32]) {
        let Some(&first) = departed.first() else { return };
        let shifted = |index: u32| {
            departed.binary_search(&index).map(|gone| index - gone as u32).map_err(|gone| index - gone as u32)
        };
        for entry in self.known.iter_mut().filter(|entry| **entry & INDEX >= first) {
            *entry =
                *entry & !INDEX | shifted(*entry & INDEX).map_or_else(|index| index, |index| index | GONE | LEAVING);
        }
        self.owed.retain_mut(|owed| shifted(owed.index).map_err(|shifted| owed.index = shifted).is_err());
    }

    /// Works out who has come into view, and who has left it.
    fn refresh(&mut self, scene: &Scene, Desk { near, found, .. }: &mut Desk) {
        let now = scene.played.world.tick;
        found.clear();
        scene
            .played
            .scratch
            .each_within(scene.centre, area(scene.rules).view_distance_m, |index| found.push(index as u32));
        found.extend(scene.me.map(|me| me as u32));
        found.iter().for_each(|&index| near.add(index as usize));
        self.owed.retain(|owed| near.has(owed.index as usize));
        for entry in self.known.iter_mut().filter(|entry| **entry & GONE == 0) {
            if !near.remove((*entry & INDEX) as usize) {
                *entry |= LEAVING;
            } else if *entry & LEAVING != 0 {
                *entry = *entry & INDEX | OWED;
                self.owed.retain(|owed| owed.index != *entry & INDEX);
                self.owed.push(Owed { index: *entry & INDEX, since: now, drifts: true });
            }
        }
        self.owed.iter().for_each(|owed| _ = near.remove(owed.index as usize));
        // A rush of newcomers, as after a respawn, first has a second in which it takes only the room that is left.
        let due = now + u32::from(scene.rules.mode.tick_hz);
        for &index in found.iter().filter(|&&index| near.remove(index as usize)) {
            fetch(&scene.played.world.tracks()[index as usize..][..1]);
            self.owed.push(Owed { index, since: due, drifts: false });
        }
    }

    fn write_own(&mut self, me: usize, room: usize, scene: &Scene, Desk { own, own_bytes, .. }: &mut Desk) {
        let world = scene.played.world;
        own.capture(world, me, scene.news.hitboxes_of(world.tracks()[me].badge.id));
        own.write_change(&self.own, own_bytes);
        if own_bytes.len() > room {
            own_bytes.clear();
            own.capture(world, me, std::iter::empty());
            own.write_change(&self.own, own_bytes);
        }
        self.own.copy_from(own);
    }

    /// Lists the notes that are in view, and tells how many bytes they take.
    fn find_notes(&self, scene: &Scene, desk: &mut Desk) -> usize {
        let (centre, range_m, mut bytes) = (flat(scene.centre), area(scene.rules).view_distance_m, 0);
        desk.notes.clear();
        if !scene.news.notes.is_empty() {
            scene.news.grid.each_within(centre, range_m, |number| {
                let note = &scene.news.notes[number as usize];
                if note.carrier.is_none() || note.carrier != self.character {
                    bytes += note.bytes.len();
                    desk.notes.push(number);
                }
            });
        }
        bytes
    }

    /// Fills the desk's picks and arrivals with what fits in `room`, or for keys in `key_room`.
    fn pick(&mut self, scene: &Scene, key_room: usize, room: usize, desk: &mut Desk) {
        let (news, mut bytes) = (scene.news, 0);
        desk.arrivals.clear();
        desk.arrived.clear();
        desk.halts.clear();
        let has_news = |&entry: &u32| (entry <= INDEX) & news.changed.has((entry & INDEX) as usize);
        list_where(&self.known, |entry| (entry & LEAVING != 0) | has_news(entry), &mut desk.found);
        desk.picks.clear();
        desk.picks.extend(desk.found.iter().map(|&at| {
            let entry = &mut self.known[at as usize];
            let item = if *entry & LEAVING == 0 { news.item(*entry as usize) } else { Item::default() };
            if item.teleported && scene.is_far(*entry as usize) {
                *entry |= LEAVING;
            }
            bytes += ENTRY_BYTES + item.range(item.parts()).len();
            (at, if *entry & LEAVING == 0 { item.parts() } else { 0 })
        }));
        if bytes + ARRIVAL_BYTES * self.owed.len() <= room {
            self.owed.iter().for_each(|owed| write_arrival(owed.index, scene, desk));
        } else {
            self.ration(scene, key_room, room, desk);
        }
        if !desk.arrived.is_empty() {
            self.owed.retain(|owed| !desk.arrived.contains(&owed.index));
        }
    }

    fn write_characters(&mut self, scene: &Scene, desk: &Desk, block: &mut Vec<u8>) {
        const SENT_AWAY: u32 = u32::MAX;
        let (mut next, mut any_left) = (0, false);
        for &(at, parts) in &desk.picks {
            let entry = &mut self.known[at as usize];
            put_number(1 + 4 * (at - next) + parts, block);
            if parts == 0 {
                (*entry, any_left) = (SENT_AWAY, true);
            } else {
                scene.news.copy(scene.news.item((*entry & INDEX) as usize).range(parts), block);
            }
            next = at + 1;
        }
        block.push(0);
        if any_left {
            self.known.retain(|&entry| entry != SENT_AWAY);
        }
        if !desk.arrived.is_empty() {
            block[0] |= HAS_ARRIVALS;
            put_number(desk.arrived.len() as u32, block);
            block.extend_from_slice(&desk.arrivals);
        }
        for &index in &desk.arrived {
            match place_of(index, &self.known) {
                Ok(at) => self.known[at] = index,
                Err(at) => self.known.insert(at, index),
            }
        }
    }
}

/// Where a character is in `known`, or else where it would go.
fn place_of(index: u32, known: &[u32]) -> Result<usize, usize> {
    let after = known.partition_point(|entry| entry & INDEX <= index);
    after.checked_sub(1).filter(|&at| known[at] & (INDEX | GONE) == index).ok_or(after)
}

fn write_halts(halts: &[(u32, u32)], block: &mut Vec<u8>) {
    if !halts.is_empty() {
        block[0] |= HAS_HALTS;
        put_number(halts.len() as u32, block);
        let mut before = 0;
        halts.iter().for_each(|&(at, ticks)| put(&(at - std::mem::replace(&mut before, at), ticks), block));
    }
}

fn write_arrival(index: u32, scene: &Scene, desk: &mut Desk) {
    let world = scene.played.world;
    let track = &world.tracks()[index as usize];
    if !scene.is_far(index as usize) {
        put(&(track.badge, world.tick.since(track.key.tick) as u32), &mut desk.arrivals);
        keys::write(&Key { tick: track.key.tick, ..Key::default() }, &track.key, &mut Writer::new(&mut desk.arrivals));
        desk.arrived.push(index);
    }
}

/// Those for everybody, and then the nearest that fit in `room`.
fn write_notes(scene: &Scene, room: usize, wanted: usize, Desk { notes, .. }: &mut Desk, block: &mut Vec<u8>) {
    let news = scene.news;
    if wanted > room {
        let distance = |number: &u32| news.notes[*number as usize].position.distance_squared(scene.centre);
        notes.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)));
        let mut left = Some(room);
        notes.retain(|&number| {
            left = left.and_then(|left| left.checked_sub(news.notes[number as usize].bytes.len()));
            left.is_some()
        });
    }
    let broadcasts = &news.broadcasts[news.broadcasts.len().saturating_sub(4)..];
    if !(notes.is_empty() && broadcasts.is_empty()) {
        block[0] |= HAS_NOTES;
        put_number((broadcasts.len() + notes.len()) as u32, block);
        let near = notes.iter().map(|&number| &news.notes[number as usize].bytes);
        broadcasts.iter().chain(near).for_each(|range| news.copy(range.clone(), block));
    }
}

fn put_number(number: u32, block: &mut Vec<u8>) {
    if number < 128 { block.push(number as u8) } else { put(&number, block) }
}
