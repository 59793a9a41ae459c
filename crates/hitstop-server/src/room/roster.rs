//! Who is in a room, and how a program that embeds the server can watch it.

use hitstop_net::{Host, Played};
use hitstop_sim::rules::KindId;
use hitstop_sim::{CharacterId, Rules};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What never changes about a room.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoomInfo {
    /// 1 to 32 lower-case letters, digits, `-` and `_`. A client can choose it, and it can be used again.
    pub name: String,
    /// What it plays.
    pub rules: Arc<Rules>,
}

/// Who plays a character.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The character that was chosen.
    pub kind: KindId,
    /// The team that was asked for.
    pub team: Option<u8>,
    /// The name that was given. It holds no control character.
    pub name: Option<String>,
    /// The `sub` of the player's join token.
    pub subject: Option<String>,
    /// Whether it is one of the server's own bots.
    pub bot: bool,
}

/// A room's players, by their characters.
pub type Roster = BTreeMap<CharacterId, Member>;

/// Sees each tick of one room, and is dropped when the room closes.
///
/// It runs in the room's turn, so it must not block. If it panics, that room alone is closed.
pub trait Observer: Send {
    /// The host has played a tick.
    fn tick(&mut self, played: Played, roster: &Roster);
}

/// Makes the [`Observer`] of a room that is opening, if it wants one. The host has played no tick yet.
pub type ObserverFactory = Arc<dyn Fn(&RoomInfo, &Host) -> Option<Box<dyn Observer>> + Send + Sync>;
