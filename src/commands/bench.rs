//! `hitstop bench`: what a pack costs.

use super::game::GameArgs;
use crate::output::Output;
use hitstop_lab::bench::{self, FightCost, FightWorkload};
use serde::Serialize;
use std::fmt;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to time
    work: Work,
    #[command(flatten)]
    game: GameArgs,
    /// How many fight [default: 2]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// Pen everybody shoulder to shoulder
    #[arg(long)]
    crowd: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Work {
    /// One tick of a fight
    Tick,
    /// Restoring a saved world and playing 8 ticks
    Rollback,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let rules = args.game.rules(&args.game.pack()?)?;
    let fight = FightWorkload { players: args.players.unwrap_or(2), crowd: args.crowd };
    match args.work {
        Work::Tick => output.report(&Fight { cost: bench::tick(&rules, fight)?, unit: "tick" }),
        Work::Rollback => output.report(&Fight { cost: bench::rollback(&rules, fight)?, unit: "restore and 8 ticks" }),
    }
}

#[derive(Serialize)]
struct Fight {
    #[serde(flatten)]
    cost: FightCost,
    #[serde(skip)]
    unit: &'static str,
}

impl fmt::Display for Fight {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let FightCost { us, players, hits_per_fighter_min, attack_share, .. } = self.cost;
        writeln!(f, "{us:.3} µs of CPU per {}, with {players} fighters", self.unit)?;
        writeln!(
            f,
            "{hits_per_fighter_min:.1} hits per fighter and minute; {:.0}% of ticks in moves",
            attack_share * 100.0
        )
    }
}
