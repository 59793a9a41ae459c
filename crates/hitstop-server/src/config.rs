//! What an operator can set.

use crate::{Error, JoinKey, ObserverFactory};
use hitstop_join::{DEFAULT_PORT, Invite, Secret};
use hitstop_pack::Pack;
use hitstop_sim::Tick;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

/// How to run a [`Server`](crate::Server). The default serves the embedded pack on loopback, on port 7777.
#[derive(Clone)]
pub struct Config {
    /// Where to listen, for both HTTP and UDP. Port 0 takes any that is free.
    pub listen: SocketAddr,
    /// The host and port at which players reach the server, where a router or a container changes them. Port 0
    /// means the one that it listens on.
    pub public_addr: Option<(String, u16)>,
    /// The pack; with `None`, the embedded one.
    pub pack: Option<Pack>,
    /// The mode of a room whose first player names none; with `None`, the pack's default.
    pub mode: Option<String>,
    /// The arena of such a room; with `None`, the mode's first.
    pub arena: Option<String>,
    /// How many bots each room has. They give way to players. With any, a room called `main` is open from the start.
    pub bots: u16,
    /// How well they play, from 1 to 9.
    pub bot_level: u8,
    /// Who may join.
    pub access: Access,
    /// The port for plain UDP, which is served on 127.0.0.1 alone and admits anybody there. 0 takes any that is free.
    pub plain_udp: Option<u16>,
    /// Whether the event API sends its two debug messages.
    pub debug_events: bool,
    /// How HTTP is encrypted.
    pub tls: Tls,
    /// How much the server takes on.
    pub limits: Limits,
    /// How many threads run rooms; with `None`, one for each core.
    pub workers: Option<usize>,
    /// A file to which each match adds a line of JSON.
    pub results: Option<PathBuf>,
    /// A folder in which each room leaves a replay.
    pub record: Option<PathBuf>,
    /// Each is asked for an [`Observer`](crate::Observer) when a room opens.
    pub observers: Vec<ObserverFactory>,
    /// The tick that rooms start on. Start just short of `u32::MAX` to test a game through the wrap.
    pub first_tick: Tick,
}

/// Who may join. By default a loopback server admits anybody, and any other makes up a secret for its invite.
#[derive(Clone, Debug, Default)]
pub struct Access {
    /// The invite's secret, to keep it the same across restarts.
    pub secret: Option<Secret>,
    /// Admits the holders of tokens signed with this key. No secret is then made up.
    pub join_key: Option<JoinKey>,
    /// Admits anybody who can reach the server.
    pub open: bool,
    /// The bearer token for `/metrics` and `/rooms`. Without one, only a plain loopback server shows them.
    pub admin_token: Option<Secret>,
    /// The origins whose pages can open `/ws`, such as `https://game.example`.
    pub origins: Vec<String>,
}

/// How HTTP is encrypted. UDP always is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Tls {
    /// Not at all on loopback; anywhere else, as `SelfSigned`.
    #[default]
    Auto,
    /// With a certificate made at the start, whose fingerprint is in the invite.
    SelfSigned,
    /// With the operator's certificate.
    Files {
        /// The chain, in PEM.
        cert: PathBuf,
        /// Its private key, in PEM.
        key: PathBuf,
    },
}

/// How much a server takes on. Past a limit, joins are refused with the reason.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Rooms open at once.
    pub rooms: usize,
    /// Players and spectators, in all rooms together.
    pub clients: usize,
    /// Spectators in one room.
    pub spectators: usize,
    /// Clients from one address; its HTTP connections and requests follow. With `None`: 32, or no limit on a plain
    /// loopback server.
    pub per_address: Option<usize>,
    /// The share of the workers' time that rooms can take before joins are refused, from 0 to 1.
    pub load: f32,
    /// How long a dropped player's character is kept.
    pub reconnect: Duration,
    /// How long a connect token lasts.
    pub connect_token: Duration,
    /// How long a connection can be silent before it counts as dropped, in whole seconds.
    pub silence: Duration,
    /// How long a TLS handshake, a request's head and its body can each take.
    pub request: Duration,
    /// How long one tick can take before its room is given up.
    pub stuck_tick: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            rooms: 1_000,
            clients: 10_000,
            spectators: 32,
            per_address: None,
            load: 0.8,
            reconnect: Duration::from_secs(30),
            connect_token: Duration::from_secs(15),
            silence: Duration::from_secs(5),
            request: Duration::from_secs(5),
            stuck_tick: Duration::from_secs(10),
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
            public_addr: None,
            pack: None,
            mode: None,
            arena: None,
            bots: 0,
            bot_level: 5,
            access: Access::default(),
            plain_udp: None,
            debug_events: false,
            tls: Tls::Auto,
            limits: Limits::default(),
            workers: None,
            results: None,
            record: None,
            observers: Vec::new(),
            first_tick: Tick(0),
        }
    }
}

const MIN_SECRET_CHARS: usize = 16;

impl Config {
    /// Whether the server is, or acts as if it were, reachable from other machines.
    pub(crate) fn is_exposed(&self) -> bool {
        let public = self.public_addr.clone().map(|(host, port)| Invite { host, port, ..self.listen.into() });
        self.tls != Tls::Auto || public.into_iter().chain([self.listen.into()]).any(|at| !at.is_loopback())
    }

    /// Checks the settings, and fills in those whose defaults depend on others.
    pub(crate) fn settle(mut self) -> Result<Self, Error> {
        self.check().map_err(|why| Error::Config(why.to_owned()))?;
        if self.is_exposed() {
            self.limits.per_address.get_or_insert(32);
            if !self.access.open && self.access.join_key.is_none() {
                self.access.secret.get_or_insert_with(Secret::random);
            }
        }
        Ok(self)
    }

    fn check(&self) -> Result<(), &'static str> {
        let Self { access, limits, .. } = self;
        let is_strong = |secret: &Secret| secret.fits_invite() && secret.expose().len() >= MIN_SECRET_CHARS;
        let second = Duration::from_secs(1);
        let is_origin = |origin: &String| {
            let parts = origin.trim_end_matches('/').split_once("://");
            parts.is_some_and(|(_, host)| !host.is_empty() && !host.contains(['/', '*', ' ']))
        };
        let rules = [
            (access.origins.iter().all(is_origin), "an origin is a scheme and a host, such as https://game.example"),
            ((1..=9).contains(&self.bot_level), "the bots' level must be from 1 to 9"),
            (self.workers.is_none_or(|count| (1..=1024).contains(&count)), "a server needs from 1 to 1024 workers"),
            (limits.load > 0.0 && limits.load <= 1.0, "the load limit must be above 0 and at most 1"),
            (
                limits.rooms > 0 && limits.clients > 0 && limits.per_address != Some(0),
                "a limit of 0 would admit nobody",
            ),
            (limits.silence >= second && limits.connect_token >= second, "a timeout must be at least a second"),
            (!access.open || access.secret.is_none(), "an open server cannot also have a secret"),
            (access.secret.iter().all(is_strong), "the secret must be at least 16 letters, digits, `-`, `_` and `.`"),
            (
                access.admin_token.iter().all(is_strong),
                "the admin token must be at least 16 letters, digits, `-`, `_` and `.`",
            ),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map_or(Ok(()), |(_, why)| Err(why))
    }
}
