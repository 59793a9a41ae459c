//! Frame data, measured by performing each move on a dummy.

mod html;
mod measure;
mod picture;
mod proof;
mod range;
pub(crate) mod strike;

pub(crate) use range::nearest;

use crate::scenario::ScenarioFile;
use crate::table::{self, cell};
use crate::{parallel, playable};
use hitstop_sim::Rules;
use hitstop_sim::rules::KindId;
use measure::Bench;
use serde::Serialize;
use std::fmt;
use strike::Strike;

/// What to measure.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Only this character's moves; else those of all that can be played.
    pub character: Option<KindId>,
    /// Only the move with this name, in any letter case.
    pub only_move: Option<String>,
    /// The dummy; else each character is its own.
    pub against: Option<KindId>,
}

/// The frame data of one mode. Displayed, it is a table for each character.
#[derive(Clone, Debug, Serialize)]
pub struct FrameData {
    /// The mode.
    pub mode: String,
    /// Where KO percents were measured.
    pub arena: String,
    /// Those with a move that was asked for.
    pub characters: Vec<Character>,
}

/// One character's moves.
#[derive(Clone, Debug, Serialize)]
pub struct Character {
    /// Its name in the pack.
    pub name: String,
    /// The dummy's.
    pub against: String,
    /// In order of slot.
    pub moves: Vec<Row>,
}

/// One press's worth of a move. Times are frames of 1/60 s, without hitstop. What does not apply is `None`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    /// The move, then which press of it, and whether it is fully charged: `jab 2`, `flame charged`.
    pub name: String,
    /// The motion, stance and slot that start it.
    pub input: String,
    /// The frames before the first active one.
    pub startup: Option<i32>,
    /// From the first active frame to the last.
    pub active: Option<i32>,
    /// The frames after that.
    pub recovery: Option<i32>,
    /// All its frames, when it hits nobody.
    pub total: i32,
    /// Of all its hits together, from close by.
    pub damage: Option<f64>,
    /// How much sooner than its victim the attacker can act, after a hit from close by.
    pub on_hit: Option<i32>,
    /// The same, when it is guarded.
    pub on_guard: Option<i32>,
    /// The furthest that it hits from, centre to centre. Negative is behind.
    pub reach_m: Option<f64>,
    /// The least damage, before the hit, at which it KOs one who tries to recover from the middle of the arena.
    pub ko_percent: Option<i32>,
    /// A letter for each tick, as in a scenario. It is empty if the move could not be started.
    pub timeline: String,
    /// Scenarios that pin these figures.
    #[serde(skip)]
    pub scenarios: Vec<ScenarioFile>,
    #[serde(skip)]
    picture: String,
}

/// Measures moves on all cores.
pub fn measure(rules: &Rules, options: &Options) -> FrameData {
    let kinds: Vec<_> = options.character.map_or_else(|| playable(rules).collect(), |kind| vec![kind]);
    let is_wanted =
        |it: &Strike| options.only_move.as_ref().is_none_or(|name| rules[it.of].name.eq_ignore_ascii_case(name));
    let strikes: Vec<_> = kinds.iter().flat_map(|&kind| Strike::all(rules, kind)).filter(is_wanted).collect();
    let (bench, against) = (Bench::new(rules), |kind| options.against.unwrap_or(kind));
    let rows = parallel::map(&strikes, || bench.clone(), |bench, &strike| bench.measure(strike, against(strike.kind)));
    let mut rows = rows.into_iter();
    let character = |strikes: &[Strike]| Character {
        name: rules[strikes[0].kind].name.clone(),
        against: rules[against(strikes[0].kind)].name.clone(),
        moves: rows.by_ref().take(strikes.len()).collect(),
    };
    let characters = strikes.chunk_by(|a, b| a.kind == b.kind).map(character).collect();
    FrameData { mode: rules.mode.name.clone(), arena: rules.arena.name.clone(), characters }
}

impl Row {
    const HEAD: [&str; 11] =
        ["move", "input", "startup", "active", "recovery", "total", "damage", "on hit", "on guard", "reach", "KO at"];

    fn cells(&self) -> [String; 11] {
        let signed = |frames: Option<i32>| cell(frames.map(|frames| format!("{frames:+}")));
        [
            self.name.clone(),
            self.input.clone(),
            cell(self.startup),
            cell(self.active),
            cell(self.recovery),
            if self.timeline.is_empty() { "never starts".into() } else { self.total.to_string() },
            cell(self.damage),
            signed(self.on_hit),
            signed(self.on_guard),
            cell(self.reach_m.map(|metres| format!("{metres:.2} m"))),
            cell(self.ko_percent.map(|percent| format!("{percent}%"))),
        ]
    }
}

impl fmt::Display for FrameData {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.characters.iter().try_for_each(|Character { name, against, moves }| {
            writeln!(f, "{name} against {against}, in {}", self.mode)?;
            table::write(f, &[0, 1], Row::HEAD, moves.iter().map(Row::cells))?;
            writeln!(f)
        })
    }
}
