//! `serve`'s flags. Each is also an environment variable.

use crate::commands::game::{GameArgs, listen_address};
use crate::commands::token::KeyArgs;
use clap::ValueEnum;
use clap::builder::BoolishValueParser;
use hitstop_server::{Access, Config, DEFAULT_PORT, Invite, Limits, Secret, Tls};
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;
use tracing::level_filters::LevelFilter;

#[derive(clap::Args)]
#[command(mut_arg("pack", |arg| arg.env("HITSTOP_PACK")))]
#[command(mut_arg("mode", |arg| arg.env("HITSTOP_MODE")))]
#[command(mut_arg("arena", |arg| arg.env("HITSTOP_ARENA")))]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Bots in each room; they give way to players
    #[arg(long, env = "HITSTOP_BOTS", value_name = "N", default_value_t = 0)]
    bots: u16,
    /// How well they play, from 1 to 9
    #[arg(long, env = "HITSTOP_BOT_LEVEL", value_name = "LEVEL", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=9))]
    bot_level: u8,
    #[command(flatten)]
    network: NetworkArgs,
    #[command(flatten)]
    access: AccessArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub(super) operations: OperationArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Network")]
struct NetworkArgs {
    /// The port for both UDP and HTTP; 0 takes any that is free
    // Not HITSTOP_PORT, which Kubernetes sets to a URL beside a Service called `hitstop`.
    #[arg(long, env = "HITSTOP_LISTEN_PORT", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on, such as 0.0.0.0 for all; a port in it replaces --port
    #[arg(long, env = "HITSTOP_LISTEN", value_name = "ADDR", default_value = "127.0.0.1", value_parser = listen_address)]
    listen: (IpAddr, Option<u16>),
    /// The HOST or HOST:PORT at which players reach the server, for invites and tokens
    #[arg(long, env = "HITSTOP_PUBLIC_ADDR", value_name = "ADDR", value_parser = public_address)]
    public_addr: Option<(String, Option<u16>)>,
    /// Your certificate chain, in PEM; without it, a server off loopback makes one
    #[arg(long, env = "HITSTOP_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, env = "HITSTOP_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Act as off loopback even on it, with TLS and a secret
    #[arg(long, env = "HITSTOP_SELF_SIGNED", value_parser = BoolishValueParser::new())]
    self_signed: bool,
    /// Also serve plain UDP on this port (9876 by custom): on loopback only, to anybody there
    #[arg(long, env = "HITSTOP_PLAIN_UDP", value_name = "PORT")]
    plain_udp: Option<u16>,
    /// Send the event API's debug messages, which show hitboxes and monsters' cooldowns
    #[arg(long, env = "HITSTOP_DEBUG_EVENTS", value_parser = BoolishValueParser::new())]
    debug_events: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Admission")]
struct AccessArgs {
    /// The invite's secret, to keep it across restarts; it is never printed
    #[arg(long, env = "HITSTOP_SECRET", hide_env_values = true)]
    secret: Option<Secret>,
    /// Admit anybody who can reach the server
    #[arg(long, env = "HITSTOP_OPEN", value_parser = BoolishValueParser::new())]
    open: bool,
    #[command(flatten)]
    key: KeyArgs,
    /// The bearer token for /metrics and /rooms
    #[arg(long, env = "HITSTOP_ADMIN_TOKEN", value_name = "TOKEN", hide_env_values = true)]
    admin_token: Option<Secret>,
    /// Let web pages from this origin, such as https://game.example, open /ws; it can be repeated
    #[arg(long, env = "HITSTOP_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    allow_origin: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
    /// Rooms open at once
    #[arg(long, env = "HITSTOP_MAX_ROOMS", value_name = "N", default_value_t = Limits::default().rooms)]
    max_rooms: usize,
    /// Players and spectators in all rooms
    #[arg(long, env = "HITSTOP_MAX_CLIENTS", value_name = "N", default_value_t = Limits::default().clients)]
    max_clients: usize,
    /// Spectators in one room
    #[arg(long, env = "HITSTOP_MAX_SPECTATORS", value_name = "N", default_value_t = Limits::default().spectators)]
    max_spectators: usize,
    /// Clients from one address [default: 32, or any number on loopback]
    #[arg(long, env = "HITSTOP_MAX_PER_ADDRESS", value_name = "N")]
    max_per_address: Option<usize>,
    /// The share of the cores' time above which joins are refused
    #[arg(long, env = "HITSTOP_MAX_LOAD", value_name = "SHARE", default_value_t = Limits::default().load)]
    max_load: f32,
    /// How long a dropped player's character is kept
    #[arg(long, env = "HITSTOP_RECONNECT_SECONDS", value_name = "S", default_value_t = 30)]
    reconnect_seconds: u16,
    /// Threads that run rooms [default: one for each core]
    #[arg(long, env = "HITSTOP_WORKERS", value_name = "N")]
    workers: Option<usize>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Operations")]
pub(super) struct OperationArgs {
    /// Write the whole invite to this file, and print it without its secret
    #[arg(long, env = "HITSTOP_INVITE_FILE", value_name = "FILE")]
    pub invite_file: Option<PathBuf>,
    /// Add each match's result to this file, as a line of JSON
    #[arg(long, env = "HITSTOP_RESULTS", value_name = "FILE")]
    results: Option<PathBuf>,
    /// Save a replay of each room in this folder
    #[arg(long, env = "HITSTOP_RECORD", value_name = "DIR")]
    record: Option<PathBuf>,
    /// After SIGTERM or Ctrl-C, how long running matches get to end
    #[arg(long, env = "HITSTOP_DRAIN_SECONDS", value_name = "S", default_value_t = 300)]
    pub drain_seconds: u32,
    /// The least level to log on standard error: off, error, warn, info or debug
    #[arg(long, env = "HITSTOP_LOG", value_name = "LEVEL", default_value = "info")]
    pub log: LevelFilter,
    /// How to write the log
    #[arg(long, env = "HITSTOP_LOG_FORMAT", value_name = "FORMAT", default_value = "text", ignore_case = true)]
    pub log_format: LogFormat,
    /// Report to the Agones sidecar, and advertise the address that it gives
    #[arg(long, env = "HITSTOP_AGONES", value_parser = BoolishValueParser::new())]
    pub agones: bool,
    /// The sidecar's HTTP port on loopback
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", value_name = "PORT", default_value_t = 9358)]
    pub agones_port: u16,
    /// Shut down once allocated and empty for this long
    #[arg(long, env = "HITSTOP_AGONES_IDLE_SECONDS", value_name = "S", default_value_t = 60)]
    pub agones_idle_seconds: u32,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

impl Args {
    pub(super) fn config(&self) -> anyhow::Result<Config> {
        let Self { game, network, access, limits, .. } = self;
        let listen = SocketAddr::new(network.listen.0, network.listen.1.unwrap_or(network.port));
        Ok(Config {
            listen,
            public_addr: network.public_addr.clone().map(|(host, port)| (host, port.unwrap_or(0))),
            pack: Some(game.pack()?),
            mode: game.mode.clone(),
            arena: game.arena.clone(),
            bots: self.bots,
            bot_level: self.bot_level,
            access: Access {
                secret: access.secret.clone(),
                join_key: access.key.key()?,
                open: access.open,
                admin_token: access.admin_token.clone(),
                origins: access.allow_origin.iter().map(|origin| origin.trim().into()).collect(),
            },
            plain_udp: network.plain_udp,
            debug_events: network.debug_events,
            tls: match network.tls_cert.clone().zip(network.tls_key.clone()) {
                Some((cert, key)) => Tls::Files { cert, key },
                None if network.self_signed => Tls::SelfSigned,
                None => Tls::Auto,
            },
            limits: Limits {
                rooms: limits.max_rooms,
                clients: limits.max_clients,
                spectators: limits.max_spectators,
                per_address: limits.max_per_address,
                load: limits.max_load,
                reconnect: Duration::from_secs(limits.reconnect_seconds.into()),
                ..Limits::default()
            },
            workers: limits.workers,
            results: self.operations.results.clone(),
            record: self.operations.record.clone(),
            ..Config::default()
        })
    }
}

fn public_address(text: &str) -> Result<(String, Option<u16>), &'static str> {
    let invite = text.parse::<Invite>().ok().filter(|_| !text.contains('/')).ok_or("give HOST or HOST:PORT")?;
    let has_port = text.trim().parse::<IpAddr>().is_err() && text.trim().ends_with(&format!(":{}", invite.port));
    Ok((invite.host, has_port.then_some(invite.port)))
}
