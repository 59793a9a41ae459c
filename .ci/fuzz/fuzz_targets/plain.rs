//! Plain UDP datagrams, played in a room.

#![no_main]

use hitstop_server::gateway::{Packet, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let requests = bytes.chunks(22).take(64).map(|datagram| Packet::read(datagram).ok().map(Request::Plain));
    hitstop_fuzz::play_guest(mode, Some(1), requests);
});
