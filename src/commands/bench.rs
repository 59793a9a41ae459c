//! `hitstop bench`: what a pack costs.

use super::game::GameArgs;
use crate::output::Output;
use hitstop_lab::bench::{self, AreaWorkload, FightCost, FightWorkload, RoomCost};
use serde::Serialize;
use std::fmt;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to time
    work: Work,
    #[command(flatten)]
    game: GameArgs,
    /// How many play [default: 2 in a fight, 200 for replicate, all that the mode holds for zone]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    /// How many other characters there are, for replicate and zone
    #[arg(long, value_name = "N")]
    monsters: Option<usize>,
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
    /// Telling clients of 5,000 characters, some of which walk [default mode: world]
    Replicate,
    /// A whole room of bots and monsters under area sync [default mode: world]
    Zone,
}

pub(crate) fn run(mut args: Args, output: &Output) -> anyhow::Result<()> {
    if matches!(args.work, Work::Replicate | Work::Zone) {
        args.game.mode.get_or_insert_with(|| "world".into());
    }
    let area = AreaWorkload { players: args.players, monsters: args.monsters, crowd: args.crowd };
    let rules = args.game.rules(&args.game.pack()?)?;
    let fight = FightWorkload { players: args.players.unwrap_or(2), crowd: args.crowd };
    match args.work {
        Work::Replicate => report_room(bench::replicate(&rules, area)?, output),
        Work::Zone => report_room(bench::zone(&rules, area)?, output),
        Work::Tick => output.report(&Fight { cost: bench::tick(&rules, fight)?, unit: "tick" }),
        Work::Rollback => output.report(&Fight { cost: bench::rollback(&rules, fight)?, unit: "restore and 8 ticks" }),
    }
}

fn report_room(cost: RoomCost, output: &Output) -> anyhow::Result<()> {
    output.report(&Room(cost.clone()))?;
    anyhow::ensure!(
        cost.within_tolerance,
        "clients' views were off by more than the mode's tolerance, or lacked characters; see `area.budget`"
    );
    Ok(())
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

#[derive(Serialize)]
#[serde(transparent)]
struct Room(RoomCost);

impl fmt::Display for Room {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let RoomCost {
            ms, clients, characters, in_view, worst_error_m, hits_per_player_min, shots_per_player_s, ..
        } = self.0;
        writeln!(f, "{ms:.3} ms of host CPU per tick, with {clients} clients and {characters} characters")?;
        writeln!(
            f,
            "{:.0} B/s down and {:.0} B/s up per client",
            self.0.down_bytes_per_client_s, self.0.up_bytes_per_client_s
        )?;
        writeln!(f, "{in_view:.0} others in view, at most {worst_error_m:.3} m off")?;
        let awake = self.0.awake_share * 100.0;
        writeln!(
            f,
            "{awake:.0}% of monsters awake; per player, {hits_per_player_min:.1} hits a minute and {shots_per_player_s:.1} shots a second"
        )
    }
}
