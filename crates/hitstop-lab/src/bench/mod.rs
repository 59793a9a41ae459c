//! What a pack costs to run. Each benchmark times the code that a server runs, and checks its own results.

mod area;
mod fight;
mod room;

pub use area::{AreaWorkload, replicate, zone};
pub use fight::{FightCost, FightWorkload, rollback, tick};
pub use room::RoomCost;

use cpu_time::ThreadTime;
use std::time::Duration;

/// Why a benchmark has no figure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BenchError {
    /// The arena of the workload cannot hold this many.
    #[error("this workload takes 2 to {most} fighters, not {asked}")]
    Players {
        /// How many were asked for.
        asked: usize,
        /// How many fit.
        most: usize,
    },
    /// The workload has more characters than a room can.
    #[error("this workload takes 1 to {players} players, and at most {monsters} monsters")]
    Size {
        /// The most players.
        players: usize,
        /// The most monsters.
        monsters: usize,
    },
    /// The mode does not suit the workload.
    #[error("this workload needs a mode with area sync on a free plane, and for monsters an arena that has some")]
    Mode,
    /// The figure would time characters that do not fight.
    #[error("the bots landed no hit, so there is no fight to time; `hitstop frames` shows what each move can reach")]
    NoHits,
    /// The simulation is not exact.
    #[error("with seed {seed}, playing the same inputs again gave another state at tick {tick}")]
    Inexact {
        /// The fight.
        seed: u64,
        /// The first tick that is known to differ.
        tick: u32,
    },
}

/// The CPU time that this thread spends on `work`.
fn cpu_time(work: impl FnOnce()) -> Duration {
    let start = ThreadTime::now();
    work();
    start.elapsed()
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
