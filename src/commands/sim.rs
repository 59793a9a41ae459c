//! `hitstop sim`: a host and bot clients on a virtual clock and link.

use super::game::{GameArgs, LinkArgs, seconds};
use crate::output::Output;
use hitstop_net::{Trial, TrialReport};
use hitstop_sim::rules::SyncStyle;
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How many clients play
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..))]
    players: u16,
    /// How much of the game's time to play; matches restart until it is up
    #[arg(long, value_name = "S", default_value = "60", value_parser = seconds)]
    seconds: Duration,
    /// The same seed gives the same result
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// How well the bots play, from 1 to 9
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u8).range(1..=9))]
    level: u8,
    #[command(flatten)]
    link: LinkArgs,
    /// Make the first client's world differ from the host's after this long, to see it found and healed
    #[arg(long, value_name = "S", value_parser = seconds)]
    plant_desync: Option<Duration>,
    /// Save a replay in this file, which must not exist yet
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Test shots and melee against where others are on the host, to see what rewind is worth
    #[arg(long, conflicts_with = "record")]
    no_rewind: bool,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let pack = args.game.pack()?;
    let mut rules = args.game.rules(&pack)?;
    if let (SyncStyle::Area(area), true) = (&mut rules.mode.sync, args.no_rewind) {
        area.rewind_ticks = 0;
    }
    let can_desync = rules.mode.area().is_none();
    anyhow::ensure!(
        can_desync || args.plant_desync.is_none(),
        "only full sync has desyncs; area sync corrects as it goes"
    );
    let rules = Arc::new(rules);
    let ticks = |time: Duration| (time.as_secs_f64() * f64::from(rules.mode.tick_hz)).round() as u64;
    let trial = Trial {
        players: args.players.into(),
        ticks: ticks(args.seconds),
        seed: args.seed,
        level: args.level,
        conditions: args.link.conditions(),
        desync_after_ticks: args.plant_desync.map(ticks),
        ..Trial::new(&rules)
    };
    let (played, recorded) = match &args.record {
        Some(path) => super::replay::record(&trial, rules.clone(), &pack, path)?,
        None => (trial.run(rules.clone(), |_| {})?, Ok(())),
    };
    let report = Report::new(&trial, played, args.seconds);
    output.report(&report)?;
    recorded?;
    anyhow::ensure!(report.desyncs == 0 || args.plant_desync.is_some(), "a client fell out of step with the host");
    Ok(())
}

#[derive(Serialize)]
struct Report {
    ticks: u64,
    hash: String,
    hits: u64,
    kos: u64,
    matches: u64,
    desyncs: usize,
    desync_reports: Vec<DesyncReport>,
    disconnects: u64,
    rollbacks: u64,
    deepest_rollback_ticks: u32,
    late_inputs: u64,
    presses_sent: u64,
    presses_played: u64,
    presses_expired: u64,
    shots_on_target: u64,
    shots_confirmed: u64,
    shots_missed: u64,
    shots_missed_but_counted: u64,
    claims_refused: u64,
    down_bytes_per_client_s: f64,
    up_bytes_per_client_s: f64,
}

#[derive(Serialize)]
struct DesyncReport {
    client: usize,
    tick: u32,
    field: Option<String>,
}

impl Report {
    fn new(trial: &Trial, played: TrialReport, time: Duration) -> Self {
        let rate = |bytes: u64| if bytes == 0 { 0.0 } else { bytes as f64 / trial.players as f64 / time.as_secs_f64() };
        let desyncs = played.desyncs.into_iter();
        Self {
            ticks: trial.ticks,
            hash: format!("{:016x}", played.hash),
            hits: played.hits,
            kos: played.kos,
            matches: played.matches,
            desyncs: desyncs.len(),
            desync_reports: desyncs
                .map(|(client, it)| DesyncReport { client, tick: it.tick.0, field: it.field })
                .collect(),
            disconnects: played.disconnects,
            rollbacks: played.clients.iter().map(|client| client.rollbacks).sum(),
            deepest_rollback_ticks: played.clients.iter().map(|it| it.deepest_rollback_ticks).max().unwrap_or(0),
            late_inputs: played.late_inputs,
            presses_sent: played.presses_sent,
            presses_played: played.presses_played,
            presses_expired: played.presses_expired,
            shots_on_target: played.shots.on_target,
            shots_confirmed: played.shots.confirmed,
            shots_missed: played.shots.missed,
            shots_missed_but_counted: played.shots.missed_but_counted,
            claims_refused: played.claims_refused,
            down_bytes_per_client_s: rate(played.down_bytes),
            up_bytes_per_client_s: rate(played.up_bytes),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { presses_sent, presses_played, presses_expired, .. } = self;
        writeln!(f, "ticks        {}", self.ticks)?;
        writeln!(f, "hash         {}", self.hash)?;
        writeln!(f, "fight        {} hits, {} KOs, {} matches", self.hits, self.kos, self.matches)?;
        writeln!(f, "presses      {presses_sent} sent, {presses_played} played, {presses_expired} expired")?;
        if self.shots_on_target + self.shots_missed > 0 {
            writeln!(f, "shots        {} on target, {} of them confirmed", self.shots_on_target, self.shots_confirmed)?;
            writeln!(
                f,
                "             {} missed, {} of them counted",
                self.shots_missed, self.shots_missed_but_counted
            )?;
        }
        writeln!(f, "rollbacks    {}, the deepest of {} ticks", self.rollbacks, self.deepest_rollback_ticks)?;
        writeln!(f, "late inputs  {}", self.late_inputs)?;
        writeln!(f, "disconnects  {}", self.disconnects)?;
        writeln!(
            f,
            "per client   {:.0} B/s down, {:.0} B/s up",
            self.down_bytes_per_client_s, self.up_bytes_per_client_s
        )?;
        writeln!(f, "desyncs      {}", self.desyncs)?;
        self.desync_reports.iter().try_for_each(|DesyncReport { client, tick, field }| {
            writeln!(f, "  client {client}, tick {tick}, healed: {}", field.as_deref().unwrap_or("an unknown field"))
        })
    }
}
