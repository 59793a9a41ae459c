//! What a session starts from.

use hitstop_join::Secret;
use hitstop_net::Conditions;
use hitstop_pack::Pack;
use std::path::PathBuf;

/// Who plays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Player {
    /// The character's name in the pack; with `None`, the first that can be played.
    pub character: Option<String>,
    /// The team, from 1; with `None`, the smallest.
    pub team: Option<u8>,
    /// What others see as its name: up to 32 characters.
    pub name: Option<String>,
    /// Has a bot of this level, from 1 to 9, give its input.
    pub bot_level: Option<u8>,
}

impl Player {
    /// A bot of this level, from 1 to 9.
    pub fn bot(level: u8) -> Self {
        Self { bot_level: Some(level), ..Self::default() }
    }
}

/// How to join a server. The default is a quick match.
#[derive(Clone, Default)]
pub struct Join {
    /// The pack that this game holds; with `None`, the embedded one. If the server plays another, that is downloaded,
    /// and gets this one's [custom rules](Pack::with_rules).
    pub pack: Option<Pack>,
    /// The room, which is made if it does not exist. With `None`, the invite's, or else any that has a place.
    pub room: Option<String>,
    /// The mode; with `None`, the room's, or else the server's.
    pub mode: Option<String>,
    /// The arena, likewise.
    pub arena: Option<String>,
    /// Who plays.
    pub player: Player,
    /// Whether only to watch.
    pub spectate: bool,
    /// An earlier session's [`resume_secret`](crate::Session::resume_secret), to take over its character.
    pub resume: Option<Secret>,
    /// Where to keep that secret, so that a game that is killed and started again gets its character back. While one
    /// session uses the file, others do without it.
    pub resume_file: Option<PathBuf>,
    /// Delay and loss to add to the real network's, in each direction.
    pub link: Conditions,
}

/// A match on this machine. The default is one player alone in the embedded pack's default mode.
#[derive(Clone)]
pub struct Offline {
    /// The pack; with `None`, the embedded one.
    pub pack: Option<Pack>,
    /// The mode; with `None`, the pack's default.
    pub mode: Option<String>,
    /// The arena; with `None`, the first that suits the mode.
    pub arena: Option<String>,
    /// The local players, numbered from 0. The view is the first one's. With none, the session watches.
    pub players: Vec<Player>,
    /// The characters that the host plays. One without a bot level is a dummy, which stands until a
    /// [`Director`](crate::Director) gives it input.
    pub bots: Vec<Player>,
    /// The simulated network between the players and the host, in each direction.
    pub link: Conditions,
    /// Drives the match, its bots and its link. The same seed, calls and inputs give the same match.
    pub seed: u64,
    /// A folder in which to save a replay of it. The file is closed when the session is dropped.
    pub record: Option<std::path::PathBuf>,
}

impl Default for Offline {
    fn default() -> Self {
        let (players, link) = (vec![Player::default()], Conditions::default());
        Self { pack: None, mode: None, arena: None, players, bots: Vec::new(), link, seed: 0, record: None }
    }
}
