//! The `hitstop` command line, as a library. [`run_with`] gives a game's own binary every command, with its pack and
//! rules. To play, a game embeds `hitstop-client`; to host, `hitstop-server`.
//!
//! ```
//! use std::process::ExitCode;
//!
//! assert_eq!(hitstop::run_from(["hitstop", "sim", "--players", "2", "--seconds", "1"]), ExitCode::SUCCESS);
//! assert_eq!(hitstop::run_from(["hitstop", "sim", "--mode", "chess"]), ExitCode::from(1));
//! ```

mod commands;
mod output;
mod packs;

pub use hitstop_pack::Pack;
pub use hitstop_sim as sim;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use commands::Command;
use output::Output;
use std::ffi::OsString;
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
    run_from(std::env::args_os())
}

/// The same with these arguments, of which the first is the program's name.
pub fn run_from(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            return Output::new(arguments.iter().any(|word| word == "--json")).finish_usage(&with_hint(error));
        }
    };
    let output = Output::new(cli.json);
    output.finish(commands::run(cli.command, &output))
}

fn with_hint(mut error: clap::Error) -> clap::Error {
    let stray = error.get(ContextKind::InvalidArg).filter(|_| error.kind() == ErrorKind::UnknownArgument);
    if let Some(hint) = stray.and_then(|word| packs::flag_hint(&word.to_string())) {
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![hint.into()]));
    }
    error
}

/// The same for a game of your own. Every command plays `pack` in place of the embedded one, and a pack that is named
/// with `--pack` gets its [custom rules](Pack::with_rules).
///
/// ```no_run
/// # use hitstop::sim::custom::{CustomRules, Setup};
/// # struct Tag;
/// # impl CustomRules for Tag {
/// #     const NAME: &str = "tag";
/// #     const VERSION: u32 = 1;
/// #     type State = ();
/// #     fn new(_: &mut Setup) -> Result<Self, String> { Ok(Self) }
/// # }
/// fn main() -> Result<std::process::ExitCode, Box<dyn std::error::Error>> {
///     Ok(hitstop::run_with(hitstop::Pack::open("pack")?.with_rules::<Tag>()))
/// }
/// ```
pub fn run_with(pack: Pack) -> ExitCode {
    packs::embed(pack);
    run()
}
