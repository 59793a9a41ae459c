//! Checks scenario files against the rules of their modes.

use super::{Act, Action, Fighter, Ground, Latency, Scenario, Setup, Venue};
use crate::format::scenario::{self as file, Aiming};
use crate::format::{Format, Name};
use crate::library::Sources;
use crate::node::Place;
use crate::report::Report;
use crate::{Error, Errors, Pack};
use glam::Vec2;
use hitstop_sim::rules::{CounterId, KindId, MoveId, Plane, Spawn};
use hitstop_sim::{Buttons, Points, Rules};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

const MAX_FIGHTERS: usize = 8;
const MAX_INPUTS: usize = 1000;
const MAX_EXPECTATIONS: usize = 200;

/// The rules of each mode and arena that has been asked for.
type Compiled = BTreeMap<(String, Option<String>), Arc<Rules>>;

impl Pack {
    /// Every file in `scenarios/`, in order of path. Only this reads them, so a broken one never stops a game.
    ///
    /// # Errors
    /// Every error that they have, or those of the rules that they use.
    pub fn scenarios(&self) -> Result<Vec<Scenario>, Errors> {
        let (mut sources, mut report, mut compiled) = (Sources::default(), Report::default(), Compiled::new());
        let mut scenarios = Vec::new();
        for (path, bytes) in self.files().filter(|(path, _)| is_scenario(path)) {
            let node = sources.parse(path, bytes, &mut report);
            let Some(file) = node.and_then(|node| file::Scenario::read(&node, &mut report)) else { continue };
            let Some(rules) = self.rules_for(&file, &mut compiled, &mut report)? else { continue };
            let text = &String::from_utf8_lossy(bytes);
            let ticks = file.length.ticks(rules.mode.tick_hz) as usize;
            scenarios.push(Reader { file: &file, path, text, rules: &rules, ticks, report: &mut report }.scenario());
        }
        sources.errors(&report).or(scenarios)
    }

    fn rules_for(
        &self,
        file: &file::Scenario,
        compiled: &mut Compiled,
        report: &mut Report,
    ) -> Result<Option<Arc<Rules>>, Errors> {
        let mode = file.mode.as_ref().map_or(self.default_mode(), |mode| &mode.text);
        for (kind, name, known) in [("mode", &file.mode, self.modes()), ("arena", &file.arena, self.arenas(mode))] {
            let known = known.iter().map(|entry| entry.name.as_str());
            if name.as_ref().is_some_and(|name| position(kind, name, known, report).is_none()) {
                return Ok(None);
            }
        }
        let key = (mode.to_owned(), file.arena.as_ref().map(|arena| arena.text.clone()));
        if !compiled.contains_key(&key) {
            compiled.insert(key.clone(), Arc::new(self.compile(mode, key.1.as_deref())?));
        }
        Ok(compiled.get(&key).cloned())
    }
}

fn is_scenario(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.starts_with("scenarios/") && path.ends_with(".toml")
}

/// Where `name` is among those known. One that is not is reported.
pub(super) fn position<'a>(
    kind: &str,
    name: &Name,
    known: impl Iterator<Item = &'a str> + Clone,
    report: &mut Report,
) -> Option<usize> {
    let found = known.clone().position(|known| known.eq_ignore_ascii_case(&name.text));
    if found.is_none() {
        report.unknown(name.place, kind, &name.text, known);
    }
    found
}

pub(super) struct Reader<'a> {
    pub file: &'a file::Scenario,
    path: &'a str,
    text: &'a str,
    pub rules: &'a Arc<Rules>,
    pub ticks: usize,
    pub report: &'a mut Report,
}

impl Reader<'_> {
    /// After an error, what it gives is not used.
    fn scenario(mut self) -> Scenario {
        let file = self.file;
        self.limit(&file.source, "fighters", file.fighters.names().count(), MAX_FIGHTERS);
        self.limit(&file.source, "expect", file.expect.len(), MAX_EXPECTATIONS);
        self.require("fighters", "add a table such as `[fighters.attacker]`");
        self.require("expect", "say what must happen, as in `expect = { event = \"hit\" }`");
        let fighters = file.fighters.iter().take(MAX_FIGHTERS).enumerate();
        let fighters = fighters.filter_map(|(index, (name, fighter))| self.fighter(index, name, fighter)).collect();
        let expectations = file.expect.iter().take(MAX_EXPECTATIONS).flat_map(|it| self.expectations(it)).collect();
        let latency =
            |it: &file::Latency| Latency { rtt_ms: it.rtt as u16, jitter_ms: it.jitter as u16, loss: it.loss / 100.0 };
        Scenario {
            path: self.path.into(),
            description: file.description.clone(),
            rules: self.rules.clone(),
            venue: Venue { ground: self.ground(), phases: file.phases },
            latency: file.latency.as_ref().map(latency),
            setup: Setup { seed: file.seed as u64, fighters },
            ticks: self.ticks,
            expectations,
        }
    }

    fn require(&mut self, key: &str, help: &str) {
        let source = &self.file.source;
        match source.get(key) {
            Some(node) if node.items().is_empty() || (node.is_table() && node.entries().is_empty()) => {
                self.report.add(node.place, format!("`{key}` is empty"), help);
            }
            _ => self.report.lacks(source, key, help),
        }
    }

    fn limit(&mut self, table: &crate::node::Node, key: &str, count: usize, most: usize) {
        if count > most {
            self.report.add(table.key_place_of(key), format!("`{key}` can hold at most {most}"), "split the scenario");
        }
    }

    fn ground(&mut self) -> Ground {
        if self.file.arena.is_none() {
            self.report.forbid(&self.file.source, &["hazards"], "flat ground has none");
            return Ground::Flat { walls_m: self.file.walls };
        }
        self.report.forbid(&self.file.source, &["walls"], "an arena has its own");
        Ground::Arena { hazards: self.file.hazards }
    }

    /// On flat ground the fighters stand in a row, 1.5 m apart.
    fn place(&self, index: usize, fighter: &file::Fighter) -> glam::Vec3 {
        let spawns = &self.rules.arena.spawns;
        let spawn = self.file.arena.as_ref().map(|_| spawns[index % spawns.len()].position);
        fighter.at.or(spawn).unwrap_or(glam::Vec3::X * 1.5 * index as f32)
    }

    fn start(&mut self, index: usize, fighter: &file::Fighter) -> Spawn {
        let position = self.place(index, fighter);
        if self.rules.mode.plane == Plane::Line && position.z != 0.0 {
            self.report.add(fighter.source.place_of("at"), "this mode is played along X", "make the last number 0");
        }
        let other = self.file.fighters.iter().enumerate().find(|(other, _)| *other != index);
        let way = other.map(|(other, (_, fighter))| self.place(other, fighter) - position);
        let toward = way.and_then(|way| self.rules.mode.plane.heading(Vec2::new(way.x, way.z)));
        Spawn { position, facing: fighter.facing.or(toward).unwrap_or(Vec2::X) }
    }

    fn fighter(&mut self, index: usize, name: &Name, fighter: &file::Fighter) -> Option<Fighter> {
        let kinds = &self.rules.kinds;
        let kind = match &fighter.character {
            Some(name) => position("character", name, kinds.iter().map(|kind| kind.name.as_str()), self.report)?,
            None => 0,
        };
        let kind = KindId(kind as u16);
        self.report.at_most_one(&fighter.source, &["bot", "inputs"]);
        self.limit(&fighter.source, "inputs", fighter.inputs.len(), MAX_INPUTS);
        let counters = fighter.counters.iter().filter_map(|(name, &value)| Some((self.counter(name)?, value)));
        Some(Fighter {
            counters: counters.collect(),
            damage: Points::new(fighter.damage),
            team: fighter.team.map(|team| team as u8),
            bot: fighter.bot.map(|level| level as u8),
            actions: fighter.inputs.iter().take(MAX_INPUTS).flat_map(|input| self.actions(kind, input)).collect(),
            ..Fighter::new(&name.text, kind, self.start(index, fighter))
        })
    }

    fn actions(&mut self, kind: KindId, input: &file::Input) -> Vec<Action> {
        if input.source.entries().iter().all(|entry| matches!(&*entry.key, "frame" | "frames")) {
            self.report.add(input.source.place, "this input does nothing", "add `move`, `press`, `hold` or `stick`");
        }
        let together = |buttons: &[Buttons]| buttons.iter().copied().reduce(Buttons::union);
        let acts = [
            input.stick.map(Act::Stick),
            input.r#move.as_ref().and_then(|name| self.move_of(kind, name)).map(Act::Move),
            together(&input.press).map(Act::Press),
            together(&input.hold).map(Act::Hold),
            input.motion.clone().map(Act::Motion),
            input.aim.as_ref().and_then(|aim| match aim {
                Aiming::Along(way) => Some(Act::Aim(*way)),
                Aiming::At(name) => self.index_of(name).map(Act::AimAt),
            }),
            input.pitch.map(Act::Pitch),
            input.lock.as_ref().and_then(|name| self.index_of(name)).map(Act::Lock),
            input.damage.map(|damage| Act::Damage(Points::new(damage))),
        ];
        let Range { start, end } = self.span(&input.when).unwrap_or(0..self.ticks);
        acts.into_iter().flatten().map(|act| Action { first: start as i32, last: end as i32 - 1, act }).collect()
    }

    fn move_of(&mut self, kind: KindId, name: &Name) -> Option<MoveId> {
        let bindings = &self.rules[kind].bindings;
        let names = bindings.iter().map(|binding| self.rules[binding.starts].name.as_str());
        let what = format!("move in a slot of `{}` called", self.rules[kind].name);
        position(&what, name, names, self.report).map(|found| bindings[found].starts)
    }

    pub(crate) fn counter(&mut self, name: &Name) -> Option<CounterId> {
        let names = self.rules.counters.iter().map(|counter| counter.name.as_str());
        position("counter", name, names, self.report).map(|found| CounterId(found as u8))
    }

    pub(crate) fn index_of(&mut self, name: &Name) -> Option<usize> {
        position("fighter", name, self.file.fighters.names().collect::<Vec<_>>().into_iter(), self.report)
    }

    /// The ticks that `frame` or `frames` names, if either is there.
    pub(crate) fn span(&mut self, when: &file::When) -> Option<Range<usize>> {
        self.report.at_most_one(&when.source, &["frame", "frames"]);
        let tick = |time: crate::format::Time| time.nearest_tick(self.rules.mode.tick_hz) as usize;
        let (start, end, place) = match (when.frame, when.frames) {
            (Some(frame), _) => (tick(frame.time), 0, frame.place),
            (_, Some(frames)) => (tick(frames.start), frames.end.map_or(self.ticks, tick), frames.place),
            _ => return None,
        };
        Some(self.within(start..end.max(start.saturating_add(1)), place))
    }

    pub(crate) fn within(&mut self, ticks: Range<usize>, place: Place) -> Range<usize> {
        if ticks.end <= self.ticks {
            return ticks;
        }
        let message = format!("this goes past the scenario's end, on frame {}", self.file.length.frames.round());
        self.report.add(place, message, "give the scenario a greater `length`");
        0..self.ticks
    }

    pub(crate) fn line_of(&self, place: Place) -> u32 {
        Error::at("", self.text, place.offset, "", "").line
    }
}
