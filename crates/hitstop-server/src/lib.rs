//! Hitstop's dedicated server, as a library.
//!
//! A [`Server`] runs on threads of its own until it is dropped. One port number serves HTTP, where `POST /join` gives
//! connect tokens, and encrypted UDP, where matches are played. The event API is a WebSocket at `/ws`.
//!
//! ```
//! use hitstop_client::{Join, Session};
//! use hitstop_server::{Config, Server};
//!
//! let mut config = Config { listen: "127.0.0.1:0".parse()?, bots: 2, ..Config::default() };
//! # config.limits.load = 1.0;
//! let server = Server::start(config)?;
//! println!("join with: hitstop play {}", server.invite());
//!
//! let session = Session::join(&server.invite(), Join { room: Some("den".into()), ..Join::default() })?;
//! assert_eq!(session.room(), Some("den"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admission;
mod agones;
pub mod api;
mod config;
mod error;
// For the fuzz targets.
#[doc(hidden)]
pub mod gateway;
mod http;
mod metrics;
mod rate;
mod replays;
mod results;
mod room;
mod scheduler;
mod server;
mod shared;
mod udp;
mod watchdog;

pub use admission::{Claims, JoinKey};
pub use agones::Agones;
pub use config::{Access, Config, Limits, Tls};
pub use error::Error;
pub use hitstop_join::{DEFAULT_PORT, Invite, Secret};
pub use metrics::Stats;
pub use room::{Member, Observer, ObserverFactory, RoomInfo, Roster};
pub use server::Server;
