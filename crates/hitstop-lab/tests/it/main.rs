//! The lab's tools, on the default pack and on small ones.

mod balance;
mod frames;
mod scenarios;

use hitstop_lab::scenario::{self, Outcome, ScenarioFile};
use hitstop_pack::Pack;

/// Its jab is active on frames 4 and 5 of 12, and reaches 1.1 m from its centre.
const BOXER: &str = "slots.1 = 'jab'
[moves.jab]
length = 12
hitboxes = { frames = '4-5', offset = [0, 1.1, 0.8], radius = 0.3, damage = 3, blockstun = 6, push = { distance = 0.5, length = 5, stun = 11 } }";

/// A pack with the boxer and a yard, and these files beside or instead of theirs.
fn yard(files: &[(&str, &str)]) -> Pack {
    let arena = "floor = true\nspawns = [[-3, 0, 0], [3, 0, 0]]\nbounds = { min = [-7, -1, -7], max = [7, 12, 7] }";
    let own = [("pack.toml", "format = 1"), ("characters/boxer.toml", BOXER), ("arenas/yard.toml", arena)];
    let kept = own.iter().filter(|(path, _)| files.iter().all(|(other, _)| other != path));
    Pack::from_files(kept.chain(files).copied()).unwrap()
}

/// Runs scenarios that a tool has written, as files of `pack`.
fn run_written<'a>(pack: &Pack, written: impl Iterator<Item = &'a ScenarioFile>) -> Vec<Outcome> {
    let own =
        pack.files().filter(|(path, _)| !path.starts_with("scenarios/")).map(|(path, bytes)| (path.into(), bytes));
    let added = written.map(|file| (format!("scenarios/{}", file.name), file.text.as_bytes()));
    scenario::run(&Pack::from_files(own.chain(added)).unwrap().scenarios().unwrap(), false)
}

#[track_caller]
fn assert_pass(outcomes: &[Outcome]) {
    let failed: Vec<_> = outcomes.iter().filter(|outcome| !outcome.passed).map(|it| (&it.file, &it.failures)).collect();
    assert!(!outcomes.is_empty() && failed.is_empty(), "{failed:?}");
}
