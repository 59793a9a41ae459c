//! Messages of the event API, played in a room.

#![no_main]

use hitstop_fuzz::{messages, play_guest};
use hitstop_server::gateway::Incoming;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let read = |frame| if let Ok(Incoming::Play(request)) = Incoming::read(frame) { Some(request) } else { None };
    play_guest(mode, None, messages(bytes).map(read));
});
