//! Whether a mode is fair: bots play it, and a search looks for combos that never end.

mod combos;
mod matches;
mod share;
mod text;

pub use share::Share;

use crate::scenario::ScenarioFile;
use crate::{parallel, playable};
use combos::Grounds;
use hitstop_sim::Rules;
use hitstop_sim::rules::KindId;
use serde::Serialize;
use std::collections::BTreeMap;

/// A combo that keeps its victim from acting for this long is a loop.
pub(crate) const LOOP_S: i32 = 10;

/// What to play.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// At least this many matches. It is rounded up so that every pairing plays as often, on each side.
    pub matches: Option<u32>,
    /// The bots' level, from 1 to 9.
    pub level: u8,
    /// The same seed gives the same report, on any number of cores.
    pub seed: u32,
    /// Only the pairings that have this character, whose number grows with the roster and not with its square.
    pub character: Option<KindId>,
}

impl Default for Options {
    fn default() -> Self {
        Self { matches: None, level: 7, seed: 1, character: None }
    }
}

/// Why a mode cannot be judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the mode's phases never lead two players to a fight")]
pub struct NoFight;

/// What was found. Displayed, it is a report for a terminal.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Whether there is neither a loop nor a side bias.
    pub ok: bool,
    /// The mode.
    pub mode: String,
    /// The arena.
    pub arena: String,
    /// The bots' level.
    pub level: u8,
    /// How many matches were played.
    pub matches: u32,
    /// Those that were drawn, or were stopped with no result.
    pub undecided: u32,
    /// Their mean length.
    pub mean_seconds: f64,
    /// The decided matches that the first spawn point won, with its 99.9% interval.
    pub first_side: Option<Share>,
    /// Whether that interval leaves out a half.
    pub side_bias: bool,
    /// Each character that can be played.
    pub characters: Vec<Character>,
    /// Each pair of different characters.
    pub matchups: Vec<Matchup>,
    /// One for each character and victim that has any.
    pub loops: Vec<Combo>,
}

/// How one character did.
#[derive(Clone, Debug, Serialize)]
pub struct Character {
    /// Its name in the pack.
    pub name: String,
    /// Its decided matches against other characters, with the 95% interval.
    pub wins: Option<Share>,
    /// In order of slot.
    pub moves: Vec<MoveUse>,
    /// Its most damaging true combos, each from another first move.
    pub combos: Vec<Combo>,
}

/// How one character did against another.
#[derive(Clone, Debug, Serialize)]
pub struct Matchup {
    /// The one.
    pub character: String,
    /// The other.
    pub against: String,
    /// The decided matches that the one won, with the 95% interval.
    pub wins: Share,
}

/// What the bots made of a move.
#[derive(Clone, Debug, Serialize)]
pub struct MoveUse {
    /// Its name in the pack.
    pub name: String,
    /// How often it was started.
    pub uses: u64,
    /// Its hits that were not guarded, with those of its projectiles.
    pub hits: u64,
    /// All that it dealt.
    pub damage: f64,
}

/// Hits between which the victim cannot act.
#[derive(Clone, Debug, Serialize)]
pub struct Combo {
    /// Who performs it.
    pub character: String,
    /// On whom.
    pub against: String,
    /// What is pressed, in order.
    pub steps: Vec<String>,
    /// How many hits land.
    pub hits: u32,
    /// What they deal together.
    pub damage: f64,
    /// The victim's damage at the start.
    pub from_damage: f64,
    /// Whether the victim's back is to a wall.
    pub at_wall: bool,
    /// It passes for as long as the combo works.
    pub scenario: ScenarioFile,
}

/// Plays the matches and searches for combos, on all cores. After each job, `progress` is told how many there are in all.
///
/// # Errors
/// If two players never get to fight.
pub fn judge(rules: &Rules, options: Options, progress: impl Fn(u64) + Sync) -> Result<Report, NoFight> {
    let kinds: Vec<_> = playable(rules).collect();
    let pairs = kinds.iter().flat_map(|&one| kinds.iter().map(move |&other| [one, other]));
    let pairs: Vec<_> = pairs.filter(|pair| options.character.is_none_or(|kind| pair.contains(&kind))).collect();
    let (league, searches) = (matches::League::new(rules, &pairs, options)?, combos::searches(rules, &pairs));
    let count = || progress((searches.len() + league.fixtures.len()) as u64);
    let (mut loops, mut best) = (Vec::new(), BTreeMap::new());
    // One attacker at a time, so that not all that a large roster's searches find is held at once.
    for own in searches.chunk_by(|a, b| a.kinds[0] == b.kinds[0]) {
        let found = parallel::map(own, || Grounds::new(rules), |on, search| (search.run(rules, on), count()).0);
        loops.extend(combos::loops(&found));
        best.insert(own[0].kinds[0], combos::best(&found));
    }
    let tally = league.play(count);

    let first_side = tally.first_side();
    let side_bias = first_side.is_some_and(|share| !(share.low..=share.high).contains(&0.5));
    let character = |&kind: &KindId| {
        let (name, combos) = (rules[kind].name.clone(), best.remove(&kind).unwrap_or_default());
        Character { name, wins: tally.wins(kind, |other| other != kind), moves: tally.moves(kind, rules), combos }
    };
    let matchup = |&[one, other]: &[KindId; 2]| {
        let [character, against] = [one, other].map(|kind: KindId| rules[kind].name.clone());
        Some(Matchup { character, against, wins: tally.wins(one, |kind| kind == other)? })
    };
    Ok(Report {
        ok: loops.is_empty() && !side_bias,
        mode: rules.mode.name.clone(),
        arena: rules.arena.name.clone(),
        level: options.level,
        matches: league.fixtures.len() as u32,
        undecided: tally.undecided(),
        mean_seconds: tally.mean_seconds(rules),
        first_side,
        side_bias,
        characters: kinds.iter().map(character).collect(),
        matchups: pairs.iter().filter(|[one, other]| one < other).filter_map(matchup).collect(),
        loops,
    })
}
