//! Compares what shooters saw with what the host counted.

use crate::{Certainty, Notice};
use hitstop_sim::{CharacterId, Event, EventKind, Rules, Source, Tick};
use std::collections::{BTreeMap, VecDeque};

/// How shots fared. Those whose shooter or target the host had already knocked out are left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShotTally {
    /// Shots that hit on the shooter's screen.
    pub on_target: u64,
    /// Those of them that the host also counted, on the same hurtbox.
    pub confirmed: u64,
    /// Shots that missed on the shooter's screen.
    pub missed: u64,
    /// Those of them that the host counted as hits.
    pub missed_but_counted: u64,
}

#[derive(Clone, Copy)]
struct Shot {
    source: Source,
    tick: Tick,
    struck: Option<(CharacterId, u8)>,
}

#[derive(Default)]
pub(crate) struct Shots {
    pub tally: ShotTally,
    seen: VecDeque<Shot>,
    fired: VecDeque<Shot>,
    /// When each was last knocked out, and when it came back.
    deaths: BTreeMap<CharacterId, (Tick, Option<Tick>)>,
}

impl Shots {
    /// Takes a client's first news of an event.
    pub(crate) fn hear_client(&mut self, notice: Notice) {
        if notice.status == Certainty::Predicted {
            note(&mut self.seen, &notice.event);
        }
    }

    pub(crate) fn hear_host(&mut self, event: &Event) {
        note(&mut self.fired, event);
        match (event.kind, event.source.owner) {
            (EventKind::KnockedOut { .. }, Some(id)) => _ = self.deaths.insert(id, (event.tick, None)),
            (EventKind::Respawned, Some(id)) => _ = self.deaths.entry(id).and_modify(|it| it.1 = Some(event.tick)),
            // A new match puts everybody back.
            (EventKind::PhaseStarted(_), _) => {
                self.deaths.values_mut().for_each(|(_, back)| *back = back.or(Some(event.tick)));
                self.seen.retain(|shot| event.tick.since(shot.tick) >= 0);
            }
            _ => {}
        }
    }

    /// Judges the shots that the host has had time to play by `now`.
    pub(crate) fn settle(&mut self, now: Tick, rules: &Rules) {
        let patience = i32::from(rules.mode.tick_hz / 2);
        while let Some(seen) = self.seen.pop_front_if(|shot| now.since(shot.tick) > patience) {
            let is_it = |it: &&Shot| it.source == seen.source && it.tick.since(seen.tick).abs() <= patience;
            let counted = self.fired.iter().find(is_it).and_then(|shot| shot.struck);
            let was_dead = |id| {
                let covers = |&(fell, back): &(Tick, Option<Tick>)| {
                    seen.tick.since(fell) > 0 && back.is_none_or(|it| it.since(seen.tick) >= 0)
                };
                self.deaths.get(&id).is_some_and(covers)
            };
            if seen.source.owner.into_iter().chain(seen.struck.map(|(victim, _)| victim)).any(was_dead) {
                continue;
            }
            let tally = &mut self.tally;
            match seen.struck {
                Some(_) => (tally.on_target += 1, tally.confirmed += u64::from(counted == seen.struck)),
                None => (tally.missed += 1, tally.missed_but_counted += u64::from(counted.is_some())),
            };
        }
        while self.fired.pop_front_if(|shot| now.since(shot.tick) > 4 * patience).is_some() {}
    }
}

/// A shot's hit follows it, on the same tick.
fn note(shots: &mut VecDeque<Shot>, event: &Event) {
    match event.kind {
        EventKind::Shot { .. } => shots.push_back(Shot { source: event.source, tick: event.tick, struck: None }),
        EventKind::Hit { hurtbox, .. } => {
            let mut recent = shots.iter_mut().rev().take(256);
            if let Some(shot) = recent.find(|shot| (shot.source, shot.tick) == (event.source, event.tick)) {
                shot.struck = shot.struck.or(event.victim.map(|victim| (victim, hurtbox)));
            }
        }
        _ => {}
    }
}
