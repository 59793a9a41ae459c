//! `hitstop serve`: the dedicated server, from its start to its drain.

mod args;

pub(crate) use args::Args;

use crate::output::Output;
use anyhow::Context;
use args::{LogFormat, OperationArgs};
use hitstop_server::{Agones, Invite, Server};
use serde::Serialize;
use std::fmt;
use std::io::Write;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

const SIDECAR_PATIENCE: Duration = Duration::from_secs(60);
const REPORT_EVERY: Duration = Duration::from_secs(1);
const DRAIN_CHECK: Duration = Duration::from_millis(50);
const MAX_WAITING_LOG_LINES: usize = 16_384;

#[derive(Serialize)]
struct Serving {
    invite: String,
    listen: SocketAddr,
    #[serde(skip_serializing_if = "Option::is_none")]
    plain_udp: Option<SocketAddr>,
    #[serde(skip)]
    lacks_secret: bool,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let (mut config, operations) = (args.config()?, &args.operations);
    let _log = start_log(operations);
    let connect = || Agones::connect(operations.agones_port, SIDECAR_PATIENCE, &mut config);
    let mut agones = operations.agones.then(connect).transpose()?;
    // Standard output often ends up in a log, so it holds a secret only if there is no other way to learn it.
    let hides_secret = config.access.secret.is_some() || operations.invite_file.is_some();
    let signals = signals()?;
    let server = Server::start(config)?;
    if let Some(path) = &operations.invite_file {
        write_invite(path, server.invite())
            .with_context(|| format!("cannot write the invite to {}", path.display()))?;
    }
    agones.iter().try_for_each(|agones| agones.ready(&server))?;
    let mut invite = server.invite().clone();
    let lacks_secret = invite.secret.take_if(|_| hides_secret).is_some();
    output.report(&Serving {
        invite: invite.to_string(),
        listen: server.address(),
        plain_udp: server.plain_address(),
        lacks_secret,
    })?;

    let outcome = supervise(&server, &signals, &mut agones, operations);
    drop(server);
    agones.map(Agones::shutdown).transpose()?;
    outcome
}

/// Returns when the server should stop: it has drained, its deadline has passed, or a second signal has come.
fn supervise(
    server: &Server,
    signals: &Receiver<()>,
    agones: &mut Option<Agones>,
    operations: &OperationArgs,
) -> anyhow::Result<()> {
    let (mut deadline, mut report_at) = (None, Instant::now());
    loop {
        let mut should_stop = signals.recv_timeout(deadline.map_or(REPORT_EVERY, |_| DRAIN_CHECK)).is_ok();
        let now = Instant::now();
        anyhow::ensure!(server.is_healthy(), "one of the server's threads has failed");
        if deadline.is_some_and(|deadline| should_stop || now >= deadline || server.stats().rooms == 0) {
            return Ok(());
        }
        if let Some(agones) = agones.as_mut().filter(|_| now >= report_at) {
            report_at = now + REPORT_EVERY / 2;
            let idle = agones.report(server).inspect_err(|error| tracing::warn!(%error, "cannot report"));
            should_stop |= idle.is_ok_and(|idle| idle > Duration::from_secs(operations.agones_idle_seconds.into()));
        }
        if should_stop && deadline.is_none() {
            server.drain();
            tracing::info!(seconds = operations.drain_seconds, "waiting for running matches; signal again to stop now");
            deadline = Some(now + Duration::from_secs(operations.drain_seconds.into()));
        }
    }
}

fn signals() -> anyhow::Result<Receiver<()>> {
    let (sender, signals) = mpsc::channel();
    ctrlc::set_handler(move || sender.send(()).unwrap_or_default()).context("cannot handle signals")?;
    Ok(signals)
}

/// A thread of its own writes the log, and lines are dropped if it falls behind: a full pipe must not stop a match.
fn start_log(operations: &OperationArgs) -> WorkerGuard {
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(MAX_WAITING_LOG_LINES).finish(std::io::stderr());
    let log = tracing_subscriber::fmt().with_writer(writer).with_max_level(operations.log).with_target(false);
    // A program that calls `run` may have a subscriber of its own.
    let _ = match operations.log_format {
        LogFormat::Text => log.try_init(),
        LogFormat::Json => log.json().flatten_event(true).try_init(),
    };
    guard
}

/// The file appears whole, and only its owner can read it. It replaces nothing but an earlier invite.
fn write_invite(path: &Path, invite: &Invite) -> anyhow::Result<()> {
    let is_replaceable = |old: String| old.is_empty() || (old.contains(':') && old.parse::<Invite>().is_ok());
    anyhow::ensure!(
        !path.exists() || std::fs::read_to_string(path).is_ok_and(is_replaceable),
        "it holds something else"
    );
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    writeln!(file, "{invite}")?;
    Ok(file.persist(path).map(drop)?)
}

impl fmt::Display for Serving {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Listening on {}, over UDP and TCP.", self.listen)?;
        if let Some(address) = self.plain_udp {
            writeln!(f, "Plain UDP on {address}, open to anybody on this machine.")?;
        }
        writeln!(f, "Invite: {}", self.invite)?;
        if self.lacks_secret {
            writeln!(f, "Its secret is not shown: players need it with /secret=SECRET at the end.")?;
        }
        Ok(())
    }
}
