//! `hitstop replay watch`.

use crate::commands::play::Window;
use crate::output::Output;
use hitstop_view::{Options, Start};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The replay
    file: PathBuf,
    /// Open paused on this tick
    #[arg(long, value_name = "T")]
    tick: Option<u32>,
    /// The pack that lends its models; those that it lacks are drawn as capsules [default: the embedded pack]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
    #[command(flatten)]
    window: Window,
}

pub(super) fn run(Args { file, tick, pack, mut window }: Args, output: &Output) -> anyhow::Result<()> {
    if tick.is_some() && window.screenshot.is_some() {
        window.ticks.get_or_insert(0);
    }
    let options = Options::new(crate::packs::open(pack.as_deref())?);
    window.show(Options { start: Start::Watch { file, tick }, ..options }, output)
}
