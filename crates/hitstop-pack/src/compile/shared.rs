//! Statuses, counters, motions and cues. Each enters the rules when something first uses it.

use super::Context;
use crate::format::{self, ByName, Format, Name, Time};
use crate::node::{Node, Value};
use hitstop_sim::Points;
use hitstop_sim::rules::*;

impl Context<'_> {
    pub(super) fn check_definitions(&mut self) {
        let shared = &self.library.shared;
        shared.counters.iter().for_each(|(name, _)| _ = self.counter(name));
        shared.motions.iter().for_each(|(name, _)| _ = self.motion(name));
    }

    pub(super) fn cue(&mut self, name: &Name) -> CueId {
        let next = self.cues.len();
        if !self.cues.contains_key(&name.text) {
            self.limit(next, u16::MAX.into(), "cues", name.place);
        }
        CueId(*self.cues.entry(name.text.clone()).or_insert(next as u16))
    }

    pub(super) fn inflicts(&mut self, statuses: &ByName<Time>) -> Vec<Inflict> {
        let inflict = |(name, &time)| Some(Inflict { status: self.status(name)?, ticks: self.ticks(time) });
        statuses.iter().filter_map(inflict).collect()
    }

    pub(super) fn status(&mut self, name: &Name) -> Option<StatusId> {
        if let Some(at) = self.statuses.iter().position(|status| status.name == name.text) {
            return Some(StatusId(at as u8));
        }
        let spec = self.library.shared.statuses.find("status", name, self.report)?;
        self.limit(self.statuses.len(), u8::MAX.into(), "statuses", name.place);
        self.statuses.push(Status {
            name: name.text.clone(),
            speed_factor: spec.speed_factor,
            taken_factor: spec.taken_factor,
            damage: Points::new(spec.damage),
            period_ticks: self.ticks(spec.period),
        });
        Some(StatusId((self.statuses.len() - 1) as u8))
    }

    pub(super) fn changes(&mut self, changes: &format::Changes) -> Vec<CounterChange> {
        let mut all = Vec::new();
        all.extend(changes.set.iter().filter_map(|(name, &to)| Some(CounterChange::Set(self.counter(name)?, to))));
        all.extend(changes.add.iter().filter_map(|(name, &by)| Some(CounterChange::Add(self.counter(name)?, by))));
        all
    }

    pub(super) fn counter(&mut self, name: &Name) -> Option<CounterId> {
        if let Some(at) = self.counters.iter().position(|counter| counter.name == name.text) {
            return Some(CounterId(at as u8));
        }
        let spec = self.library.shared.counters.find("counter", name, self.report)?;
        let (min, max, start) = (spec.min, spec.max, spec.start.unwrap_or(spec.min));
        if !(min..=max).contains(&start) {
            let message =
                format!("`{}` starts at {start}, which is not from `min` ({min}) to `max` ({max})", name.text);
            self.report.add(spec.source.place_of("start"), message, "put `min`, `start` and `max` in that order");
        }
        self.limit(self.counters.len(), MAX_COUNTERS, "counters", name.place);
        let gains = self.gains(&spec.gains);
        self.counters.push(Counter { name: name.text.clone(), start, min, max, kept: spec.kept, gains });
        Some(CounterId((self.counters.len() - 1) as u8))
    }

    fn gains(&mut self, spec: &format::Gains) -> Vec<(Trigger, i32)> {
        if spec.source.gives("amount") {
            self.report.lacks(&spec.source, "every", "say how often `amount` is added, as in `every = \"2s\"`");
        }
        let on_events = [
            (Trigger::Hits, spec.hits),
            (Trigger::IsHit, spec.is_hit),
            (Trigger::IsGuarded, spec.is_guarded),
            (Trigger::Guards, spec.guards),
            (Trigger::Lands, spec.lands),
        ];
        let in_time = spec.every.map(|every| (Trigger::Every(self.ticks(every)), spec.amount));
        on_events.into_iter().chain(in_time).filter(|(_, amount)| *amount != 0).collect()
    }

    /// A motion by its name, or by its steps. Also how many steps it has.
    pub(super) fn motion(&mut self, name: &Name) -> Option<(MotionId, usize)> {
        if let Some(at) = self.motions.iter().position(|motion| motion.name == name.text) {
            return Some((MotionId(at as u8), self.motions[at].steps.len()));
        }
        let (motions, unnamed) = (&self.library.shared.motions, name.text.bytes().all(|byte| byte.is_ascii_digit()));
        let written;
        let spec = if unnamed && motions.get(&name.text).is_none() {
            let steps = Node {
                key: "motion".into(),
                key_place: name.place,
                place: name.place,
                value: Value::from(&*name.text),
            };
            written = format::Short::<format::Motion, format::Steps>::read(&steps, self.report)?;
            &written
        } else {
            motions.find("motion", name, self.report)?
        };
        self.limit(self.motions.len(), MAX_MOTIONS, "motions", name.place);
        let step = |step: &format::Step| MotionStep { directions: step.directions, hold_ticks: self.ticks(step.hold) };
        let steps = spec.steps.iter().map(step).collect();
        self.motions.push(Motion { name: name.text.clone(), steps, window_ticks: self.ticks(spec.window) });
        Some((MotionId((self.motions.len() - 1) as u8), spec.steps.len()))
    }
}
