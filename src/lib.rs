//! The `hitstop` command line, as a library.

use clap::Parser;
use std::process::ExitCode;

/// A deterministic, server-authoritative combat engine for online action games.
#[derive(Parser)]
#[command(version)]
struct Cli {}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    Cli::parse();
    ExitCode::SUCCESS
}
