//! Hitstop's netcode: a [`Host`] that owns a match, and a [`Client`] that predicts it.
//!
//! Both take bytes and the time, and give bytes. Neither touches a socket or a clock, so the same code runs behind an
//! encrypted transport and, in a [`LocalMatch`], over a seeded [`Link`] on a virtual clock. A time is a
//! [`Duration`](std::time::Duration) since any moment that its owner likes; it must never go back.
//!
//! ```
//! use hitstop_net::{Conditions, Host, LocalMatch};
//! use std::{sync::Arc, time::Duration};
//!
//! let rules = Arc::new(hitstop_pack::Pack::embedded().compile("training", None)?);
//! let brawler = rules.kind_named("brawler").unwrap();
//! let mut game = LocalMatch::new(Host::new(rules, 1), 1);
//! let link = Conditions::round_trip(Duration::from_millis(150)).with_loss(0.05);
//! for _ in 0..2 {
//!     let client = game.join(brawler, None, link)?;
//!     game.set_bot(client, Some(9));
//! }
//! game.advance(Duration::from_secs(10), |_| {});
//!
//! let stats = game.client(0).stats();
//! assert!(stats.rollbacks > 0 && stats.desyncs == 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod area;
mod client;
mod full;
mod host;
mod input;
mod ledger;
mod link;
mod local;
mod pacing;
mod shots;
mod smoothing;
mod sync;
mod trial;
mod wire;

pub use client::{Client, ClientStats, Status};
pub use full::{Desync, MAX_ROLLBACK_TICKS};
pub use host::{Host, HostError, HostStats, PeerId, Played};
pub use ledger::{Certainty, Notice};
pub use link::{Conditions, Link};
pub use local::LocalMatch;
pub use shots::ShotTally;
pub use trial::{Trial, TrialReport};

/// Changes whenever the bytes on the wire do. Both ends must have the same; check it before they connect.
pub const PROTOCOL_VERSION: u32 = 1;

/// No packet is longer than this, and a longer one is refused.
pub const MAX_PACKET_BYTES: usize = 1200;
