//! What the window is asked to do, and what it reports when it closes.

use hitstop_client::Invite;
use hitstop_pack::Pack;
use serde::Serialize;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

/// How to open the window.
#[derive(Clone)]
pub struct Options {
    /// What to play. A server that is joined sends its own.
    pub pack: Pack,
    /// The pack's folder. Training follows changes to it.
    pub pack_folder: Option<PathBuf>,
    /// What comes first.
    pub start: Start,
    /// The match to play, or what the menu starts from.
    pub setup: Setup,
    /// The file that keeps the player's keys and settings; with `None`, nothing is kept.
    pub settings: Option<PathBuf>,
    /// The window's size in pixels; with `None`, 1280 by 720 points.
    pub size: Option<[u32; 2]>,
    /// Closes the window after this many ticks.
    pub ticks: Option<u32>,
    /// Saves the last frame as a PNG. A match on this machine then runs as fast as it can, and the same each time.
    pub screenshot: Option<PathBuf>,
    /// Starts with hitboxes and the network overlay shown.
    pub overlays: bool,
    /// Logs each menu, phase, hit and knockout.
    pub verbose: bool,
}

impl Options {
    /// The menu, with the settings in the user's own configuration folder.
    pub fn new(pack: Pack) -> Self {
        Self {
            pack,
            pack_folder: None,
            start: Start::Menu,
            setup: Setup::default(),
            settings: dirs::config_dir().map(|folder| folder.join("hitstop/settings.toml")),
            size: None,
            ticks: None,
            screenshot: None,
            overlays: false,
            verbose: false,
        }
    }
}

/// What the window opens on.
#[derive(Clone, Debug)]
pub enum Start {
    /// The menu.
    Menu,
    /// A match on this machine.
    Alone,
    /// A server, with this player in it.
    Host,
    /// Another's server.
    Join(Invite),
    /// A replay.
    Watch {
        /// Its file.
        file: PathBuf,
        /// The tick to open on, paused unless [`Options::ticks`] asks for more.
        tick: Option<u32>,
    },
}

/// A match to start. What is `None` is the pack's default.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    /// The mode's name.
    pub mode: Option<String>,
    /// The arena's name.
    pub arena: Option<String>,
    /// The name of the player's character.
    pub character: Option<String>,
    /// What to call the player; with `None`, the name in the settings.
    pub name: Option<String>,
    /// How many bots or dummies; with `None`, a few.
    pub bots: Option<usize>,
    /// How well they play, from 1 to 9.
    pub bot_level: u8,
    /// Whether a second player is at this machine. Only modes on a line can have one.
    pub two_players: bool,
    /// A bot of this level plays for the first player.
    pub autoplay: Option<u8>,
    /// What a match on this machine starts from.
    pub seed: u64,
    /// Where a hosted match listens.
    pub listen: SocketAddr,
    /// A folder in which each match that is played or hosted at this machine leaves a replay.
    pub record: Option<PathBuf>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            mode: None,
            arena: None,
            character: None,
            name: None,
            bots: None,
            bot_level: 3,
            two_players: false,
            autoplay: None,
            seed: 1,
            listen: (Ipv4Addr::UNSPECIFIED, hitstop_server::DEFAULT_PORT).into(),
            record: None,
        }
    }
}

/// What the window showed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// How many frames it drew.
    pub frames: u64,
    /// The median time to play, pose, lay out and submit a recent frame, without the wait for the display.
    pub frame_ms: f32,
    /// What OpenGL drew with.
    pub renderer: String,
    /// How many ticks of the last match it showed.
    pub ticks: u32,
    /// Who was in the last frame.
    pub characters: Vec<Shown>,
}

/// A character, as the HUD had it.
#[derive(Clone, Debug, Serialize)]
pub struct Shown {
    /// Its id.
    pub id: u32,
    /// What it was called.
    pub name: String,
    /// Whether it was played at this machine.
    pub local: bool,
    /// Where its feet were.
    pub position: [f32; 3],
    /// Its percent, or what was missing from its bar.
    pub damage: f32,
}
