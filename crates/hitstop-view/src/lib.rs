//! Hitstop's window: it draws a [`View`](hitstop_sim::View) and collects an [`Input`](hitstop_sim::Input). It holds no
//! rules, and plays any pack.
//!
//! ```no_run
//! let options = hitstop_view::Options::new(hitstop_pack::Pack::embedded());
//! hitstop_view::run(options, &mut |line| println!("{line}"))?;
//! # Ok::<(), anyhow::Error>(())
//! ```

#![warn(missing_docs)]

mod app;
mod camera;
mod colour;
mod controls;
mod game;
mod hud;
mod image;
mod mesh;
mod moment;
mod options;
mod picture;
mod random;
mod render;
mod scene;
mod settings;
mod show;
mod sound;
mod training;
mod ui;
mod watch;
mod window;

pub use options::{Options, Report, Setup, Shown, Start};
pub use window::{NoWindow, run};
