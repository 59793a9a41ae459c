//! Where a session stands.

use crate::Error;
use std::fmt;

/// Where a [`Session`](crate::Session) stands. Its text is for the player.
#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    /// It has been admitted, and waits for the state of the match.
    Connecting,
    /// It is following the match.
    Playing,
    /// It has predicted as far as it may, and the picture waits for the server.
    Stalled,
    /// The connection dropped, and it is asking for its character back.
    Reconnecting,
    /// It is over. The last view stays.
    Ended(Error),
}

impl Status {
    pub(crate) fn of(client: &hitstop_net::Client, while_joining: Status) -> Self {
        match client.status() {
            hitstop_net::Status::Joining => while_joining,
            hitstop_net::Status::Playing => Self::Playing,
            hitstop_net::Status::Stalled => Self::Stalled,
            hitstop_net::Status::OtherRules => Self::Ended(Error::other_rules()),
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Connecting => f.write_str("connecting"),
            Self::Playing => f.write_str("playing"),
            Self::Stalled => f.write_str("waiting for the server"),
            Self::Reconnecting => f.write_str("reconnecting"),
            Self::Ended(error) => error.fmt(f),
        }
    }
}
