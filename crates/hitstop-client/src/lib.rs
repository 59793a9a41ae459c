//! What a game embeds to play Hitstop: a [`Session`] joins a server or plays offline, takes input, and gives a
//! [`View`] to draw and [`Notice`]s to turn into sounds and sparks. It needs no async runtime, and no call in the frame
//! loop blocks.
//!
//! ```
//! use hitstop_client::{Buttons, Input, Offline, Player, Session};
//!
//! // Online: Session::join(&"127.0.0.1:7777".parse()?, Join::default())?
//! let mut session = Session::offline(Offline { bots: vec![Player::bot(5)], ..Offline::default() })?;
//!
//! // On each frame:
//! session.set_input(Input { pressed: Buttons::JUMP, ..Input::default() });
//! session.update();
//! while let Some(notice) = session.poll_event() {
//!     if notice.first {
//!         println!("play an effect for {:?}", notice.event.kind);
//!     }
//! }
//! assert_eq!(session.view().characters.len(), 2);
//! # Ok::<(), hitstop_client::Error>(())
//! ```

mod crowd;
mod error;
mod joining;
mod offline;
mod online;
mod options;
mod recording;
mod session;
mod status;

// For `hitstop bots` and load tests.
#[doc(hidden)]
pub use crowd::{Crowd, Tally};
pub use error::Error;
pub use hitstop_join::{Farewell, Invite, InviteError, Reason, Secret};
pub use hitstop_net::{Certainty, ClientStats, Conditions, Desync, Host, Notice, Played};
pub use hitstop_pack::Pack;
pub use hitstop_sim::{Aim, Buttons, CharacterId, Event, EventKind, Input, Rules, Stick, Tick, View};
pub use joining::Joining;
pub use offline::Director;
pub use options::{Join, Offline, Player};
pub use session::Session;
pub use status::Status;
