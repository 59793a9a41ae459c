//! Why a session cannot start, or has ended.

use hitstop_join::{Farewell, InviteError, Reason, Refusal, http, printable};

/// Why a session cannot start, or has ended. Its text is for the player, and holds no secret.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is no invite.
    #[error(transparent)]
    Invite(#[from] InviteError),
    /// No server answers.
    #[error("{0}")]
    Unreachable(String),
    /// The server is not the one that the invite describes. No secret was sent to it.
    #[error("{0}")]
    Untrusted(String),
    /// The server, or the rules of an offline match, would not have this player.
    #[error("{message}")]
    Refused {
        /// Why, for programs.
        reason: Reason,
        /// Why, for people.
        message: String,
    },
    /// The pack cannot be downloaded or compiled.
    #[error("{0}")]
    Pack(String),
    /// The server said something that no Hitstop server says.
    #[error("{0}")]
    Protocol(String),
    /// The server ended the connection.
    #[error("{0}")]
    Closed(Farewell),
    /// The connection dropped, and could not be made again in time.
    #[error("the connection was lost: {0}")]
    Lost(String),
    /// This machine refused a socket, a thread or a file.
    #[error("{0}")]
    System(String),
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::Refused { reason: refusal.reason, message: printable(&refusal.message) }
    }
}

impl From<http::Error> for Error {
    fn from(error: http::Error) -> Self {
        match error {
            http::Error::Unreachable(why) => Self::Unreachable(why),
            http::Error::Untrusted(why) => Self::Untrusted(why),
            http::Error::Unexpected(why) => Self::Protocol(why),
        }
    }
}

impl Error {
    pub(crate) fn other_rules() -> Self {
        Reason::Version.because("the server makes other rules of the same pack: update this game or the server").into()
    }
}
