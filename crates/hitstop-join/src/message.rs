//! The JSON bodies of `POST /join` and `POST /pack`. Unknown fields are ignored, so that any two versions can at
//! least tell each other that they differ.

use crate::Secret;
use serde::{Deserialize, Serialize};

/// The longest name of a player or a room.
pub const MAX_NAME_CHARS: usize = 32;

/// What a client asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JoinRequest {
    /// The version of the native protocol that the client speaks.
    pub protocol: Option<u32>,
    /// The hash of the pack that the client holds. With `None`, it is not checked.
    pub pack: Option<String>,
    /// The custom rules that the client has, each as its name and version. With `None`, they are not checked.
    pub custom_rules: Option<Vec<String>>,
    /// The invite's secret, or a join token.
    pub token: Option<Secret>,
    /// The player's own secret from an earlier [`Admitted`], to get the same character back.
    pub resume: Option<Secret>,
    /// The room to join, which is made if it does not exist. With `None`, any that has a place.
    pub room: Option<String>,
    /// The mode; with `None`, the room's, or else the server's.
    pub mode: Option<String>,
    /// The arena, likewise.
    pub arena: Option<String>,
    /// The character to play; with `None`, the first that can be played.
    pub character: Option<String>,
    /// The team, from 1; with `None`, the smallest.
    pub team: Option<u8>,
    /// What to call the player.
    pub name: Option<String>,
    /// Whether only to watch.
    pub spectate: bool,
}

/// The answer to a request that was granted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Admitted {
    /// A netcode connect token in base64, good for one connection.
    pub connect_token: Secret,
    /// The player's own secret, for [`JoinRequest::resume`].
    pub resume: Secret,
    /// For how many seconds the place of a player who drops is held.
    pub hold_s: u16,
    /// The room's name.
    pub room: String,
    /// Its mode.
    pub mode: String,
    /// Its arena.
    pub arena: String,
    /// The fingerprint of its compiled rules, in hexadecimal.
    pub rules: String,
}

/// The answer to a request that was not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// Why, for programs.
    pub reason: Reason,
    /// Why, for people.
    pub message: String,
    /// With [`Reason::Pack`], what `POST /pack` would send.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<PackOffer>,
}

/// The pack that a server plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackOffer {
    /// Its content hash.
    pub hash: String,
    /// The size of the download.
    pub bytes: u64,
}

/// Why a server refuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The request is malformed, or names what the pack does not have.
    BadRequest,
    /// The client speaks another version of the protocol, or lacks the room's custom rules.
    Version,
    /// The client holds another pack.
    Pack,
    /// The secret is missing or wrong, or the token is forged.
    Unauthorized,
    /// The join token has expired.
    TokenExpired,
    /// The join token has been used.
    TokenUsed,
    /// The place that the player wants back is no longer held.
    SeatGone,
    /// The room has no place.
    RoomFull,
    /// The server has as many rooms or clients as it allows.
    ServerFull,
    /// This address has too many connections, or asks too often.
    TooMany,
    /// The server is too busy to take more.
    Overloaded,
    /// The server is shutting down.
    Draining,
    /// A reason from a later version.
    #[serde(other)]
    Other,
}

impl Reason {
    /// Its name in JSON and in metrics.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// A refusal for this reason.
    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { reason: self, message: message.into(), pack: None }
    }
}

/// Whether `name` can name a room: 1 to 32 ASCII letters, digits, `-` and `_`.
pub fn is_room_name(name: &str) -> bool {
    (1..=MAX_NAME_CHARS).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// Somebody else's text, made safe for a terminal or a log: control and direction characters are escaped, and it is
/// cut at 400 characters.
pub fn printable(text: &str) -> String {
    let hidden = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().take(400).map(|c| if hidden(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
