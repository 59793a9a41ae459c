//! What a Hitstop server and its clients agree on outside the match: the [`Invite`], the messages of `POST /join`,
//! the pack download and the last word of a connection.
//!
//! Games use it through `hitstop-client` and `hitstop-server`.
//!
//! ```
//! let invite: hitstop_join::Invite = "127.0.0.1:7777/room=den".parse()?;
//! assert_eq!((invite.port, invite.room.as_deref()), (7777, Some("den")));
//! # Ok::<(), hitstop_join::InviteError>(())
//! ```

mod choice;
mod envelope;
mod invite;
mod message;
mod secret;
mod tls;

pub use envelope::Farewell;
pub use invite::{DEFAULT_PORT, Invite, InviteError};
pub use message::Reason;
pub use secret::Secret;
pub use tls::Fingerprint;

// The rest is for Hitstop's client and server, and can change in any release.
#[doc(hidden)]
pub mod bundle;
#[doc(hidden)]
pub mod http;
#[doc(hidden)]
pub use {
    choice::{check_name, choose_character},
    envelope::{Envelope, is_well_framed},
    message::{Admitted, JoinRequest, MAX_NAME_CHARS, PackOffer, Refusal, is_room_name, printable},
    tls::crypto_provider,
};
