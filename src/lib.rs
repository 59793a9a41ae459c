//! The `hitstop` command line, as a library.

mod commands;
mod output;

use clap::Parser;
use commands::Command;
use output::Output;
use std::process::ExitCode;

/// A deterministic, server-authoritative combat engine for online action games.
#[derive(Parser)]
#[command(name = "hitstop", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print one JSON object on standard output, and nothing else there
    #[arg(long, global = true)]
    json: bool,
}

/// Runs the command that the process's arguments name.
///
/// The code is 0 when it is done, 1 when a check failed or input was refused, and 2 for wrong usage.
pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return Output::new(std::env::args_os().any(|word| word == "--json")).finish_usage(&error),
    };
    let output = Output::new(cli.json);
    output.finish(commands::run(cli.command, &output))
}
