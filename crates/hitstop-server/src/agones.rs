//! Reports to the Agones sidecar, over its REST API on loopback.

use crate::{Config, Error, Server};
use hitstop_join::Invite;
use hitstop_join::http::Request;
use serde::Deserialize;
use serde_json::{Value, json};
use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

const MAX_ANSWER_BYTES: u64 = 1 << 20;
const RETRY: Duration = Duration::from_millis(200);

/// A server's link to its sidecar: [`connect`](Self::connect), start the server, call [`ready`](Self::ready), then
/// [`report`](Self::report) about once a second, and last [`shutdown`](Self::shutdown).
pub struct Agones {
    sidecar: Invite,
    allocated: bool,
    /// The counts of rooms and players that the sidecar was last given.
    counts: [Option<usize>; 2],
    /// When it last had a client, or was first seen to be allocated.
    last_needed: Option<Instant>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    state: String,
    address: String,
    ports: Vec<Port>,
}

#[derive(Deserialize)]
struct Port {
    port: u16,
}

impl Agones {
    /// Waits for the sidecar on this loopback port, which can start after the server does, and sets the public
    /// address to the one that Agones gave, unless there is one already.
    ///
    /// # Errors
    /// If the sidecar gives no address within `patience`, or if the invite's secret would be known to nobody.
    pub fn connect(port: u16, patience: Duration, config: &mut Config) -> Result<Self, Error> {
        let access = &config.access;
        if !access.open && access.secret.is_none() && access.join_key.is_none() {
            return Err(Error::Agones(
                "nobody would learn a made-up secret; set --join-key, --secret or --open".into(),
            ));
        }
        let sidecar = SocketAddr::from((Ipv4Addr::LOCALHOST, port)).into();
        let agones = Self { sidecar, allocated: false, counts: [None; 2], last_needed: None };
        let deadline = Instant::now() + patience;
        let given = loop {
            match agones.public_addr() {
                Err(_) if Instant::now() < deadline => std::thread::sleep(RETRY),
                result => break result?,
            }
        };
        config.public_addr.get_or_insert(given);
        Ok(agones)
    }

    /// Publishes the invite, without its secret, as the annotation `agones.dev/sdk-invite`, and reports ready.
    ///
    /// # Errors
    /// If the sidecar refuses.
    pub fn ready(&self, server: &Server) -> Result<(), Error> {
        let invite = Invite { secret: None, ..server.invite().clone() };
        self.call("PUT", "/metadata/annotation", json!({ "key": "invite", "value": invite.to_string() }))?;
        self.call("POST", "/ready", json!({})).map(drop)
    }

    /// Reports health and counts. Returns how long the server has been both allocated and empty.
    ///
    /// A server that players reach without an allocation marks itself allocated, so that scaling down spares it.
    ///
    /// # Errors
    /// If the sidecar does not answer. The next report makes up for it.
    pub fn report(&mut self, server: &Server) -> Result<Duration, Error> {
        if server.is_healthy() {
            self.call("POST", "/health", json!({}))?;
        }
        let stats = server.stats();
        self.report_counts([stats.rooms, stats.players]);
        self.allocated = self.allocated || self.status()?.state == "Allocated";
        if !self.allocated && stats.joins > 0 {
            self.call("POST", "/allocate", json!({}))?;
            self.allocated = true;
        }
        if self.allocated && (self.last_needed.is_none() || stats.players + stats.spectators > 0) {
            self.last_needed = Some(Instant::now());
        }
        Ok(self.last_needed.map_or(Duration::ZERO, |since| since.elapsed()))
    }

    /// Tells Agones to remove this server.
    ///
    /// # Errors
    /// If the sidecar does not answer.
    pub fn shutdown(self) -> Result<(), Error> {
        self.call("POST", "/shutdown", json!({})).map(drop)
    }

    /// A Fleet need not declare the counters, so a refusal is only logged. It is tried again when the count changes.
    fn report_counts(&mut self, counts: [usize; 2]) {
        for (index, name) in ["rooms", "players"].into_iter().enumerate() {
            let count = counts[index];
            if self.counts[index].replace(count) != Some(count)
                && let Err(error) =
                    self.call("PATCH", &format!("/v1beta1/counters/{name}"), json!({ "count": count.to_string() }))
            {
                tracing::warn!(%error, "cannot set a counter");
            }
        }
    }

    fn public_addr(&self) -> Result<(String, u16), Error> {
        let Status { address, ports, .. } = self.status()?;
        match ports.first() {
            Some(Port { port }) if !address.is_empty() => Ok((address, *port)),
            _ => Err(Error::Agones("the GameServer has no address and port".into())),
        }
    }

    fn status(&self) -> Result<Status, Error> {
        let mut game_server = self.call("GET", "/gameserver", Value::Null)?;
        let status = game_server.get_mut("status").map(Value::take).unwrap_or_default();
        serde_json::from_value(status).map_err(|error| Error::Agones(format!("the GameServer's status: {error}")))
    }

    fn call(&self, method: &str, path: &str, body: Value) -> Result<Value, Error> {
        let fail = |why: String| Error::Agones(format!("{method} {path}: {why}"));
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let request = Request { method, path, bearer: None, body: body.as_bytes() };
        let response = request.send(&self.sidecar).map_err(|error| fail(error.to_string()))?;
        if response.status != 200 {
            return Err(fail(format!("status {}", response.status)));
        }
        serde_json::from_reader(response.body.take(MAX_ANSWER_BYTES)).map_err(|error| fail(error.to_string()))
    }
}
