//! Starting and ending a session.

use crate::boundary::{Failure, Result, answer, free, hand_over, needed, text};
use crate::{HitstopJoinOptions, HitstopOfflineOptions, HitstopResult, HitstopSession};
use hitstop_client::{Error, Invite, Join, Joining, Session};
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::{Mutex, PoisonError};

/// A join that runs on a thread of its own.
pub struct HitstopJoining(Mutex<Option<Joining>>);

/// Starts a match on this machine. It runs the same host and prediction as an online one, and opens no socket.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_session_offline(
    options: Option<&HitstopOfflineOptions>,
    session: Option<&mut MaybeUninit<*mut HitstopSession>>,
) -> HitstopResult {
    answer(session, "session", || {
        // SAFETY: the caller vouches for the pointers in the options.
        let options = unsafe { needed(options, "options")?.read() }?;
        Ok(hand_over(Session::offline(options)?.into()))
    })
}

/// Asks a server for a place, and downloads its pack if need be. This blocks until the server answers; in a frame loop
/// use `hitstop_joining_start`. On loopback, "127.0.0.1:7777" is an invite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_session_join(
    invite: *const c_char,
    options: Option<&HitstopJoinOptions>,
    session: Option<&mut MaybeUninit<*mut HitstopSession>>,
) -> HitstopResult {
    answer(session, "session", || {
        // SAFETY: the caller vouches for the invite, and for the pointers in the options.
        let (invite, join) = unsafe { read_join(invite, options) }?;
        Ok(hand_over(Session::join(&invite, join)?.into()))
    })
}

/// Leaves the match, and frees the session with its view and rules.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_session_free(session: Option<Box<HitstopSession>>) {
    free(session);
}

/// Starts to join a server, and returns at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hitstop_joining_start(
    invite: *const c_char,
    options: Option<&HitstopJoinOptions>,
    joining: Option<&mut MaybeUninit<*mut HitstopJoining>>,
) -> HitstopResult {
    answer(joining, "joining", || {
        // SAFETY: the caller vouches for the invite, and for the pointers in the options.
        let (invite, join) = unsafe { read_join(invite, options) }?;
        Ok(hand_over(HitstopJoining(Some(Joining::start(invite, join)).into())))
    })
}

/// Gives the session, or the join's error, once. Until then it succeeds and gives null. It never blocks.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_joining_poll(
    joining: Option<&HitstopJoining>,
    session: Option<&mut MaybeUninit<*mut HitstopSession>>,
) -> HitstopResult {
    answer(session, "session", || {
        let mut joining = needed(joining, "joining")?.0.lock().unwrap_or_else(PoisonError::into_inner);
        let running = joining.as_mut().ok_or_else(|| Failure::argument("this join has already given its outcome"))?;
        let Some(outcome) = running.poll() else { return Ok(std::ptr::null_mut()) };
        *joining = None;
        Ok(hand_over(outcome?.into()))
    })
}

/// Frees a join, and gives it up if it has not finished. A session that it gave goes on.
#[unsafe(no_mangle)]
pub extern "C" fn hitstop_joining_free(joining: Option<Box<HitstopJoining>>) {
    free(joining);
}

unsafe fn read_join(invite: *const c_char, options: Option<&HitstopJoinOptions>) -> Result<(Invite, Join)> {
    // SAFETY: the caller vouches for the invite, and for the pointers in the options.
    let (invite, join) = unsafe { (text(invite, "invite")?, needed(options, "options")?.read()?) };
    Ok((needed(invite, "invite")?.parse().map_err(Error::Invite)?, join))
}
