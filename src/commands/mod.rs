//! One module for each command, with its `Args` and a `run` that prints only through [`Output`].

mod balance;
mod bench;
mod bots;
mod check;
mod demo;
mod frames;
mod game;
mod new;
#[cfg(feature = "view")]
mod play;
mod replay;
mod rig;
mod serve;
mod sim;
mod sync_test;
mod test;
mod token;

use crate::output::Output;
use clap::Subcommand;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Open the game: alone against bots, hosting, or joining
    #[cfg(feature = "view")]
    Play(Box<play::Args>),
    /// Watch bots fight on a real server, over a bad connection
    Demo(demo::Args),
    /// Run the dedicated server
    Serve(Box<serve::Args>),
    /// Join a server with clients that bots play
    Bots(bots::Args),
    /// Play a host and bot clients on a virtual clock and link, as fast as the CPU allows
    Sim(sim::Args),
    /// Roll back and replay every tick of a bot match, to find rules that would fall out of step
    SyncTest(sync_test::Args),
    /// Watch, explain, check or export a replay
    Replay(replay::Args),
    /// Make a pack to start from, with a fighter from your own rig if you give one
    New(new::Args),
    /// List every error in a pack, each with its file, line and fix
    Check(check::Args),
    /// Run a pack's scenarios
    Test(test::Args),
    /// Measure each move's frame data
    Frames(frames::Args),
    /// Play bot matches, and look for side bias and endless combos
    Balance(balance::Args),
    /// Measure what a pack costs
    Bench(bench::Args),
    /// Mint a join token, as a game's own backend would
    Token(token::Args),
    /// List a glTF file's bones and clips, or print one pose
    Rig(rig::Args),
}

pub(crate) fn run(command: Option<Command>, output: &Output) -> anyhow::Result<()> {
    match command {
        #[cfg(feature = "view")]
        Some(Command::Play(args)) => play::run(*args, output),
        Some(Command::Demo(args)) => demo::run(args, output),
        Some(Command::Serve(args)) => serve::run(*args, output),
        Some(Command::Bots(args)) => bots::run(args, output),
        Some(Command::Sim(args)) => sim::run(args, output),
        Some(Command::SyncTest(args)) => sync_test::run(args, output),
        Some(Command::Replay(args)) => replay::run(args, output),
        Some(Command::New(args)) => new::run(args, output),
        Some(Command::Check(args)) => check::run(args, output),
        Some(Command::Test(args)) => test::run(args, output),
        Some(Command::Frames(args)) => frames::run(args, output),
        Some(Command::Balance(args)) => balance::run(args, output),
        Some(Command::Bench(args)) => bench::run(args, output),
        Some(Command::Token(args)) => token::run(args, output),
        Some(Command::Rig(args)) => rig::run(args, output),
        None => play_or_demo(output),
    }
}

fn play_or_demo(output: &Output) -> anyhow::Result<()> {
    #[cfg(feature = "view")]
    let cause = match play::run(play::Args::default(), output) {
        Err(error) if error.is::<hitstop_view::NoWindow>() => error,
        played => return played,
    };
    #[cfg(not(feature = "view"))]
    let cause = "this build has no window";
    output.say(format_args!("Running `hitstop demo` in place of the game: {cause}."))?;
    demo::run(demo::Args::default(), output)
}
