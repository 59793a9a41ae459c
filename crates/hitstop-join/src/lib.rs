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

#![warn(missing_docs)]

pub mod bundle;
mod choice;
mod envelope;
pub mod http;
mod invite;
mod message;
mod secret;
mod tls;

pub use choice::{check_name, choose_character};
pub use envelope::{Envelope, Farewell, is_well_framed};
pub use invite::{DEFAULT_PORT, Invite, InviteError};
pub use message::{Admitted, JoinRequest, MAX_NAME_CHARS, PackOffer, Reason, Refusal, is_room_name, printable};
pub use secret::Secret;
pub use tls::{Fingerprint, crypto_provider};
