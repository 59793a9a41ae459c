//! What a session or a server starts from.

use crate::HitstopPack;
use crate::boundary::{Failure, Result, list, text, within};
use hitstop_client::{Join, Offline, Pack, Player};
use hitstop_server::Config;
use std::ffi::c_char;

/// Far more than a mode holds: this stops a count that is garbage, and the mode's own limit comes after.
const MAX_PLAYERS: u32 = u16::MAX as u32;

/// Who plays. All zeros is the default.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HitstopPlayer {
    /// The character's name in the pack; with null, the first that can be played.
    pub character: *const c_char,
    /// What others see as its name, up to 32 characters; or null.
    pub name: *const c_char,
    /// The team, from 1; with 0, the smallest.
    pub team: u32,
    /// Has a bot of this level, from 1 to 9, give its input; or 0.
    pub bot_level: u32,
}

/// How to join a server. All zeros is a quick match.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HitstopJoinOptions {
    /// The pack that this game holds; with null, the embedded one. If the server plays another, that is downloaded.
    pub pack: *const HitstopPack,
    /// The room, which is made if it does not exist. With null, the invite's, or else any that has a place.
    pub room: *const c_char,
    /// The mode; with null, the room's, or else the server's.
    pub mode: *const c_char,
    /// The arena, likewise.
    pub arena: *const c_char,
    /// Where to keep a secret with which a game that is killed and started again gets its character back; or null.
    pub resume_file: *const c_char,
    /// Who plays.
    pub player: HitstopPlayer,
    /// 1 only to watch; otherwise 0.
    pub spectate: u32,
}

/// A match on this machine. All zeros is one player alone in the embedded pack's default mode.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HitstopOfflineOptions {
    /// The pack; with null, the embedded one.
    pub pack: *const HitstopPack,
    /// The mode; with null, the pack's default.
    pub mode: *const c_char,
    /// The arena; with null, the first that suits the mode.
    pub arena: *const c_char,
    /// A folder in which to save a replay, or null.
    pub record: *const c_char,
    /// The local players, numbered from 0. The view is the first one's. With none there is one, as by default.
    pub players: *const HitstopPlayer,
    /// How many.
    pub player_count: u32,
    /// The characters that the host plays. One without a bot level is a dummy, which stands.
    pub bots: *const HitstopPlayer,
    /// How many.
    pub bot_count: u32,
    /// 1 only to watch the bots, with no local player; otherwise 0.
    pub spectate: u32,
    /// Drives the match, its bots and its link. The same seed, calls and inputs give the same match.
    pub seed: u64,
}

/// How to run a server. All zeros serves the embedded pack to this machine alone, on port 7777.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct HitstopServerOptions {
    /// The pack; with null, the embedded one.
    pub pack: *const HitstopPack,
    /// An IP address and a port, for both TCP and UDP; with null, "127.0.0.1:7777". Port 0 takes any that is free. With
    /// "0.0.0.0:7777" other machines can join, and the invite holds a secret and a certificate's fingerprint.
    pub listen: *const c_char,
    /// The host at which players reach it, where a router changes that; or null.
    pub public_host: *const c_char,
    /// The mode of a room whose first player names none; with null, the pack's default.
    pub mode: *const c_char,
    /// The arena of such a room; with null, the mode's first.
    pub arena: *const c_char,
    /// A folder in which each room leaves a replay, or null.
    pub record: *const c_char,
    /// The port at the public host; with 0, the one that it listens on.
    pub public_port: u32,
    /// How many bots each room has. They give way to players.
    pub bots: u32,
    /// How well they play, from 1 to 9; with 0, 5.
    pub bot_level: u32,
}

// For each `read`, the pointers in `self` must be null or as their fields say.

impl HitstopPlayer {
    unsafe fn read(&self) -> Result<Player> {
        // SAFETY: the caller vouches for both strings.
        let (character, name) = unsafe { (text(self.character, "character")?, text(self.name, "name")?) };
        let team = Some(within(self.team, 0..=u8::MAX.into(), "team")? as u8).filter(|&team| team > 0);
        Ok(Player { character, name, team, bot_level: bot_level(self.bot_level)? })
    }
}

impl HitstopJoinOptions {
    pub(crate) unsafe fn read(&self) -> Result<Join> {
        // SAFETY: the caller vouches for the pack and the strings.
        unsafe {
            Ok(Join {
                pack: pack(self.pack),
                room: text(self.room, "room")?,
                mode: text(self.mode, "mode")?,
                arena: text(self.arena, "arena")?,
                resume_file: text(self.resume_file, "resume_file")?.map(Into::into),
                player: self.player.read()?,
                spectate: within(self.spectate, 0..=1, "spectate")? == 1,
                ..Join::default()
            })
        }
    }
}

impl HitstopOfflineOptions {
    pub(crate) unsafe fn read(&self) -> Result<Offline> {
        let usual = Offline::default();
        // SAFETY: the caller vouches for the pack, the strings and the lists, and for the strings in those.
        unsafe {
            let read = |players, count, name| -> Result<Vec<_>> {
                list(players, count, MAX_PLAYERS, name)?.iter().map(|it: &HitstopPlayer| it.read()).collect()
            };
            let players = match (within(self.spectate, 0..=1, "spectate")?, self.player_count) {
                (0, 0) => usual.players,
                (1, 1..) => return Err(Failure::argument("a session that only watches has no `players`")),
                _ => read(self.players, self.player_count, "players")?,
            };
            Ok(Offline {
                pack: pack(self.pack),
                mode: text(self.mode, "mode")?,
                arena: text(self.arena, "arena")?,
                record: text(self.record, "record")?.map(Into::into),
                players,
                bots: read(self.bots, self.bot_count, "bots")?,
                seed: self.seed,
                ..usual
            })
        }
    }
}

impl HitstopServerOptions {
    pub(crate) unsafe fn read(&self) -> Result<Config> {
        let usual = Config::default();
        let no_address = |_| Failure::argument("`listen` must be an IP address and a port, such as 0.0.0.0:7777");
        let public_port = within(self.public_port, 0..=u16::MAX.into(), "public_port")? as u16;
        if public_port != 0 && self.public_host.is_null() {
            return Err(Failure::argument("`public_port` needs a `public_host`"));
        }
        // SAFETY: the caller vouches for the pack and the strings.
        unsafe {
            Ok(Config {
                pack: pack(self.pack),
                listen: text(self.listen, "listen")?.map_or(Ok(usual.listen), |it| it.parse()).map_err(no_address)?,
                public_addr: text(self.public_host, "public_host")?.map(|host| (host, public_port)),
                mode: text(self.mode, "mode")?,
                arena: text(self.arena, "arena")?,
                record: text(self.record, "record")?.map(Into::into),
                bots: within(self.bots, 0..=u16::MAX.into(), "bots")? as u16,
                bot_level: bot_level(self.bot_level)?.unwrap_or(usual.bot_level),
                // The game needs the other cores.
                workers: Some(1),
                ..usual
            })
        }
    }
}

unsafe fn pack(pack: *const HitstopPack) -> Option<Pack> {
    // SAFETY: the caller gives null or a pack that has not been freed.
    unsafe { pack.as_ref() }.map(|pack| pack.get().clone())
}

pub(crate) fn bot_level(level: u32) -> Result<Option<u8>> {
    Ok(Some(within(level, 0..=9, "bot_level")? as u8).filter(|&level| level > 0))
}
