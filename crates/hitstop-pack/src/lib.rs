//! Checks a pack of TOML and glTF files, and compiles it to [`Rules`](hitstop_sim::Rules) with the same bits on every
//! platform. `docs/packs.md` describes the format.
//!
//! ```
//! let pack = hitstop_pack::Pack::from_files([
//!     ("pack.toml", "format = 1"),
//!     ("characters/boxer.toml", "slots.1 = 'jab'\nmoves.jab.length = 18"),
//!     ("arenas/yard.toml", "floor = true\nspawns = [[-3, 0, 0], [3, 0, 0]]"),
//! ])?;
//! let rules = pack.compile("duel", None)?;
//! assert_eq!(rules.moves[0].stages[0].ticks, 18);
//! # Ok::<(), hitstop_pack::Errors>(())
//! ```

// A file goes through `files`, `node` (values with places), `library` (`extends`), `format` (keys, types, defaults)
// and `compile` (names, ticks, limits), which has `bake` pose the bodies. Each step notes errors and carries on.

mod bake;
mod compile;
mod error;
mod files;
mod folder;
mod format;
mod level;
mod library;
mod looks;
mod model;
mod node;
mod pack;
mod report;
// For `hitstop new`.
#[doc(hidden)]
pub mod scaffold;
pub mod scenario;

pub use bake::Cut;
pub use error::{Error, Errors};
pub use format::schemas;
pub use glam::DAffine3;
pub use looks::{ArenaLook, CharacterLook, Colour, LevelLook, Looks, PropLook, RigLook};
pub use model::Model;
pub use pack::{Entry, Pack};

/// The number of the pack format that this release writes. It reads every format up to this one.
pub const FORMAT: u32 = 1;
