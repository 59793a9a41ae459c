//! Hitstop as a C library: a thin layer over [`hitstop_client::Session`] and [`hitstop_server::Server`].
//!
//! `include/hitstop.h` is generated from these sources, and the C# binding's structs from that header. Its opening
//! comment has the rules for errors, pointers, lifetimes and threads, on which each `unsafe` function here relies.
//!
//! ```
//! use hitstop_ffi::*;
//! use std::mem::MaybeUninit;
//!
//! let (mut session, mut view) = (MaybeUninit::uninit(), MaybeUninit::uninit());
//! unsafe {
//!     assert_eq!(hitstop_session_offline(Some(&Default::default()), Some(&mut session)), HitstopResult::Ok);
//!     let session = Box::from_raw(session.assume_init());
//!     assert_eq!(hitstop_session_update(Some(&session), Some(&mut view)), HitstopResult::Ok);
//!     assert_eq!((*view.assume_init()).character_count, 1);
//!     hitstop_session_free(Some(session));
//! }
//! ```

#![allow(unsafe_code, reason = "C hands over raw pointers, and finds functions by their plain names")]
#![allow(clippy::missing_safety_doc, reason = "one contract, at the top of the header, covers every function")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod boundary;
mod character;
mod event;
mod geometry;
mod input;
mod options;
mod pack;
mod query;
mod rules;
mod server;
mod session;
mod start;
mod view;

pub use boundary::{HITSTOP_ABI_VERSION, HitstopResult, hitstop_abi_version, hitstop_last_error};
pub use {character::*, event::*, geometry::*, input::*, options::*, pack::*, query::*};
pub use {rules::*, server::*, session::*, start::*, view::*};
