//! The library through its C functions. Programs in C and C# test the built library in `.ci/run`.

#![allow(unsafe_code, reason = "these tests call as C does")]

mod custom;
mod frames;
mod online;
mod refusals;

use hitstop_ffi::*;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// A call's answer, or its result and message.
fn ask<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> HitstopResult) -> Result<T, (HitstopResult, String)> {
    let mut answer = MaybeUninit::uninit();
    match call(Some(&mut answer)) {
        HitstopResult::Ok => Ok(unsafe { answer.assume_init() }),
        result => Err((result, text(hitstop_last_error()).into())),
    }
}

fn make<T>(call: impl FnOnce(Option<&mut MaybeUninit<*mut T>>) -> HitstopResult) -> Box<T> {
    unsafe { Box::from_raw(ask(call).unwrap()) }
}

fn text<'a>(pointer: *const c_char) -> &'a str {
    unsafe { CStr::from_ptr(pointer) }.to_str().unwrap()
}

fn list<'a, T>(pointer: *const T, count: u32) -> &'a [T] {
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(pointer, count as usize) } }
}

fn offline(options: HitstopOfflineOptions) -> Box<HitstopSession> {
    make(|out| unsafe { hitstop_session_offline(Some(&options), out) })
}

/// A match of one player and these many bots.
fn brawl(mode: &CStr, bots: u32) -> Box<HitstopSession> {
    let bot = vec![HitstopPlayer { bot_level: 7, ..Default::default() }; bots as usize];
    offline(HitstopOfflineOptions { mode: mode.as_ptr(), bots: bot.as_ptr(), bot_count: bots, ..Default::default() })
}

/// The view lasts until the next of these.
fn advance(session: &HitstopSession, seconds: f64) -> &HitstopView {
    unsafe { &*ask(|out| hitstop_session_advance(Some(session), seconds, out)).unwrap() }
}

fn rules(session: &HitstopSession) -> &HitstopRules {
    unsafe { &*ask(|out| hitstop_session_rules(Some(session), out)).unwrap() }
}

#[track_caller]
fn ok(result: HitstopResult) {
    assert_eq!(result, HitstopResult::Ok, "{}", text(hitstop_last_error()));
}
