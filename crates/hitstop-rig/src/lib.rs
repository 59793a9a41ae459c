//! Reads the skeleton and clips of a glTF file, and samples poses with the same bits on every platform.
//!
//! The crate opens no file: what a rig keeps in other files comes through a resolver. Nodes and clips are known by
//! their glTF indices, times are seconds on the file's own timeline, and places are in the file's own units.
//!
//! ```
//! let file = br#"{
//!     "asset": { "version": "2.0" },
//!     "nodes": [
//!         { "name": "rig:Arm", "translation": [0, 1, 0], "children": [1] },
//!         { "name": "rig:Hand", "translation": [0, 0, 2] }
//!     ]
//! }"#;
//! let rig = hitstop_rig::Rig::load(file, |path| Err(format!("no file {path}")))?;
//! let hand = rig.find_bone("Hand")?;
//! assert_eq!(rig.rest_pose().world[hand].translation.to_array(), [0.0, 1.0, 2.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accessor;
mod asset;
mod bind;
mod channel;
mod clip;
mod container;
// What is hidden is for Hitstop's other crates, and can change in any release.
#[doc(hidden)]
pub mod document;
mod error;
mod folder;
mod lookup;
mod meshopt;
mod rig;
mod skeleton;
mod surface;
mod transform;
mod uri;

#[doc(hidden)]
pub use accessor::Values;
pub use asset::{Asset, ExternalFile};
pub use clip::Clip;
pub use error::{Error, LoadError};
pub use folder::Folder;
#[doc(hidden)]
pub use rig::Subset;
pub use rig::{Pose, Rig};
pub use skeleton::Node;
pub use surface::{Bounds, SurfacePoint};
pub use transform::Transform;

/// The most bytes in a rig's file, in all its buffers, and in what they decompress to.
pub const MAX_FILE_BYTES: usize = 256 << 20;
