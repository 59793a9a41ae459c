//! Bad input at the gateways is refused with a reason, while a match in the same process goes on.

use crate::guests::*;
use crate::hardening::beside_a_match;
use crate::support::*;
use hitstop_server::api::*;
use hitstop_server::{Server, Tls};
use std::sync::Arc;
use std::time::Duration;
use tungstenite::Message;

fn in_the_match(server: &Server) -> Socket {
    let mut socket = Socket::open(server);
    assert!(socket.ask_to_join(CJoinReq { room: "match".into(), ..CJoinReq::default() }).success);
    socket
}

#[test]
fn a_malformed_or_misplaced_message_is_refused_with_its_reason() {
    beside_a_match(
        |_| {},
        |server| {
            let mut early = Socket::open(server);
            early.walk(1.0, 0.0);
            early.wait_for(|it: &SRefused| it.message.contains("join first"));
            let walk = |x| frame(CActionReq { direction: vec3(x, 0.0), ..CActionReq::default() });
            let messages: [(Message, _); _] = [
                (vec![0x34, 0x12].into(), "unknown message id 0x1234"),
                (SJoinAck::ID.to_le_bytes().to_vec().into(), "unknown message id 0x0102"),
                (vec![1].into(), "2-byte id"),
                (walk(1.0)[..6].into(), "0x0201 is cut short"),
                (walk(f32::NAN).into(), "direction is not finite"),
                (frame(CAttackReq { facing: vec3(f32::INFINITY, 0.0), ..Default::default() }).into(), "facing is not"),
                (frame(CActionReq { action: 9, ..CActionReq::default() }).into(), "unknown action 9"),
                (frame(CJoinReq::default()).into(), "joined already"),
                ("hello".into(), "binary"),
            ];
            let mut socket = in_the_match(server);
            for (message, reason) in messages {
                socket.socket.send(message).unwrap();
                socket.wait_for(|it: &SRefused| it.message.contains(reason));
            }
            socket.walk(f32::MAX, 0.0);
            let id = socket.id;
            socket.wait_for(|it: &SActionNotify| it.id == id && it.direction == vec3(1.0, 0.0));
        },
    );
}

#[test]
fn an_oversized_message_a_flood_and_a_client_that_stops_reading_end_the_connection() {
    beside_a_match(
        |config| (config.limits.silence, config.limits.request) = (Duration::from_secs(2), Duration::from_secs(2)),
        |server| {
            let (_deaf, mut idle) = (in_the_match(server), Socket::open(server));
            let mut big = Socket::join(server);
            big.socket.send(vec![0; 8193].into()).unwrap();
            assert!(big.wait_for_close().contains("8192"));
            let mut flood = in_the_match(server);
            (0..2000).for_each(|_| flood.socket.write(frame(CActionReq::default()).into()).unwrap());
            flood.socket.flush().unwrap();
            assert_eq!(flood.wait_for_close(), "too many messages: the most is 400 a second");
            assert_eq!(idle.wait_for_close(), "no C_JoinReq came in time");
            eventually(|| server.stats().players == 2);
            assert_eq!(server.stats().disconnects, 1);
        },
    );
}

#[test]
fn bad_plain_datagrams_are_dropped() {
    beside_a_match(
        |config| config.plain_udp = Some(0),
        |server| {
            let plain = Plain::new(server, 1);
            let (good, numbered) = (plain.packet(0.0, 0.0, 0), |entity| Plain::new(server, entity).packet(0.0, 0.0, 0));
            let (long, seventh_slot) = ([&good[..], &[0]].concat(), [&good[..21], &[7]].concat());
            for bad in
                [&good[..21], &long, &seventh_slot, &plain.packet(f32::NAN, 0.0, 0), &numbered(0), &numbered(100)]
            {
                plain.socket.send(bad).unwrap();
            }
            eventually(|| server.stats().dropped_datagrams >= 6);
            assert_eq!(server.stats().joins, 2);
        },
    );
}

#[test]
fn only_pages_from_an_allowed_origin_can_open_the_socket() {
    let server = server(|config| config.access.origins = vec!["https://Game.example/".into()]);
    let open = |origin| Socket::over(connect(&server), Some(origin), |stream| stream).err();
    assert_eq!(open("https://game.example"), None);
    for origin in ["https://game.example.evil.example", "http://game.example", "null"] {
        assert!(open(origin).unwrap().contains("401"));
    }
}

#[test]
fn off_loopback_the_socket_needs_tls_and_the_secret_and_counts_toward_the_limits() {
    let (made, folder) =
        (rcgen::generate_simple_self_signed(["localhost".into()]).unwrap(), tempfile::tempdir().unwrap());
    let [cert, key] = ["cert.pem", "key.pem"].map(|name| folder.path().join(name));
    std::fs::write(&cert, made.cert.pem()).and(std::fs::write(&key, made.signing_key.serialize_pem())).unwrap();
    let server = server(|config| (config.tls, config.limits.clients) = (Tls::Files { cert, key }, 1));
    assert!(Socket::over(connect(&server), None, |stream| stream).is_err());

    let mut roots = rustls::RootCertStore::empty();
    roots.add(made.cert.der().clone()).unwrap();
    let tls = rustls::ClientConfig::builder_with_provider(hitstop_join::crypto_provider());
    let tls = tls.with_safe_default_protocol_versions().unwrap();
    let tls = Arc::new(tls.with_root_certificates(roots).with_no_client_auth());
    let try_with = |token: &str| {
        let session = rustls::ClientConnection::new(tls.clone(), "localhost".try_into().unwrap()).unwrap();
        let mut socket =
            Socket::over(rustls::StreamOwned::new(session, connect(&server)), None, |it| &it.sock).unwrap();
        (socket.ask_to_join(CJoinReq { token: token.into(), ..CJoinReq::default() }), socket)
    };
    let secret = server.invite().secret.clone().unwrap();
    let (ack, mut refused) = try_with("guess");
    assert!(!ack.success && refused.wait_for_close().contains("secret is wrong"));
    let (ack, mut admitted) = try_with(secret.expose());
    assert!(ack.success && try_with(secret.expose()).0.message.contains("the server is full"));
    drop(server);
    assert_eq!(admitted.wait_for_close(), "the server has shut down");
}
