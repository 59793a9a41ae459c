//! Hitstop's replay file. A [`Recorder`] writes what entered each tick and what came of it. A [`Replay`] shows and
//! explains that without any rules, so it outlives them; only [`Replay::verify`] runs them again.
//!
//! ```no_run
//! let mut replay = hitstop_replay::Replay::open("duel.replay")?;
//! for explanation in replay.seek(412)?.explanations() {
//!     println!("{}", explanation.sentence);
//! }
//! # Ok::<(), hitstop_replay::Error>(())
//! ```

#![warn(missing_docs)]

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
