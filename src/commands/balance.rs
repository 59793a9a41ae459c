//! `hitstop balance`: win rates, move use, side bias, combos and loops.

use super::frames::kind_named;
use super::game::GameArgs;
use crate::output::Output;
use anyhow::ensure;
use hitstop_lab::balance::{self, Options};
use indicatif::ProgressBar;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Only the pairings that have this character
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// How many matches to play [default: 1000, or 20 where a match has no winner]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    matches: Option<u32>,
    /// The bots' level, from 1 to 9
    #[arg(long, value_name = "N", default_value_t = Options::default().level)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=9))]
    level: u8,
    /// The same seed gives the same report
    #[arg(long, value_name = "K", default_value_t = Options::default().seed)]
    seed: u32,
    /// Write a scenario that reproduces each combo and loop into this folder
    #[arg(long, value_name = "DIR")]
    scenarios: Option<PathBuf>,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let rules = args.game.rules(&args.game.pack()?)?;
    let character = args.character.as_deref().map(|name| kind_named(name, &rules)).transpose()?;
    ensure!(character.is_none_or(|kind| rules[kind].playable), "that character is not played in `{}`", rules.mode.name);
    let options = Options { matches: args.matches, level: args.level, seed: args.seed, character };
    // It draws on standard error, and only if that is a terminal.
    let bar = ProgressBar::no_length();
    let report = balance::judge(&rules, options, |jobs| {
        bar.set_length(jobs);
        bar.inc(1);
    });
    bar.finish_and_clear();
    let report = report?;
    output.report(&report)?;
    if let Some(folder) = &args.scenarios {
        let combos = report.characters.iter().flat_map(|character| &character.combos);
        super::test::write(folder, report.loops.iter().chain(combos).map(|combo| &combo.scenario))?;
    }
    let hint = if args.scenarios.is_none() { "; `--scenarios DIR` writes a scenario that shows it" } else { "" };
    ensure!(report.loops.is_empty(), "a loop never lets its victim act{hint}");
    ensure!(!report.side_bias, "one side wins more often than chance allows");
    Ok(())
}
