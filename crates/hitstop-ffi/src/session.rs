//! A session's frame, and its settings.

use crate::boundary::{Failure, Result, answer, guard, needed, within};
use crate::options::bot_level;
use crate::{HITSTOP_DETAIL_BONES, HITSTOP_DETAIL_HURTBOXES, HitstopDetails, HitstopInput, HitstopResult, HitstopView};
use crate::{Picture, Tables};
use hitstop_client::{Conditions, Session};
use std::mem::MaybeUninit;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

/// One machine's part in a match, online or offline. A connection that drops is made again by itself.
pub struct HitstopSession(Mutex<Inner>);

pub(crate) struct Inner {
    pub session: Session,
    pub tables: Option<Tables>,
    /// The last name that was asked for, with its NUL.
    pub name: Vec<u8>,
    picture: Picture,
    details: HitstopDetails,
}

// SAFETY: its raw pointers point only at heap memory that it owns, and the bound keeps the session itself sendable.
unsafe impl Send for Inner where Session: Send {}

impl From<Session> for HitstopSession {
    fn from(session: Session) -> Self {
        let (picture, details) = (Picture::default(), HITSTOP_DETAIL_BONES);
        Self(Inner { session, tables: None, name: Vec::new(), picture, details }.into())
    }
}

pub(crate) fn enter(session: Option<&HitstopSession>) -> Result<MutexGuard<'_, Inner>> {
    let broken = |_| Failure(HitstopResult::Panic, "this session panicked earlier, and can only be freed".into());
    needed(session, "session")?.0.lock().map_err(broken)
}

pub(crate) fn local_player(session: &Session, player: u32) -> Result<usize> {
    let (player, count) = (player as usize, session.player_count());
    let missing = || Failure::argument(format!("there is no local player {player}: this session has {count}"));
    (player < count).then_some(player).ok_or_else(missing)
}

fn frame(
    session: Option<&HitstopSession>,
    view: Option<&mut MaybeUninit<*const HitstopView>>,
    play: impl FnOnce(&mut Session) -> Result,
) -> HitstopResult {
    answer(view, "view", || {
        let Inner { session, picture, details, .. } = &mut *enter(session)?;
        play(session)?;
        Ok(picture.take(session, *details))
    })
}

fn change(session: Option<&HitstopSession>, change: impl FnOnce(&mut Inner) -> Result) -> HitstopResult {
    guard(|| change(&mut *enter(session)?))
}

/// Gives a local player's input, at any frame rate; the first player is 0. Each press is played once, and the rest
/// holds until the next call.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_set_input(
    session: Option<&HitstopSession>,
    player: u32,
    input: Option<&HitstopInput>,
) -> HitstopResult {
    change(session, |Inner { session, .. }| {
        session.set_player_input(local_player(session, player)?, needed(input, "input")?.read()?);
        Ok(())
    })
}

/// Brings the match up to the present, and gives the view. Call it on each frame. It never blocks. A session that has
/// ended is no failure: see the view's status.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_update(
    session: Option<&HitstopSession>,
    view: Option<&mut MaybeUninit<*const HitstopView>>,
) -> HitstopResult {
    frame(session, view, |session| {
        session.update();
        Ok(())
    })
}

/// An update that offline plays exactly this much time, up to 60 s, paused or not. Online, time belongs to the server,
/// and this is a plain update.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_advance(
    session: Option<&HitstopSession>,
    seconds: f64,
    view: Option<&mut MaybeUninit<*const HitstopView>>,
) -> HitstopResult {
    frame(session, view, |session| {
        session.advance(Duration::from_secs_f64(within(seconds, 0.0..=60.0, "seconds")?), &mut ());
        Ok(())
    })
}

/// Chooses what later views hold. At first that is bones, and no hurtboxes.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_set_details(
    session: Option<&HitstopSession>,
    details: HitstopDetails,
) -> HitstopResult {
    change(session, |inner| {
        inner.details = within(details, 0..=HITSTOP_DETAIL_BONES | HITSTOP_DETAIL_HURTBOXES, "details")?;
        Ok(())
    })
}

/// Sets how fast an offline match runs, up to 16: 0 is paused, and 0.25 slow motion.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_set_speed(session: Option<&HitstopSession>, speed: f32) -> HitstopResult {
    change(session, |inner| within(speed, 0.0..=16.0, "speed").map(|speed| inner.session.set_speed(speed)))
}

/// Simulates a network: a round trip and jitter of up to 10 s each, and a share of packets lost, from 0 to 1. Online they
/// add to the real network's.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_set_link(
    session: Option<&HitstopSession>,
    round_trip_s: f32,
    jitter_s: f32,
    loss: f32,
) -> HitstopResult {
    change(session, |inner| {
        let time = |seconds, name| within(seconds, 0.0..=10.0, name).map(Duration::from_secs_f32);
        let link = Conditions::round_trip(time(round_trip_s, "round_trip_s")?).with_jitter(time(jitter_s, "jitter_s")?);
        inner.session.set_link(link.with_loss(within(loss, 0.0..=1.0, "loss")?));
        Ok(())
    })
}

/// Fixes the input delay, at up to 15 ticks. With -1, as at first, it adapts to latency.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_set_input_delay(session: Option<&HitstopSession>, ticks: i32) -> HitstopResult {
    change(session, |inner| within(ticks, -1..=15, "ticks").map(|it| inner.session.set_input_delay(it.try_into().ok())))
}

/// Hands the first player to a bot of this level, from 1 to 9, or with 0 takes it back.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_set_bot(session: Option<&HitstopSession>, level: u32) -> HitstopResult {
    change(session, |inner| bot_level(level).map(|level| inner.session.set_bot(level)))
}
