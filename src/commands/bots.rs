//! `hitstop bots`: real clients, played by bots.

use super::game::{GameArgs, LinkArgs, seconds};
use crate::output::Output;
use hitstop_client::{Crowd, Join, Pack, Player, Tally};
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// How often to look whether the server has ended a session.
const CHECK_EVERY: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The server's invite; on loopback, its address is enough
    #[arg(env = "HITSTOP_INVITE", hide_env_values = true)]
    invite: String,
    /// How many clients
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    /// How long they play, once all are in
    #[arg(long, value_name = "S", default_value = "30", value_parser = seconds)]
    seconds: Duration,
    #[command(flatten)]
    game: GameArgs,
    /// The room to join or make [default: the invite's, or quick match]
    #[arg(long)]
    room: Option<String>,
    /// The character that they all play [default: each of the pack's in turn]
    #[arg(long)]
    character: Option<String>,
    /// How well they play, from 1 to 9
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=9))]
    level: u8,
    #[command(flatten)]
    link: LinkArgs,
    /// Keep each client's own secret in this folder, so that after a crash the same command gets its characters back
    #[arg(long, value_name = "DIR")]
    resume_dir: Option<PathBuf>,
}

#[derive(Serialize)]
#[serde(transparent)]
pub(crate) struct Summary(pub Tally);

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let (invite, pack) = (super::game::invite(&args.invite)?, args.game.pack()?);
    args.resume_dir.iter().try_for_each(std::fs::create_dir_all)?;
    let join = |index: usize, character| Join {
        pack: Some(pack.clone()),
        room: args.room.clone(),
        mode: args.game.mode.clone(),
        arena: args.game.arena.clone(),
        player: Player { character, name: Some(format!("P{}", index + 1)), ..Player::bot(args.level) },
        resume_file: args.resume_dir.as_ref().map(|dir| dir.join(format!("{}.resume", index + 1))),
        link: args.link.conditions(),
        ..Join::default()
    };
    // Only the server knows which characters there are, so the first goes ahead.
    let mut crowd = Crowd::default();
    crowd.join(&invite, [join(0, args.character.clone())])?;
    let cast = crowd.sessions().next().map(|first| cast(first.pack(), &first.rules().mode.name)).unwrap_or_default();
    let others = cast.into_iter().cycle().enumerate().take(args.count.into()).skip(1);
    crowd.join(&invite, others.map(|(index, turn)| join(index, args.character.clone().or(Some(turn)))))?;
    output.say(format_args!("{} bots are playing at {}.", args.count, invite.address()))?;

    let start = Instant::now();
    while let Some(left) = args.seconds.checked_sub(start.elapsed()).filter(|_| crowd.failure().is_none()) {
        crowd.run(left.min(CHECK_EVERY), |_, _, _| {});
    }
    conclude(&crowd, output)
}

/// The characters that a mode's players can choose.
pub(crate) fn cast(pack: &Pack, mode: &str) -> Vec<String> {
    pack.characters(mode).into_iter().map(|entry| entry.name.clone()).collect()
}

/// Reports, and fails if a session has ended or has had a desync.
pub(crate) fn conclude(crowd: &Crowd, output: &Output) -> anyhow::Result<()> {
    let summary = Summary(crowd.tally());
    output.report(&summary)?;
    crowd.failure().map_or(Ok(()), |error| Err(error.clone()))?;
    anyhow::ensure!(
        summary.0.desyncs == 0,
        "a client fell out of step with the server; the server's log has the tick and field"
    );
    Ok(())
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self(tally) = self;
        writeln!(f, "clients      {}", tally.clients)?;
        writeln!(f, "rooms        {}", tally.rooms)?;
        writeln!(f, "ticks        {}", tally.ticks)?;
        writeln!(f, "hits         {}", tally.hits)?;
        writeln!(f, "matches      {}", tally.matches)?;
        writeln!(f, "rollbacks    {}", tally.rollbacks)?;
        writeln!(f, "late inputs  {}", tally.late_inputs)?;
        writeln!(f, "desyncs      {}", tally.desyncs)?;
        writeln!(f, "disconnects  {}", tally.disconnects)?;
        writeln!(
            f,
            "per client   {:.0} B/s down, {:.0} B/s up",
            tally.down_bytes_per_client_s, tally.up_bytes_per_client_s
        )
    }
}
