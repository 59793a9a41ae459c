//! `hitstop replay export`.

use super::info::About;
use crate::output::{Output, inline};
use anyhow::Context;
use hitstop_replay::{Character, Explanation, Hitbox, Moment, PlayerInput, Replay, schema};
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The replay
    file: PathBuf,
    /// The first tick to print [default: its first]
    #[arg(long, value_name = "T")]
    from: Option<u32>,
    /// The last tick to print [default: its last]
    #[arg(long, value_name = "T")]
    to: Option<u32>,
}

#[derive(Serialize)]
struct Line<'a> {
    tick: u32,
    phase: &'a str,
    inputs: Vec<PlayerInput>,
    commands: &'a [schema::Command],
    events: &'a [schema::Event],
    contacts: Vec<Explanation<'a>>,
    /// All on the first line, and after that those that changed.
    characters: Vec<Character<'a>>,
    gone: Vec<u32>,
    hitboxes: Vec<Hitbox<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    custom_state: Vec<u8>,
}

pub(super) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let file = || inline(args.file.display());
    let mut replay = Replay::open(&args.file).with_context(file)?;
    let elapsed = |tick: Option<u32>| tick.map(|tick| replay.elapsed_at(tick)).transpose().with_context(file);
    let ticks = elapsed(args.from)?.unwrap_or(0)..elapsed(args.to)?.map_or(replay.ticks(), |last| last + 1);
    anyhow::ensure!(ticks.start < ticks.end || args.to.is_none(), "--to is before --from");
    output.records("records", |print| {
        print(serde_json::to_string(&About::of(&replay))?)?;
        ticks.clone().try_for_each(|elapsed| {
            let moment = replay.seek(replay.tick_at(elapsed)).with_context(file)?;
            print(serde_json::to_string(&Line::new(moment, elapsed == ticks.start))?)
        })
    })
}

impl<'a> Line<'a> {
    fn new(moment: Moment<'a>, is_first: bool) -> Self {
        let (characters, gone) = if is_first { (moment.characters().collect(), Vec::new()) } else { moment.changes() };
        Self {
            tick: moment.tick,
            phase: moment.phase(),
            inputs: moment.inputs().collect(),
            commands: moment.commands(),
            events: moment.events(),
            contacts: moment.explanations().collect(),
            characters,
            gone,
            hitboxes: moment.hitboxes().collect(),
            custom_state: moment.custom_state(),
        }
    }
}
