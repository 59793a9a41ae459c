//! Holds an expectation against what happened.

use super::Failure;
use super::record::Recorder;
use crate::trace::{Moment, advantage_ticks, frame_of, frames_in, timeline};
use hitstop_pack::scenario::{Claim, Expectation, Fact, Wanted};
use hitstop_sim::Rules;
use serde_json::Value;
use std::ops::{Range, RangeInclusive};

/// The tick to show, and what is wrong.
type Verdict = Result<(), (usize, String)>;

pub(super) fn failure(expectation: &Expectation, trace: &[Moment], recorder: Recorder) -> Option<Failure> {
    let judge = Judge { trace, ticks: expectation.ticks.clone(), recorder };
    let (tick, message) = match &expectation.claim {
        Claim::Events { count, facts } => judge.events(count, facts),
        Claim::Fighter(who, facts) => judge.fighter(*who, facts),
        Claim::Timeline(who, letters) => judge.timeline(*who, letters),
        Claim::Advantage(who, frames) => judge.advantage(*who, frames),
    }
    .err()?;
    Some(Failure { line: expectation.line, message, tick })
}

struct Judge<'a> {
    trace: &'a [Moment],
    ticks: Range<usize>,
    recorder: Recorder<'a>,
}

impl Judge<'_> {
    fn frame(&self, tick: usize) -> i32 {
        frame_of(tick as i32, self.recorder.rules)
    }

    fn events(&self, count: &RangeInclusive<f64>, facts: &[Fact]) -> Verdict {
        let events = |tick: usize| self.recorder.events(&self.trace[tick]).map(move |event| (tick, event));
        let misses = |event: &Value| facts.iter().filter(|fact| !holds(fact, event)).count();
        let found: Vec<_> = self.ticks.clone().flat_map(events).filter(|(_, event)| misses(event) == 0).collect();
        if count.contains(&(found.len() as f64)) {
            return Ok(());
        }
        let wanted =
            format!("expected {} of {} {}", amount(count), described(facts), frames(&self.ticks, self.recorder.rules));
        if let Some((first, _)) = found.first() {
            let when: Vec<_> = found.iter().take(10).map(|(tick, _)| self.frame(*tick).to_string()).collect();
            return Err((*first, format!("{wanted}, but found {}, on frame {}", found.len(), when.join(", "))));
        }
        let alike = (0..self.trace.len()).flat_map(events).filter(|(_, event)| holds(&facts[0], event));
        let Some((tick, nearest)) = alike.min_by_key(|(tick, event)| (misses(event), tick.abs_diff(self.ticks.start)))
        else {
            return Err((self.ticks.start, format!("{wanted}, but there was none")));
        };
        let unlike: String = differences(facts, &nearest).map(|difference| format!(", where {difference}")).collect();
        Err((tick, format!("{wanted}, but the nearest is on frame {}{unlike}", self.frame(tick))))
    }

    fn fighter(&self, who: usize, facts: &[Fact]) -> Verdict {
        self.ticks.clone().try_for_each(|tick| {
            let wrong: Vec<_> = differences(facts, &self.recorder.fighter(&self.trace[tick].fighters[who])).collect();
            let message =
                || format!("for `{}` on frame {}, {}", self.recorder.name(who), self.frame(tick), wrong.join("; "));
            if wrong.is_empty() { Ok(()) } else { Err((tick, message())) }
        })
    }

    fn timeline(&self, who: usize, wanted: &str) -> Verdict {
        let found = &timeline(self.trace, who, self.recorder.rules)[self.ticks.clone()];
        let differs = |(wanted, found): (char, char)| wanted != '?' && wanted != found;
        let Some(at) = wanted.chars().zip(found.chars()).position(differs) else { return Ok(()) };
        let (tick, name) = (self.ticks.start + at, self.recorder.name(who));
        let lines = format!("expected {wanted}\nfound    {found}\n         {}^", " ".repeat(at));
        Err((tick, format!("the timeline of `{name}` differs on frame {}\n{lines}", self.frame(tick))))
    }

    fn advantage(&self, who: usize, wanted: &RangeInclusive<f64>) -> Verdict {
        let found = advantage_ticks(&self.trace[self.ticks.clone()], who).map(|it| frames_in(it, self.recorder.rules));
        let but = match found {
            Some(frames) if wanted.contains(&frames.into()) => return Ok(()),
            Some(frames) => format!("it is {frames}"),
            None => "it hit nobody, or one of the two could not act again".into(),
        };
        let name = self.recorder.name(who);
        Err((self.ticks.start, format!("expected `{name}` to have an advantage of {}, but {but}", amount(wanted))))
    }
}

fn value<'a>(fact: &Fact, record: &'a Value) -> &'a Value {
    fact.key.split('.').fold(record, |record, key| &record[key])
}

fn holds(fact: &Fact, record: &Value) -> bool {
    let found = value(fact, record);
    match &fact.wanted {
        Wanted::Flag(flag) => found == flag || (!flag && found.is_null()),
        Wanted::Number(range) => found.as_f64().is_some_and(|number| range.contains(&number)),
        Wanted::Name(name) => found.as_str().is_some_and(|found| found.eq_ignore_ascii_case(name)),
    }
}

fn differences(facts: &[Fact], record: &Value) -> impl Iterator<Item = String> {
    let difference = |fact: &Fact| format!("{} is {}, not {}", fact.key, shown(value(fact, record)), wanted(fact));
    facts.iter().filter(|fact| !holds(fact, record)).map(difference)
}

/// A value of a record, as a scenario would write it.
pub(super) fn shown(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        _ => value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string()),
    }
}

fn wanted(fact: &Fact) -> String {
    match &fact.wanted {
        Wanted::Flag(flag) => flag.to_string(),
        Wanted::Number(range) => amount(range),
        Wanted::Name(name) => name.clone(),
    }
}

fn described(facts: &[Fact]) -> String {
    let others: Vec<_> = facts[1..].iter().map(|fact| format!("{} {}", fact.key, wanted(fact))).collect();
    let others = if others.is_empty() { String::new() } else { format!(" ({})", others.join(", ")) };
    format!("`{}`{others}", wanted(&facts[0]))
}

fn amount(range: &RangeInclusive<f64>) -> String {
    match (*range.start(), *range.end()) {
        (least, most) if least == most => least.to_string(),
        (least, f64::INFINITY) => format!("at least {least}"),
        (f64::NEG_INFINITY, most) => format!("at most {most}"),
        (least, most) => format!("{least} to {most}"),
    }
}

fn frames(ticks: &Range<usize>, rules: &Rules) -> String {
    let [first, last] = [ticks.start, ticks.end - 1].map(|tick| frame_of(tick as i32, rules));
    if first == last { format!("on frame {first}") } else { format!("in frames {first}-{last}") }
}
