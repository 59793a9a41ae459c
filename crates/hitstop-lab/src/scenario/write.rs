//! Writes an experiment as a scenario file, so that a designer can run it again and keep it.

use crate::ring::Ring;
use hitstop_pack::scenario::{Act, Action, BUTTONS, Fighter, Ground, Heading, OWN_WAYS, Setup};
use hitstop_sim::{Aim, Buttons, Points, Vec2, Vec3};
use serde::Serialize;

/// A scenario that a tool has made.
#[derive(Clone, Debug, Serialize)]
pub struct ScenarioFile {
    /// A name for the file, made of names from the pack.
    pub name: String,
    /// Its contents.
    pub text: String,
}

/// An experiment, to which expectations are added.
pub(crate) struct Draft<'a> {
    ring: &'a Ring,
    setup: &'a Setup,
    ticks: i32,
    expectations: Vec<String>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(ring: &'a Ring, setup: &'a Setup, ticks: i32) -> Self {
        Self { ring, setup, ticks, expectations: Vec::new() }
    }

    /// Adds the keys of one expectation.
    pub(crate) fn expect(mut self, keys: impl Into<String>) -> Self {
        self.expectations.push(keys.into());
        self
    }

    /// The same, for the ticks from `first` to `last`.
    pub(crate) fn expect_in(self, first: i32, last: i32, keys: impl AsRef<str>) -> Self {
        let keys = format!("{}, {}", self.frames(first, last), keys.as_ref());
        self.expect(keys)
    }

    /// `name` and `description` hold only names from the pack, which need no escapes.
    pub(crate) fn finish(self, name: &str, description: &str) -> ScenarioFile {
        let (rules, venue) = (&self.ring.rules, self.ring.venue);
        let mut lines = vec![format!("description = \"{description}\""), format!("mode = \"{}\"", rules.mode.name)];
        match venue.ground {
            Ground::Flat { walls_m } => lines.extend(walls_m.map(|walls_m| format!("walls = {walls_m}"))),
            Ground::Arena { hazards } => {
                lines.push(format!("arena = \"{}\"", rules.arena.name));
                lines.extend((!hazards).then(|| "hazards = false".into()));
            }
        }
        lines.extend(venue.phases.then(|| "phases = true".into()));
        lines.extend((self.setup.seed != 1).then(|| format!("seed = {}", self.setup.seed)));
        lines.push(format!(
            "length = {}",
            if self.is_in_frames() { self.ticks.to_string() } else { self.seconds(self.ticks) }
        ));
        lines.push(list("expect", &self.expectations));
        lines.extend(self.setup.fighters.iter().map(|fighter| self.fighter(fighter)));
        let name = format!("{}-{name}.toml", rules.mode.name).replace(' ', "-");
        ScenarioFile { name, text: lines.join("\n") + "\n" }
    }

    fn is_in_frames(&self) -> bool {
        self.ring.rules.mode.tick_hz == 60
    }

    fn seconds(&self, ticks: i32) -> String {
        format!("\"{:.4}s\"", f64::from(ticks) / f64::from(self.ring.rules.mode.tick_hz))
    }

    fn frames(&self, first: i32, last: i32) -> String {
        let (start, end) = match self.is_in_frames() {
            true => ((first + 1).to_string(), last.saturating_add(1).to_string()),
            false => (self.seconds(first), self.seconds(last.saturating_add(1))),
        };
        match last {
            _ if last == first => format!("frame = {start}"),
            _ if last >= self.ticks => format!("frames = \"{}-\"", start.trim_matches('"')),
            _ => format!("frames = \"{}-{}\"", start.trim_matches('"'), end.trim_matches('"')),
        }
    }

    fn fighter(&self, fighter: &Fighter) -> String {
        let rules = &self.ring.rules;
        let mut lines = vec![
            format!("\n[fighters.{}]", fighter.name),
            format!("character = \"{}\"", rules[fighter.kind].name),
            format!("at = {}", point(fighter.start.position)),
            format!("facing = {}", bearing(fighter.start.facing)),
        ];
        lines.extend((fighter.damage != Points::ZERO).then(|| format!("damage = {}", fighter.damage.get())));
        lines.extend(fighter.counters.iter().map(|&(id, value)| format!("counters.{} = {value}", rules[id].name)));
        lines.extend(fighter.team.map(|team| format!("team = {team}")));
        lines.extend(fighter.bot.map(|level| format!("bot = {level}")));
        let actions = fighter.actions.iter().filter(|action| action.first < self.ticks && action.first <= action.last);
        let inputs: Vec<_> = actions.map(|action| self.input(action)).collect();
        lines.extend((!inputs.is_empty()).then(|| list("inputs", &inputs)));
        lines.join("\n")
    }

    fn input(&self, action: &Action) -> String {
        let name = |index: &usize| &self.setup.fighters[*index].name;
        let act = match &action.act {
            Act::Press(down) => format!("press = {}", buttons(*down)),
            Act::Hold(down) => format!("hold = {}", buttons(*down)),
            Act::Move(of) => format!("move = \"{}\"", self.ring.rules[*of].name),
            Act::Motion(steps) => format!("motion = \"{}\"", steps.iter().map(u8::to_string).collect::<String>()),
            Act::Stick(Heading::Own(way)) => format!("stick = \"{}\"", own_way(*way)),
            Act::Stick(Heading::World(way)) => format!("stick = [{}, {}]", way.x, way.y),
            Act::Aim(way) => format!("aim = {}", bearing(*way)),
            Act::AimAt(id) => format!("aim = \"{}\"", name(id)),
            Act::Pitch(degrees) => format!("pitch = {degrees}"),
            Act::Lock(id) => format!("lock = \"{}\"", name(id)),
            Act::Damage(damage) => format!("damage = {}", damage.get()),
        };
        format!("{}, {act}", self.frames(action.first, action.last))
    }
}

fn list(key: &str, tables: &[String]) -> String {
    format!("{key} = [\n{}]", tables.iter().map(|keys| format!("    {{ {keys} }},\n")).collect::<String>())
}

fn point(Vec3 { x, y, z }: Vec3) -> String {
    format!("[{}, {}, {}]", x + 0.0, y + 0.0, z + 0.0)
}

fn bearing(way: Vec2) -> String {
    match Aim::along(Vec3::new(way.x, 0.0, way.y)).yaw {
        16_384 => "\"+x\"".into(),
        49_152 => "\"-x\"".into(),
        yaw => (f32::from(yaw) * 360.0 / 65_536.0).to_string(),
    }
}

fn own_way(way: Vec2) -> &'static str {
    OWN_WAYS.iter().find(|(_, own)| *own == way).map_or("", |(name, _)| name)
}

fn buttons(down: Buttons) -> String {
    let names: Vec<_> =
        BUTTONS.iter().filter(|(_, it)| down.contains(*it)).map(|(name, _)| format!("\"{name}\"")).collect();
    if names.len() == 1 { names.concat() } else { format!("[{}]", names.join(", ")) }
}
