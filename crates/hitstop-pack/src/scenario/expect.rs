//! Checks a scenario's expectations. A misspelt name is an error, since `count = 0` would always hold of it.

use super::read::{Reader, position};
use super::{Claim, Expectation, Fact, TIMELINE_LETTERS, Wanted};
use crate::format::scenario::{Amount, Expect};
use crate::format::{Format, Name};
use crate::node::{Node, Value, spelling};
use crate::report::Report;
use std::ops::Range;

const EVENT_KEYS: [&str; 9] = ["count", "by", "on", "name", "hurtbox", "impact", "stun", "draw", "team"];
const SHARED_KEYS: [&str; 7] = ["event", "frame", "frames", "damage", "x", "y", "z"];
/// Keys that say which claim is made, and are no value of a record.
const CLAIM_KEYS: [&str; 6] = ["frame", "frames", "count", "who", "timeline", "advantage"];

impl Reader<'_> {
    pub(super) fn expectations(&mut self, expect: &Expect) -> Vec<Expectation> {
        let (source, ticks) = (&expect.source, self.span(&expect.when));
        self.check_names(expect);
        let claims = match (&expect.event, &expect.who) {
            (Some(()), _) => vec![(ticks.unwrap_or(0..self.ticks), self.events(expect))],
            (_, Some(who)) => self.index_of(who).map_or(Vec::new(), |who| self.of_fighter(who, expect, ticks)),
            _ => {
                if !source.gives("event") {
                    self.report.lacks(source, "who", "name a fighter with `who`, or a kind of event with `event`");
                }
                Vec::new()
            }
        };
        let line = self.line_of(source.place);
        claims.into_iter().map(|(ticks, claim)| Expectation { line, ticks, claim }).collect()
    }

    fn events(&mut self, expect: &Expect) -> Claim {
        self.refuse(expect, "an event", |key| !EVENT_KEYS.contains(&key) && !SHARED_KEYS.contains(&key));
        let mut facts = facts(&expect.source);
        facts.sort_by_key(|fact| fact.key != "event");
        Claim::Events { count: expect.count.clone().unwrap_or(1.0..=f64::INFINITY), facts }
    }

    fn of_fighter(&mut self, who: usize, expect: &Expect, ticks: Option<Range<usize>>) -> Vec<(Range<usize>, Claim)> {
        self.refuse(expect, "a fighter", |key| EVENT_KEYS.contains(&key));
        let (facts, whole) = (facts(&expect.source), ticks.clone().unwrap_or(0..self.ticks));
        let claims = [
            expect.timeline.as_ref().map(|letters| {
                (self.timeline_ticks(letters, whole.start, expect), Claim::Timeline(who, letters.clone()))
            }),
            expect.advantage.clone().map(|frames| (whole, Claim::Advantage(who, frames))),
            (!facts.is_empty()).then(|| (ticks.unwrap_or(self.ticks - 1..self.ticks), Claim::Fighter(who, facts))),
        ];
        let is_bare = |entry: &Node| matches!(&*entry.key, "who" | "frame" | "frames") || entry.is_off();
        let is_empty = |entry: &Node| entry.is_table() && entry.entries().is_empty();
        if claims.iter().all(Option::is_none) && expect.source.entries().iter().all(|it| is_bare(it) || is_empty(it)) {
            self.report.add(expect.source.place, "this expects nothing", "add a key such as `state` or `damage`");
        }
        claims.into_iter().flatten().collect()
    }

    fn timeline_ticks(&mut self, letters: &str, start: usize, expect: &Expect) -> Range<usize> {
        let place = expect.source.place_of("timeline");
        let is_known = |letter| letter == '?' || TIMELINE_LETTERS.iter().any(|(known, _)| *known == letter);
        if letters.is_empty() || !letters.chars().all(is_known) {
            let key = TIMELINE_LETTERS.map(|(letter, meaning)| format!("{letter} {meaning}")).join(", ");
            self.report.add(place, "a timeline has one letter for each tick", format!("use {key}, ? any"));
        }
        self.within(start..start + letters.len(), place)
    }

    /// Reports keys that belong to the other kind of expectation.
    fn refuse(&mut self, expect: &Expect, subject: &str, is_foreign: impl Fn(&str) -> bool) {
        let is_key = |key: &str| <Expect as crate::format::Table>::keys().iter().any(|known| known.name == key);
        for entry in expect.source.entries().iter().filter(|it| is_key(spelling(&it.key)) && is_foreign(&it.key)) {
            let message = format!("{} says nothing of {subject}", entry.label());
            self.report.add(entry.key_place, message, "move it to an expectation of its own");
        }
    }

    fn check_names(&mut self, expect: &Expect) {
        let rules = self.rules;
        let moves = || rules.moves.iter().map(|it| it.name.as_str());
        let statuses = || rules.statuses.iter().map(|it| it.name.as_str());
        let named = moves()
            .chain(statuses())
            .chain(rules.hitboxes.iter().map(|it| it.name.as_str()))
            .chain(rules.projectiles.iter().map(|it| it.name.as_str()))
            .chain(rules.cues.iter().map(String::as_str))
            .chain(rules.arena.pickups.iter().map(|it| it.name.as_str()))
            .chain(rules.mode.flow.phases.iter().map(|it| it.name.as_str()));
        let monsters = rules.kinds.iter().filter(|kind| !kind.playable).map(|kind| kind.name.as_str());
        let parties: Vec<_> = self.file.fighters.names().chain(monsters).collect();
        let hurtboxes = rules.kinds.iter().flat_map(|kind| &kind.body.hurtboxes).map(|it| it.name.as_str());
        let report = &mut *self.report;
        check("fighter", expect.by.iter().chain(&expect.on), parties.into_iter(), report);
        check("move", &expect.r#move, moves(), report);
        check("hurtbox", &expect.hurtbox, hurtboxes, report);
        check("move, projectile, cue, status, pickup or phase", &expect.name, named, report);
        let keys = |key| {
            let entries = expect.source.get(key).map_or(&[][..], Node::entries);
            entries.iter().map(|entry| Name { text: entry.key.to_string(), place: entry.key_place }).collect::<Vec<_>>()
        };
        check("status", &keys("statuses"), statuses(), report);
        keys("counters").iter().for_each(|name| _ = self.counter(name));
    }
}

fn check<'a, 'n>(
    kind: &str,
    names: impl IntoIterator<Item = &'n Name>,
    known: impl Iterator<Item = &'a str> + Clone,
    report: &mut Report,
) {
    names.into_iter().for_each(|name| _ = position(kind, name, known.clone(), report));
}

/// The table has been read already, so its errors have been reported.
fn facts(table: &Node) -> Vec<Fact> {
    let fact = |key: String, node: &Node| {
        let wanted = match node.value {
            Value::Flag(flag) => Wanted::Flag(flag),
            Value::Text(_) => Wanted::Name(node.word()?),
            _ => Wanted::Number(Amount::read(node, &mut Report::default())?),
        };
        Some(Fact { key, wanted })
    };
    let mut facts = Vec::new();
    for entry in table.entries().iter().filter(|entry| !CLAIM_KEYS.contains(&&*entry.key)) {
        match spelling(&entry.key) {
            key @ ("counters" | "statuses") => {
                facts.extend(entry.entries().iter().filter_map(|inner| fact(format!("{key}.{}", inner.key), inner)));
            }
            key @ ("by" | "on" | "name" | "hurtbox" | "move") if entry.number().is_some() => {
                facts.extend(entry.word().map(|word| Fact { key: key.into(), wanted: Wanted::Name(word) }));
            }
            key => facts.extend(fact(key.into(), entry)),
        }
    }
    facts
}
