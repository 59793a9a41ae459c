//! What changed on a tick, for each character that a guest watches. It is encoded once, and copied to the watchers.

use super::request::Movement;
use super::sight::is_visible;
use super::{Frames, Sight, debug, describe};
use hitstop_net::Played;
use hitstop_sim::{Buttons, CharacterId, CharacterView, Event, EventKind, Mood, Rules, State, Vec2, Vec3, View, World};
use std::collections::BTreeMap;
use std::ops::Range;

/// How far a client that carries on the last movement can be off, in metres and in m/s, before it is told again.
const TOLERANCE: f32 = 0.05;

#[derive(Default)]
pub(super) struct Gazette {
    /// Boxed, so that a search among many stays within the cache.
    records: BTreeMap<CharacterId, Box<Record>>,
    frames: Frames,
    /// In order of id.
    items: Vec<Item>,
    /// Those who died out of sight or left the room on this tick.
    vanished: Vec<CharacterId>,
    /// This tick's events that are news, in order of whom they are about.
    news: Vec<(CharacterId, Event)>,
    view: View,
}

struct Record {
    now: CharacterView,
    movement: Movement,
    /// What its last movement message said, and how many ticks ago.
    told: Told,
    told_ticks: u16,
    is_asked_for: bool,
    /// It is forgotten unless a guest looks at it again within this many ticks.
    watched_ticks: u16,
}

struct Told {
    position: Vec3,
    velocity: Vec3,
    facing: Vec2,
    doing: (State, Option<Mood>, Movement),
}

/// One character's messages.
struct Item {
    id: CharacterId,
    frames: Range<usize>,
    /// A monster's target, and the same messages for those who cannot see it.
    blind: Option<(CharacterId, Range<usize>)>,
}

/// One character's tick.
struct Change<'a> {
    before: &'a CharacterView,
    now: &'a CharacterView,
    moved: Option<Movement>,
    news: &'a [(CharacterId, Event)],
}

impl Gazette {
    /// Keeps a character in the gazette until after the next refresh.
    pub(super) fn watch(&mut self, id: CharacterId, world: &World, rules: &Rules) -> Option<&CharacterView> {
        use std::collections::btree_map::Entry;
        let record = match self.records.entry(id) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Box::new(Record::new(world.character(id, rules)?))),
        };
        record.watched_ticks = rules.mode.area().map_or(1, |area| area.refresh_ticks);
        Some(&record.now)
    }

    pub(super) fn character(&self, id: CharacterId) -> Option<&CharacterView> {
        self.records.get(&id).map(|record| &record.now)
    }

    pub(super) fn vanished(&self) -> &[CharacterId] {
        &self.vanished
    }

    /// Has the next tick tell of a character's movement, changed or not.
    pub(super) fn ask_for_movement(&mut self, id: CharacterId) {
        self.records.entry(id).and_modify(|record| record.is_asked_for = true);
    }

    pub(super) fn write(&mut self, played: Played, rules: &Rules, debug: bool) {
        self.frames.0.clear();
        self.items.clear();
        self.vanished.clear();
        if self.records.is_empty() {
            return;
        }
        self.gather(played);
        let Self { records, frames, items, vanished, news, view } = self;
        records.retain(|&id, record| {
            let now = played.world.character(id, rules);
            if is_visible(&record.now) && !now.as_ref().is_some_and(is_visible) {
                vanished.push(id);
            }
            let (Some(now), Some(ticks)) = (&now, record.watched_ticks.checked_sub(1)) else { return false };
            record.watched_ticks = ticks;
            let (moved, before) = (record.tell_movement(now, rules), &record.now);
            let news = &news[news.partition_point(|it| it.0 < id)..news.partition_point(|it| it.0 <= id)];
            let change = Change { before, now, moved, news };
            let mut write = |target| {
                let start = frames.0.len();
                change.write(target, played, rules, view, frames);
                if debug && before.monster != now.monster {
                    debug::monster(now, target, rules, frames);
                }
                start..frames.0.len()
            };
            let target = now.monster.and_then(|monster| monster.target);
            if let Some(frames) = Some(write(target)).filter(|frames| !frames.is_empty()) {
                items.push(Item { id, frames, blind: target.map(|target| (target, write(None))) });
            }
            record.now = *now;
            true
        });
    }

    /// Takes in the tick's inputs and events.
    fn gather(&mut self, played: Played) {
        for (id, input) in &played.inputs.players {
            let (jump, running) = (input.pressed.contains(Buttons::JUMP), input.held.contains(Buttons::SPRINT));
            self.records.entry(*id).and_modify(|it| it.movement = Movement { stick: input.stick, jump, running });
        }
        let about = |event: &Event| match event.kind {
            EventKind::Hit { .. } => event.victim,
            EventKind::StageStarted { .. } | EventKind::Launched(_) | EventKind::Shot { .. } => event.source.owner,
            _ => None,
        };
        self.news.clear();
        self.news.extend(played.events.iter().filter_map(|event| Some((about(event)?, *event))));
        self.news.sort_by_key(|(id, _)| *id);
    }

    pub(super) fn copy_for(&self, sight: &Sight, out: &mut Frames) {
        let mut items = &self.items[..];
        for &id in &sight.seen {
            items = &items[items.partition_point(|item| item.id < id)..];
            if let Some(item) = items.first().filter(|item| item.id == id) {
                let blind = item.blind.as_ref().filter(|(target, _)| !sight.sees(*target));
                out.0.extend_from_slice(&self.frames.0[blind.map_or(&item.frames, |(_, frames)| frames).clone()]);
            }
        }
    }
}

impl Told {
    fn new(
        &CharacterView { position, velocity, facing, state, monster, .. }: &CharacterView,
        movement: Movement,
    ) -> Self {
        Self { position, velocity, facing, doing: (state, monster.map(|monster| monster.mood), movement) }
    }
}

impl Record {
    fn new(now: CharacterView) -> Self {
        let movement = Movement::default();
        Self { now, movement, told: Told::new(&now, movement), told_ticks: 0, is_asked_for: false, watched_ticks: 0 }
    }

    /// Its movement, if that is due to be told.
    fn tell_movement(&mut self, now: &CharacterView, rules: &Rules) -> Option<Movement> {
        self.told_ticks = self.told_ticks.saturating_add(1);
        let (now, told) = (Told::new(now, self.movement), &self.told);
        let expected = told.position + told.velocity * f32::from(self.told_ticks) * rules.mode.tick_s();
        let is_due = std::mem::take(&mut self.is_asked_for)
            || now.doing != told.doing
            || now.position.distance(expected) > TOLERANCE
            || now.velocity.distance(told.velocity) > TOLERANCE
            || now.facing.distance(told.facing) > TOLERANCE
            // One who came to watch later carries on a velocity of its own, which can be off by the tolerance.
            || (self.told_ticks >= rules.mode.tick_hz && now.position != told.position);
        is_due.then(|| {
            (self.told, self.told_ticks) = (now, 0);
            self.movement
        })
    }
}

impl Change<'_> {
    fn write(&self, target: Option<CharacterId>, played: Played, rules: &Rules, view: &mut View, out: &mut Frames) {
        let (now, mut attacker) = (self.now, None);
        if let Some(movement) = self.moved {
            describe::movement(now, movement, out);
        }
        for (_, event) in self.news {
            match (event.kind, now.monster) {
                (EventKind::Hit { .. }, _) => attacker = event.source.owner,
                (EventKind::StageStarted { of, stage }, None) => describe::attack(now, &rules[of], stage, out),
                (EventKind::StageStarted { stage: 0, .. }, Some(_)) => {
                    describe::monster_attack(now, target, event, out)
                }
                (EventKind::Shot { end, .. }, Some(_)) => {
                    describe::monster_shot(target, event, (end - event.position) / rules.mode.tick_s(), out);
                }
                (EventKind::Launched(_), Some(_)) => {
                    view.capture_around(now.id, played.world, rules, played.scratch);
                    // One that hit at once is gone already.
                    let shot = view.projectiles.iter().find(|it| it.source == event.source);
                    describe::monster_shot(target, event, shot.map(|it| it.velocity).unwrap_or_default(), out);
                }
                _ => {}
            }
        }
        describe::health_change(self.before, now, attacker, rules, out);
    }
}
