//! The one line of text that gets a player into a server.

use crate::{Fingerprint, Secret, is_room_name, printable};
use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

/// The port of a server that was not given one.
pub const DEFAULT_PORT: u16 = 7777;

const SCHEME: &str = "hitstop://";

/// Where a server is, and what it takes to get in.
///
/// As text: `hitstop://HOST:PORT/room=NAME/cert=FINGERPRINT/secret=SECRET`. Only the host is required, so
/// `127.0.0.1:7777` is an invite. `Display` shows the secret, and `Debug` hides it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invite {
    /// A host name or an IP address.
    pub host: String,
    /// The port, for both HTTP and UDP.
    pub port: u16,
    /// The room; with `None`, any that has a place.
    pub room: Option<String>,
    /// The only certificate to trust. With `None`, a server off loopback needs one from a public authority.
    pub cert: Option<Fingerprint>,
    /// The server's secret, or a join token from the game's backend.
    pub secret: Option<Secret>,
}

/// Why some text is no invite. It never repeats a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not an invite: {0}. One looks like 127.0.0.1:7777 or hitstop://HOST:PORT/cert=.../secret=...")]
pub struct InviteError(String);

fn bad<T>(why: impl Into<String>) -> Result<T, InviteError> {
    Err(InviteError(why.into()))
}

impl Invite {
    /// Whether the host is this machine's own loopback interface.
    pub fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.host.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback())
    }

    /// Whether HTTP goes over TLS. Only loopback can do without.
    pub fn uses_tls(&self) -> bool {
        self.cert.is_some() || !self.is_loopback()
    }

    /// `HOST:PORT`, which is safe to show and to log.
    pub fn address(&self) -> String {
        if self.host.contains(':') {
            format!("[{}]:{}", self.host, self.port)
        } else {
            format!("{}:{}", self.host, self.port)
        }
    }

    fn set(&mut self, part: &str) -> Result<(), InviteError> {
        let Some((key, value)) = part.split_once('=') else {
            return bad("each part after the address must be room=, cert= or secret=");
        };
        let repeated = match key.to_ascii_lowercase().as_str() {
            "room" if is_room_name(value) => self.room.replace(value.to_owned()).is_some(),
            "room" => return bad("a room's name is 1 to 32 letters, digits, `-` and `_`"),
            "cert" => match Fingerprint::parse(value) {
                Some(fingerprint) => self.cert.replace(fingerprint).is_some(),
                None => return bad("its fingerprint is damaged; was it cut short when it was copied?"),
            },
            "secret" if Secret::from(value).fits_invite() => self.secret.replace(value.into()).is_some(),
            "secret" => return bad("its secret is damaged; was it changed when it was copied?"),
            _ => return bad("it has a part that is not room=, cert= or secret="),
        };
        if repeated { bad(format!("it has {key}= twice")) } else { Ok(()) }
    }
}

impl From<SocketAddr> for Invite {
    fn from(address: SocketAddr) -> Self {
        Self { host: address.ip().to_string(), port: address.port(), room: None, cert: None, secret: None }
    }
}

impl FromStr for Invite {
    type Err = InviteError;

    fn from_str(text: &str) -> Result<Self, InviteError> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\"'`<>".contains(c));
        let rest = match text.split_once("://") {
            None => text,
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("hitstop") => rest,
            Some(_) => return bad(format!("it must start with {SCHEME}, or with the address")),
        };
        let mut parts = rest.split('/');
        let (host, port) = parse_address(parts.next().unwrap_or_default())?;
        let mut invite = Self { host, port, room: None, cert: None, secret: None };
        parts.filter(|part| !part.is_empty()).try_for_each(|part| invite.set(part))?;
        Ok(invite)
    }
}

fn parse_address(address: &str) -> Result<(String, u16), InviteError> {
    if let Ok(ip) = address.trim_start_matches('[').trim_end_matches(']').parse::<Ipv6Addr>() {
        return Ok((ip.to_string(), DEFAULT_PORT));
    }
    let (host, port) = match address.rsplit_once(':') {
        None => (address, DEFAULT_PORT),
        Some((host, port)) => match port.parse() {
            Ok(port @ 1..) => (host, port),
            _ => return bad("its port must be a number from 1 to 65535"),
        },
    };
    if let Some(Ok(ip)) = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).map(Ipv6Addr::from_str) {
        return Ok((ip.to_string(), port));
    }
    match host.chars().find(|c| !c.is_ascii_alphanumeric() && !"-._".contains(*c)) {
        Some(stray) => bad(format!("a host name cannot hold `{}`", printable(&stray.to_string()))),
        None if host.is_empty() || host.len() > 253 => bad("it names no host"),
        None => Ok((host.to_ascii_lowercase(), port)),
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.cert.is_some() || self.secret.is_some() {
            f.write_str(SCHEME)?;
        }
        f.write_str(&self.address())?;
        self.room.iter().try_for_each(|room| write!(f, "/room={room}"))?;
        self.cert.iter().try_for_each(|cert| write!(f, "/cert={cert}"))?;
        self.secret.iter().try_for_each(|secret| write!(f, "/secret={}", secret.expose()))
    }
}
