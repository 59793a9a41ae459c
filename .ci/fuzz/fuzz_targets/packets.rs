//! The native protocol's packets, both ways. Each message of the input is mixed into one real packet, so that the damage
//! gets past the headers.

#![no_main]

use hitstop_fuzz::{messages, room, rules};
use hitstop_sim::{Buttons, Input, Stick};

fn damaged(packet: &[u8], damage: Option<&[u8]>) -> Vec<u8> {
    let mut packet = packet.to_vec();
    if let Some([at, mask @ ..]) = damage {
        let at = usize::from(*at).min(packet.len());
        packet.resize(if mask.is_empty() { at } else { packet.len().max(at + mask.len()) }, 0);
        packet[at..].iter_mut().zip(mask).for_each(|(byte, mask)| *byte ^= mask);
    }
    packet
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let _ = (hitstop_join::Envelope::read(bytes), hitstop_join::bundle::decode(bytes));
    let (rules, mut damage) = (rules(mode), messages(bytes));
    let ((mut host, me), mut client) = (room(&rules), hitstop_net::Client::new(rules));
    let peer = host.connect(Some(me)).unwrap();
    for _ in 0..32 {
        let now = host.next_tick_at();
        client.set_input(Input { stick: Stick { x: 60, z: 0 }, pressed: Buttons::SLOT_2, ..Input::default() });
        client.update(now);
        if let Some(packet) = client.poll_packet() {
            host.handle_packet(now, peer, &damaged(packet, damage.next()));
        }
        host.poll_tick(now);
        while let Some((_, packet)) = host.poll_packet() {
            client.handle_packet(now, &damaged(packet, damage.next()));
        }
        client.view();
    }
});
