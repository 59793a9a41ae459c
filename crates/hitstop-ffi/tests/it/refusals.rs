//! Bad arguments.

use crate::*;
use HitstopResult::{BadArgument, BadInvite, BadPack, NullPointer};
use std::ptr::null;

/// Checks a call's result, and that its message holds these words.
#[track_caller]
fn refused(result: HitstopResult, wanted: HitstopResult, words: &str) {
    let why = text(hitstop_last_error());
    assert!(result == wanted && why.contains(words), "{result:?}: {why}");
}

macro_rules! out {
    () => {
        Some(&mut MaybeUninit::uninit())
    };
}

#[test]
fn a_null_pointer_is_refused_and_named() {
    let session = offline(Default::default());
    let (session, invite) = (Some(&*session), c"".as_ptr());
    let null_is = |name: &str, result| refused(result, NullPointer, &format!("`{name}` is null"));
    unsafe {
        null_is("folder", hitstop_pack_open(null(), out!()));
        null_is("files", hitstop_pack_from_files(null(), 1, out!()));
        null_is(
            "path",
            hitstop_pack_from_files(&HitstopFile { path: null(), bytes: null(), byte_count: 0 }, 1, out!()),
        );
        null_is(
            "bytes",
            hitstop_pack_from_files(&HitstopFile { path: invite, bytes: null(), byte_count: 1 }, 1, out!()),
        );
        null_is("options", hitstop_server_start(None, out!()));
        null_is("server", hitstop_server_start(Some(&Default::default()), None));
        null_is("options", hitstop_session_offline(None, out!()));
        null_is("session", hitstop_session_offline(Some(&Default::default()), None));
        let no_bots = HitstopOfflineOptions { bot_count: 1, ..Default::default() };
        null_is("bots", hitstop_session_offline(Some(&no_bots), out!()));
        null_is("invite", hitstop_session_join(null(), Some(&Default::default()), out!()));
        null_is("options", hitstop_joining_start(invite, None, out!()));
        null_is("path", hitstop_session_file(session, null(), out!(), out!()));
        null_is("byte_count", hitstop_session_file(session, invite, out!(), None));
        null_is("session", hitstop_session_file(None, invite, out!(), out!()));
    }
    null_is("server", hitstop_server_invite(None, out!()));
    null_is("server", hitstop_server_local_invite(None, out!()));
    null_is("joining", hitstop_joining_poll(None, out!()));
    null_is("input", hitstop_session_set_input(session, 0, None));
    null_is("view", hitstop_session_update(session, None));
    null_is("session", hitstop_session_set_input(None, 0, Some(&Default::default())));
    null_is("session", hitstop_session_advance(None, 0.0, out!()));
    null_is("session", hitstop_session_rules(None, out!()));
    null_is("session", hitstop_session_name(None, 1, out!()));
    null_is("session", hitstop_session_stats(None, out!()));
    hitstop_pack_free(None);
    hitstop_server_free(None);
    hitstop_joining_free(None);
    hitstop_session_free(None);

    let mut view = MaybeUninit::new(std::ptr::dangling());
    null_is("session", hitstop_session_update(None, Some(&mut view)));
    assert!(unsafe { view.assume_init() }.is_null());
}

#[test]
fn bad_numbers_are_refused_and_the_session_goes_on() {
    let kept = offline(Default::default());
    let (session, none) = (Some(&*kept), HitstopInput::default());
    let bad = |name: &str, result| refused(result, BadArgument, name);
    let give = |input| hitstop_session_set_input(session, 0, Some(&input));
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        bad("move_x", give(HitstopInput { move_x: number, ..none }));
        bad("move_z", give(HitstopInput { move_z: number, ..none }));
        bad("yaw_rad", give(HitstopInput { yaw_rad: number, ..none }));
        bad("pitch_rad", give(HitstopInput { pitch_rad: number, ..none }));
        bad("yaw_rad", hitstop_session_pick_target(session, 1, number, 0, out!()));
    }
    for number in [f32::NAN, f32::INFINITY, -0.1, 61.0] {
        bad("seconds", hitstop_session_advance(session, number.into(), out!()));
        bad("speed", hitstop_session_set_speed(session, number));
        bad("round_trip_s", hitstop_session_set_link(session, number, 0.0, 0.0));
        bad("jitter_s", hitstop_session_set_link(session, 0.0, number, 0.0));
        bad("loss", hitstop_session_set_link(session, 0.0, 0.0, number));
    }
    bad("held", give(HitstopInput { held: 1 << 12, ..none }));
    bad("pressed", give(HitstopInput { pressed: 1 << 16, ..none }));
    bad("no local player 1", hitstop_session_set_input(session, 1, Some(&none)));
    bad("no local player", hitstop_session_character(session, u32::MAX, out!()));
    bad("details", hitstop_session_set_details(session, 4));
    bad("ticks", hitstop_session_set_input_delay(session, 16));
    bad("bot_level", hitstop_session_set_bot(session, 10));
    bad("no file", unsafe { hitstop_session_file(session, c"../pack.toml".as_ptr(), out!(), out!()) });

    ok(give(HitstopInput { move_x: f32::MAX, yaw_rad: f32::MIN, target: u32::MAX, ..none }));
    assert_eq!(advance(&kept, 1.0).status, HitstopStatus::Playing);
}

#[test]
fn bad_options_are_refused() {
    let start = |options| unsafe { hitstop_session_offline(Some(&options), out!()) };
    let (usual, anybody) = (HitstopOfflineOptions::default(), HitstopPlayer::default());
    let with = |player| start(HitstopOfflineOptions { players: &raw const player, player_count: 1, ..usual });
    refused(start(HitstopOfflineOptions { mode: c"\xff".as_ptr(), ..usual }), BadArgument, "`mode` is not UTF-8");
    refused(start(HitstopOfflineOptions { mode: c"chess".as_ptr(), ..usual }), BadPack, "chess");
    refused(start(HitstopOfflineOptions { spectate: 2, ..usual }), BadArgument, "spectate");
    refused(start(HitstopOfflineOptions { spectate: 1, player_count: 1, ..usual }), BadArgument, "only watches");
    refused(start(HitstopOfflineOptions { bot_count: u32::MAX, ..usual }), BadArgument, "at most");
    refused(with(HitstopPlayer { name: c"a\xc3".as_ptr(), ..anybody }), BadArgument, "`name` is not UTF-8");
    refused(with(HitstopPlayer { character: c"nobody".as_ptr(), ..anybody }), BadArgument, "character");
    refused(with(HitstopPlayer { team: 256, ..anybody }), BadArgument, "team");
    refused(with(HitstopPlayer { bot_level: 257, ..anybody }), BadArgument, "bot_level");

    let host = |options| unsafe { hitstop_server_start(Some(&options), out!()) };
    let usual = HitstopServerOptions { listen: c"127.0.0.1:0".as_ptr(), ..Default::default() };
    refused(host(HitstopServerOptions { listen: c"7777".as_ptr(), ..usual }), BadArgument, "listen");
    refused(host(HitstopServerOptions { bots: 65_536, ..usual }), BadArgument, "bots");
    refused(host(HitstopServerOptions { public_port: 1, ..usual }), BadArgument, "public_host");
    refused(host(HitstopServerOptions { mode: c"chess".as_ptr(), ..usual }), BadArgument, "chess");
    unsafe {
        refused(hitstop_joining_start(c"".as_ptr(), Some(&Default::default()), out!()), BadInvite, "invite");
        refused(hitstop_pack_open(c"no such folder".as_ptr(), out!()), BadPack, "no such folder");
    }
}

#[test]
fn each_thread_has_its_own_last_error() {
    hitstop_session_set_bot(None, 0);
    assert!(std::thread::spawn(|| text(hitstop_last_error()).is_empty()).join().unwrap());
    assert_eq!(text(hitstop_last_error()), "`session` is null");
}
