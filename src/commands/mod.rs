//! One module for each command, with its `Args` and a `run` that prints only through [`Output`].

mod rig;

use crate::output::Output;
use clap::{CommandFactory, Subcommand};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List a glTF file's bones and clips, or print one pose
    Rig(rig::Args),
}

pub(crate) fn run(command: Option<Command>, output: &Output) -> anyhow::Result<()> {
    match command {
        Some(Command::Rig(args)) => rig::run(args, output),
        None => output.say(crate::Cli::command().render_help()),
    }
}
