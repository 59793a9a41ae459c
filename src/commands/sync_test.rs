//! `hitstop sync-test`: rules that do not give the same result twice.

use super::game::{GameArgs, seconds};
use crate::output::{Output, inline};
use hitstop_lab::sync_test::{Covered, Mismatch, SyncTest};
use serde::Serialize;
use std::fmt;
use std::time::Duration;

/// Every tick is kept for the second playing.
const LONGEST: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How many bots play [default: 4, or what the mode needs or holds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    players: Option<u16>,
    /// How much of the game's time to play, up to an hour; matches restart until it is up
    #[arg(long, value_name = "S", default_value = "240", value_parser = seconds)]
    seconds: Duration,
    /// How many ticks to roll back after each one
    #[arg(long, value_name = "TICKS", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=30))]
    depth: u8,
    /// Seeds the world and the bots
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
}

#[derive(Serialize)]
struct Report {
    mode: String,
    custom_rules: Option<String>,
    #[serde(flatten)]
    covered: Option<Covered>,
    mismatch: Option<Mismatch>,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let rules = args.game.rules(&args.game.pack()?)?;
    let (usual, most) = (SyncTest::new(&rules), rules.mode.limits.players);
    let ticks = (args.seconds.as_secs_f64() * f64::from(rules.mode.tick_hz)).round() as u32;
    anyhow::ensure!(ticks > 0 && args.seconds <= LONGEST, "--seconds must be from one tick to an hour");
    anyhow::ensure!(args.players <= Some(most), "`{}` holds {most} players", inline(&rules.mode.name));
    let players = args.players.map_or(usual.players, usize::from);
    let outcome = SyncTest { players, ticks, depth_ticks: args.depth.into(), seed: args.seed, ..usual }.run(&rules);
    let (mode, custom_rules) = (rules.mode.name.clone(), rules.custom.as_ref().map(ToString::to_string));
    output.report(&Report { mode, custom_rules, covered: outcome.clone().ok(), mismatch: outcome.clone().err() })?;
    anyhow::ensure!(outcome.is_ok(), "the rules would fall out of step");
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let custom = self.custom_rules.as_deref().unwrap_or("no custom rules");
        write!(f, "{}, with {}: ", inline(&self.mode), inline(custom))?;
        if let Some(Covered { ticks, replayed_ticks, hits, matches }) = self.covered {
            writeln!(f, "{ticks} ticks, with {hits} hits and {matches} matches.")?;
            writeln!(f, "They came out the same in all {replayed_ticks} replays of a tick.")?;
        }
        self.mismatch.iter().try_for_each(|mismatch| writeln!(f, "{}", inline(mismatch)))
    }
}
