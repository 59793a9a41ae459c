//! Hitstop's window: it draws a [`View`](hitstop_sim::View) and collects an [`Input`](hitstop_sim::Input). It holds no
//! rules, and plays any pack.
//!
//! ```
//! use hitstop_view::{Options, Start};
//!
//! let mut options = Options::new(hitstop_pack::Pack::embedded());
//! options.start = Start::Alone;
//! // With "duel" here, `run` would open a window, and return once that closed.
//! options.setup.mode = Some("dule".into());
//! let error = hitstop_view::run(options, &mut |line| println!("{line}")).unwrap_err();
//! assert!(error.to_string().contains("dule"));
//! ```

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
