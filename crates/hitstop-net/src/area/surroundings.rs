//! What a client knows of its surroundings, block by block.

use super::block::*;
use super::{area, keys};
use crate::ledger::Ledger;
use crate::wire::Reader;
use hitstop_sim::track::{Badge, Key, Moment, Own, Partial, Progress, STEPS_PER_M, Thing, Track};
use hitstop_sim::{CharacterId, Event, EventKind, Leader, Rules, Tick, View};
use std::collections::VecDeque;

/// How long old keys are kept, to play the client's own ticks again.
const KEPT_TICKS: u16 = 200;
const MAX_WAITING: usize = 8192;

pub(crate) struct Surroundings {
    pub me: Option<CharacterId>,
    pub world: Partial,
    /// The match's progress, and the tick that it had then.
    pub progress: Option<(Tick, Progress)>,
    /// The client's own character as the host last had it, and when.
    pub own: Own,
    pub own_tick: Option<Tick>,
    leaders: Vec<Leader>,
    /// What happens to others waits until the client's picture of them gets that far.
    waiting: VecDeque<(Tick, Waiting)>,
    /// Each as it was last noted, and when.
    things: Vec<(Tick, Thing)>,
    pickups: Vec<Option<(Tick, u32)>>,
    /// Those of the block that is being read.
    events: Vec<Event>,
}

enum Waiting {
    Event(Event),
    Note(Note),
}

impl Surroundings {
    pub(crate) fn new(me: Option<CharacterId>, rules: &Rules) -> Self {
        let (progress, own, own_tick, leaders, waiting, things, events) = Default::default();
        let (world, pickups) = (Partial::new(rules, me), vec![None; rules.arena.pickups.len()]);
        Self { me, world, progress, own, own_tick, leaders, waiting, things, pickups, events }
    }

    /// Takes in the block of the tick `played`. After `None`, what it knows cannot be trusted.
    pub(crate) fn read(&mut self, played: Tick, mut bytes: &[u8], ledger: &mut Ledger, rules: &Rules) -> Option<()> {
        let (bytes, now) = (&mut bytes, played + 1);
        let flags: u8 = take(bytes)?;
        self.events.clear();
        if flags & HAS_PROGRESS != 0 {
            self.progress = Some((now, take(bytes).filter(|progress: &Progress| progress.fits(rules))?));
        }
        if flags & HAS_LEADERS != 0 {
            self.leaders.clear();
            for _ in 0..take(bytes).filter(|&count: &usize| count <= LEADERS)? {
                self.leaders.push(take(bytes)?);
            }
        }
        if flags & HAS_CUSTOM != 0 {
            super::custom::read_change(bytes, &mut self.world, rules)?;
        }
        let mut index = 0_usize;
        for _ in 0..if flags & HAS_HALTS != 0 { take::<u32>(bytes)? } else { 0 } {
            let (step, missed_ticks): (usize, u32) = take(bytes)?;
            index = index.checked_add(step)?;
            self.world.halt(index, played - missed_ticks, now, rules)?;
        }
        self.read_news(played, bytes, rules)?;
        for _ in 0..if flags & HAS_ARRIVALS != 0 { take::<u32>(bytes)? } else { 0 } {
            let (badge, age): (Badge, u32) = take(bytes)?;
            let reader = &mut Reader::new(bytes);
            self.world.meet(badge, keys::read(&Key { tick: now - age, ..Key::default() }, reader)?, rules)?;
            *bytes = reader.rest()?;
        }
        for _ in 0..if flags & HAS_NOTES != 0 { take::<u32>(bytes)? } else { 0 } {
            match take(bytes)? {
                Note::Event(told) => self.events.push(told.event(played, rules)?),
                Note::Thing(thing) if !thing.fits(rules) => return None,
                note => self.waiting.push_back((played, Waiting::Note(note))),
            }
        }
        if flags & HAS_OWN != 0 {
            self.own.read_change(bytes, rules)?;
            self.own_tick = Some(now);
        }
        self.hand_out_events(ledger);
        self.world.forget_keys(now, KEPT_TICKS);
        Some(())
    }

    fn read_news(&mut self, played: Tick, bytes: &mut &[u8], rules: &Rules) -> Option<()> {
        let mut next = 0;
        while let Some(entry) = take::<u32>(bytes)?.checked_sub(1) {
            let (index, parts) = (next + entry as usize / 4, entry % 4);
            self.world.tracks().get(index)?;
            next = index + usize::from(parts != 0);
            if parts == 0 {
                self.world.forget(index);
            }
            if parts & WITH_KEY != 0 {
                self.read_key(index, played, bytes, rules)?;
            }
            for _ in 0..if parts & WITH_EVENTS != 0 { take::<u8>(bytes)? } else { 0 } {
                self.events.push(take::<Told>(bytes)?.event(played, rules)?);
            }
        }
        Some(())
    }

    /// A key with a new stage is also the news that it started.
    fn read_key(&mut self, index: usize, played: Tick, bytes: &mut &[u8], rules: &Rules) -> Option<()> {
        let (Track { badge, key: was, .. }, reader) = (self.world.tracks()[index], &mut Reader::new(bytes));
        let key = keys::read(&was.carried_to(played + 1, &rules[badge.kind], rules), reader)?;
        *bytes = reader.rest()?;
        self.world.extend(index, key, rules)?;
        if let Some(strike) = key.strike.filter(|it| was.strike.is_none_or(|was| was.activation != it.activation)) {
            let (source, position) = (strike.source(badge.id, u8::MAX), key.position.as_vec3() / STEPS_PER_M);
            let kind = EventKind::StageStarted { of: strike.of, stage: strike.stage };
            self.events.push(Event { tick: played, source, victim: None, position, kind });
        }
        Some(())
    }

    fn hand_out_events(&mut self, ledger: &mut Ledger) {
        for mut event in self.events.iter().copied() {
            if let EventKind::Shot { end, .. } = &mut event.kind {
                let hit =
                    self.events.iter().find(|it| it.source == event.source && matches!(it.kind, EventKind::Hit { .. }));
                *end = hit.map_or(*end, |hit| hit.position);
            }
            let is_of_the_match = event.source.owner.or(event.victim).is_none();
            if is_of_the_match || (self.me.is_some() && [event.source.owner, event.victim].contains(&self.me)) {
                ledger.confirm(&[event]);
            } else {
                self.waiting.push_back((event.tick, Waiting::Event(event)));
            }
        }
    }

    /// Lets all happen that the picture has got to at `moment`.
    pub(crate) fn release(&mut self, moment: Moment, ledger: &mut Ledger, rules: &Rules) {
        let mut excess = self.waiting.len().saturating_sub(MAX_WAITING);
        while let Some((tick, news)) =
            self.waiting.pop_front_if(|(tick, _)| moment.tick.since(*tick) >= 0 || excess > 0)
        {
            excess = excess.saturating_sub(1);
            match news {
                Waiting::Event(event) => ledger.confirm(&[event]),
                Waiting::Note(Note::Thing(thing)) => {
                    match self.things.iter_mut().find(|(_, it)| it.source == thing.source) {
                        Some(known) => *known = (tick + 1, thing),
                        None => self.things.push((tick + 1, thing)),
                    }
                }
                Waiting::Note(Note::Ended(source)) => self.things.retain(|(_, thing)| thing.source != source),
                Waiting::Note(Note::Pickup { index, ticks_left }) => {
                    self.pickups
                        .get_mut(usize::from(index))
                        .into_iter()
                        .for_each(|it| *it = Some((tick + 1, ticks_left)));
                }
                Waiting::Note(Note::Event(_)) => {}
            }
        }
        let has_lapsed = |noted: Tick| moment.tick.since(noted) > i32::from(area(rules).refresh_ticks);
        self.things.retain(|(noted, _)| !has_lapsed(*noted));
        self.pickups.iter_mut().for_each(|pickup| _ = pickup.take_if(|(noted, _)| has_lapsed(*noted)));
    }

    pub(crate) fn capture(&self, moment: Moment, view: &mut View, rules: &Rules) {
        self.world.capture(moment, view, rules);
        self.things.iter().for_each(|(noted, thing)| thing.show(moment.since(*noted).max(0.0), view, rules));
        for (shown, known) in view.pickups.iter_mut().zip(&self.pickups) {
            *shown = known.map_or(u32::MAX, |(noted, ticks)| ticks.saturating_sub(moment.since(noted) as u32));
        }
        view.leaders.clone_from(&self.leaders);
    }
}
