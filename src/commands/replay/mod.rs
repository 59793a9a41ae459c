//! `hitstop replay`: all that can be done with a replay.

mod explain;
mod export;
mod info;
mod record;
mod verify;
#[cfg(feature = "view")]
mod watch;

pub(super) use record::record;

use crate::output::{Output, inline};
use anyhow::Context;
use hitstop_replay::Replay;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Say what was played, by whom, and how it went
    Info {
        /// The replay
        file: PathBuf,
    },
    /// Play its inputs through today's rules, and check that the same happens
    Verify(verify::Args),
    /// Print it as lines of JSON: one that says what was played, then one for each tick
    Export(export::Args),
    /// Say why each attack hit or missed
    Explain(explain::Args),
    /// Open it in the window, to seek, step, look around and click on hits
    #[cfg(feature = "view")]
    Watch(watch::Args),
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    match args.command {
        Command::Info { file } => info::run(&file, output),
        Command::Verify(args) => verify::run(args, output),
        Command::Export(args) => export::run(args, output),
        Command::Explain(args) => explain::run(args, output),
        #[cfg(feature = "view")]
        Command::Watch(args) => watch::run(args, output),
    }
}

/// Opens a replay and works on it. An error names the file.
fn with_replay<T>(
    file: &Path,
    work: impl FnOnce(&mut Replay) -> Result<T, hitstop_replay::Error>,
) -> anyhow::Result<T> {
    Replay::open(file).and_then(|mut replay| work(&mut replay)).with_context(|| inline(file.display()))
}

fn arena(replay: &Replay) -> &str {
    replay.header().arena.as_ref().map_or("", |arena| &arena.name)
}
