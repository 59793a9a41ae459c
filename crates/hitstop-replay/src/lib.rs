//! Hitstop's replay file. A [`Recorder`] writes what entered each tick and what came of it. A [`Replay`] shows and
//! explains that without any rules, so it outlives them; only [`Replay::verify`] runs them again.
//!
//! ```
//! use hitstop_replay::{Recorder, Replay, Setting};
//! use std::{sync::Arc, time::Duration};
//!
//! let pack = hitstop_pack::Pack::embedded();
//! let rules = Arc::new(pack.compile("training", None)?);
//! let mut host = hitstop_net::Host::new(rules.clone(), 1);
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("bots.replay");
//! let file = hitstop_replay::create(&path)?;
//! let setting = Setting { pack_hash: pack.hash().into(), waits: true, ..Setting::default() };
//! let mut recorder = Recorder::start(&mut host, setting, || Ok(file))?;
//!
//! let brawler = rules.kind_named("brawler").unwrap();
//! host.add_bot(brawler, None, 9)?;
//! host.add_bot(brawler, None, 3)?;
//! for _ in 0..600 {
//!     recorder.record(host.poll_tick(host.next_tick_at()).unwrap(), |_| None)?;
//! }
//! recorder.close()?.unwrap().wait(Duration::from_secs(60))?;
//!
//! let mut replay = Replay::open(&path)?;
//! assert!(replay.verify(&rules)?.is_exact());
//! let mut sentences = Vec::new();
//! for tick in 0..replay.ticks() {
//!     sentences.extend(replay.seek(tick)?.explanations().into_iter().map(|why| why.sentence));
//! }
//! assert!(sentences.iter().any(|sentence| sentence.contains("hit")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod capture;
mod container;
mod error;
mod explain;
mod files;
mod moment;
mod reader;
mod recorder;
mod rows;
pub mod schema;
mod tracks;
mod verify;

pub use error::Error;
pub use explain::Explanation;
pub use files::{create, create_in};
pub use moment::{Character, Hitbox, Moment, PlayerInput};
pub use reader::Replay;
pub use recorder::{Closing, Recorder, Setting};
pub use verify::{Difference, Verification};

/// The number of the replay format that this release writes. It reads every format up to this one.
pub const FORMAT: u32 = 1;

/// A replay keeps each attack that missed by no more than this.
pub const NEAR_MISS_M: f32 = 0.3;
