//! Questions that a game asks of a session.

use crate::boundary::{Failure, answer, finite, guard, lend, needed, text, who};
use crate::session::{Inner, enter, local_player};
use crate::{HitstopResult, HitstopRules, HitstopSession, HitstopSolid, HitstopVec3, Tables};
use hitstop_sim::{Aim, AimPreview, CharacterId};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// How a connection is doing. Its counts start again when it is made again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopStats {
    /// How many times a guess was wrong, and ticks were played again.
    pub rollbacks: u64,
    /// Desyncs that were found and healed.
    pub desyncs: u64,
    /// The recent round trip to the host.
    pub ping_s: f32,
    /// The share of the host's recent packets that were lost.
    pub loss: f32,
    /// How many ticks pass between an input and its effect on screen.
    pub input_delay_ticks: u32,
    /// How many ticks are predicted now, and so how deep a rollback would go.
    pub rollback_ticks: u32,
    /// Bytes received in the last whole second.
    pub down_bytes_per_s: u32,
    /// Bytes sent, likewise.
    pub up_bytes_per_s: u32,
}

/// Where a move that is being aimed would go if it were let go now. With neither flag set, none is being aimed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct HitstopAimPreview {
    /// The volume that it would fill.
    pub volume: HitstopSolid,
    /// Where its projectile's arc starts.
    pub start: HitstopVec3,
    /// How fast, in m/s.
    pub velocity: HitstopVec3,
    /// What pulls it down, in m/s per second.
    pub gravity: f32,
    /// How long it flies.
    pub seconds: f32,
    /// Whether it is a volume.
    pub is_volume: bool,
    /// Whether it is an arc.
    pub is_arc: bool,
}

/// Gives the names, the models and the arena. The first call compiles the pack's looks, so make it while loading.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_rules(
    session: Option<&HitstopSession>,
    rules: Option<&mut MaybeUninit<*const HitstopRules>>,
) -> HitstopResult {
    answer(rules, "rules", || {
        let Inner { session, tables, .. } = &mut *enter(session)?;
        let tables = match tables {
            Some(tables) => tables,
            None => {
                tables.insert(Tables::new(session.rules(), &session.pack().looks(session.rules())?, session.room()))
            }
        };
        Ok(&raw const tables.rules)
    })
}

/// Gives a file of the pack in play, which can be one from the server: a model, for instance. It lasts as long as the
/// session.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_session_file(
    session: Option<&HitstopSession>,
    path: *const c_char,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    byte_count: Option<&mut MaybeUninit<u32>>,
) -> HitstopResult {
    let (bytes, count) = (bytes.map(|it| it.write(std::ptr::null())), byte_count.map(|it| it.write(0)));
    guard(|| {
        let (bytes, count, inner) = (needed(bytes, "bytes")?, needed(count, "byte_count")?, enter(session)?);
        // SAFETY: the caller gives null or a C string.
        let path = needed(unsafe { text(path, "path") }?, "path")?;
        let missing = || Failure::argument(format!("the pack has no file {path:?}"));
        (*bytes, *count) = lend(inner.session.pack().file(&path).ok_or_else(missing)?);
        Ok(())
    })
}

/// Gives the name that a character's player gave, which is empty if there is none. Online it comes a round trip after
/// the character is first seen. It lasts until this is next called on the session.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_name(
    session: Option<&HitstopSession>,
    character: u32,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> HitstopResult {
    answer(name, "name", || {
        let Inner { session, name, .. } = &mut *enter(session)?;
        name.clear();
        name.extend(CharacterId::new(character).and_then(|id| session.name(id)).unwrap_or_default().bytes().chain([0]));
        Ok(name.as_ptr().cast())
    })
}

/// Gives the id of a local player's character, which is 0 while connecting.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_character(
    session: Option<&HitstopSession>,
    player: u32,
    character: Option<&mut MaybeUninit<u32>>,
) -> HitstopResult {
    answer(character, "character", || {
        let session = &enter(session)?.session;
        Ok(who(session.player_character(local_player(session, player)?)))
    })
}

/// Gives the opponent that a character should lock while it looks along this yaw, given the one that is locked now. Either
/// can be 0, for nobody.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_pick_target(
    session: Option<&HitstopSession>,
    character: u32,
    yaw_rad: f32,
    current: u32,
    target: Option<&mut MaybeUninit<u32>>,
) -> HitstopResult {
    answer(target, "target", || {
        let (session, aim) = (&enter(session)?.session, Aim::new(finite(yaw_rad, "yaw_rad")?, 0.0));
        let pick = |me| session.view().pick_target(session.rules(), me, aim, CharacterId::new(current));
        Ok(who(CharacterId::new(character).and_then(pick)))
    })
}

/// Gives where the move that a character is charging would go.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_aim_preview(
    session: Option<&HitstopSession>,
    character: u32,
    preview: Option<&mut MaybeUninit<HitstopAimPreview>>,
) -> HitstopResult {
    answer(preview, "preview", || {
        let (session, none) = (&enter(session)?.session, HitstopAimPreview::default());
        let character = CharacterId::new(character).and_then(|id| session.view().character(id));
        Ok(match character.and_then(|character| character.aim_preview(session.rules())) {
            None => none,
            Some(AimPreview::Volume(solid)) => HitstopAimPreview { volume: solid.into(), is_volume: true, ..none },
            Some(AimPreview::Arc { from, velocity, gravity, seconds }) => HitstopAimPreview {
                start: from.into(),
                velocity: velocity.into(),
                gravity,
                seconds,
                is_arc: true,
                ..none
            },
        })
    })
}

/// Gives how the connection is doing.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_stats(
    session: Option<&HitstopSession>,
    stats: Option<&mut MaybeUninit<HitstopStats>>,
) -> HitstopResult {
    answer(stats, "stats", || {
        let stats = enter(session)?.session.stats();
        Ok(HitstopStats {
            rollbacks: stats.rollbacks,
            desyncs: stats.desyncs,
            ping_s: stats.ping.as_secs_f32(),
            loss: stats.loss,
            input_delay_ticks: stats.input_delay_ticks.into(),
            rollback_ticks: stats.rollback_ticks,
            down_bytes_per_s: stats.down_bytes_per_s,
            up_bytes_per_s: stats.up_bytes_per_s,
        })
    })
}
