//! Bad input is refused, while a match in the same process goes on.

use crate::admission::{KEY, jwt, unix_s, with_secret};
use crate::support::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use hitstop_client::{Crowd, Error, Invite, Reason, Session};
use hitstop_join::{Admitted, Fingerprint};
use hitstop_server::{Config, JoinKey, Secret, Server, Tls};
use hitstop_sim::Random;
use renetcode2::{ClientAuthentication, ConnectToken, NetcodeClient};
use serde_json::json;
use std::io::{Read, Write};
use std::net::{TcpStream, UdpSocket};
use std::time::{Duration, Instant};

const SECOND: Duration = Duration::from_secs(1);

/// Runs `trial` beside a fight, which must be confirmed to its clients tick for tick all the while.
pub(crate) fn beside_a_match(change: impl FnOnce(&mut Config), trial: impl FnOnce(&Server) + Send) {
    let server = server(change);
    let mut crowd = Crowd::default();
    crowd.join(server.invite(), [as_bot(in_room("match")), as_bot(in_room("match"))]).unwrap();
    std::thread::scope(|scope| {
        let (trial, start) = (scope.spawn(|| trial(&server)), Instant::now());
        while !trial.is_finished() || crowd.tally().hits == 0 {
            assert!(start.elapsed() < 2 * PATIENCE);
            crowd.run(SECOND / 20, |_, _, _| {});
        }
    });
    let (tally, stats) = (crowd.tally(), server.stats());
    assert_eq!((tally.desyncs, tally.disconnects, stats.room_failures), (0, 0, 0));
    assert!(server.is_healthy());
    println!("{} of {} ticks were sent late", stats.late_ticks, stats.ticks);
    // Only a machine that does nothing else can be held to a pace.
    assert!(std::env::var_os("HITSTOP_CHECK_PACE").is_none() || stats.late_ticks * 100 <= stats.ticks);
}

fn connect_token(server: &Server) -> ConnectToken {
    let admitted: Admitted = serde_json::from_str(&http(server.invite(), "POST", "/join", None, "").1).unwrap();
    ConnectToken::read(&mut &*BASE64_STANDARD.decode(admitted.connect_token.expose()).unwrap()).unwrap()
}

fn socket_to(server: &Server) -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.connect(server.address()).unwrap();
    socket.set_read_timeout(Some(SECOND / 20)).unwrap();
    socket
}

/// Shakes hands until it is connected, or it is time to give up.
fn handshake(server: &Server, connect_token: ConnectToken, gives_up: impl Fn() -> bool) -> (UdpSocket, NetcodeClient) {
    let (socket, mut buffer) = (socket_to(server), [0; 1400]);
    let mut client = NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token }).unwrap();
    eventually(|| {
        client.update(SECOND / 20);
        client.generate_ping().map(|(datagram, _)| socket.send(datagram).unwrap());
        socket.recv(&mut buffer).map(|length| client.process_packet(&mut buffer[..length])).ok();
        client.is_connected() || gives_up()
    });
    (socket, client)
}

fn connect(server: &Server, connect_token: ConnectToken) -> (UdpSocket, NetcodeClient) {
    handshake(server, connect_token, || false)
}

/// A good handshake can have a repeated datagram dropped too, so a refusal takes several.
fn is_refused(server: &Server, connect_token: ConnectToken) -> bool {
    let before = server.stats().dropped_datagrams;
    !handshake(server, connect_token, || server.stats().dropped_datagrams >= before + 4).1.is_connected()
}

#[test]
fn expired_reused_and_forged_join_tokens_and_a_wrong_fingerprint_are_refused() {
    let guard = |config: &mut Config| {
        (config.tls, config.access.secret) = (Tls::SelfSigned, Some(Secret::random()));
        config.access.join_key = Some(JoinKey::new(KEY).unwrap());
    };
    beside_a_match(guard, |server| {
        let token =
            |exp, key| with_secret(server, jwt(json!({ "alg": "HS256" }), json!({ "sub": "u", "exp": exp }), key));
        assert_eq!(refusal(&token(unix_s() - 1, KEY), join()).0, Reason::TokenExpired);
        assert_eq!(refusal(&token(unix_s() + 60, b"another key"), join()).0, Reason::Unauthorized);
        let good = token(unix_s() + 60, KEY);
        let _first = enter(&good, join());
        assert_eq!(refusal(&good, join()).0, Reason::TokenUsed);
        let wrong = Invite { cert: Some(Fingerprint::of(b"another certificate")), ..server.invite().clone() };
        assert!(matches!(Session::join(&wrong, join()), Err(Error::Untrusted(why)) if why.contains("fingerprint")));
        assert_eq!(server.stats().joins, 3);
    });
}

#[test]
fn expired_reused_and_forged_connect_tokens_are_refused() {
    beside_a_match(
        |config| config.limits.connect_token = 2 * SECOND,
        |server| {
            let (token, unused) = (connect_token(server), connect_token(server));
            let _first = connect(server, token.clone());
            assert!(is_refused(server, token));
            let mut forged = unused.clone();
            forged.private_data[9] ^= 1;
            assert!(is_refused(server, forged));
            eventually(|| server.stats().players == 3);
            assert!(is_refused(server, unused));
        },
    );
}

#[test]
fn garbage_datagrams_change_nothing_and_strangers_get_no_answer() {
    beside_a_match(
        |_| {},
        |server| {
            let (stranger, (known, _client)) = (socket_to(server), connect(server, connect_token(server)));
            let (mut random, before) = (Random::new(1), server.stats().dropped_datagrams);
            // Every first byte, which holds the packet's kind and the length of its sequence number.
            for first in 0..=u8::MAX {
                for length in [1, 17, 18, 20, 25, 1078, 1500] {
                    let filler = |_| if first % 2 == 1 { u8::MAX } else { random.next_u32() as u8 };
                    let datagram: Vec<_> = [first].into_iter().chain((1..length).map(filler)).collect();
                    stranger.send(&datagram).unwrap();
                    if length < 30 {
                        known.send(&datagram).unwrap();
                    }
                }
                std::thread::sleep(Duration::from_millis(4));
            }
            eventually(|| server.stats().dropped_datagrams >= before + 2000);
            assert!(stranger.recv(&mut [0; 1400]).is_err());
        },
    );
}

#[test]
fn stalled_and_oversized_requests_and_web_pages_are_refused() {
    beside_a_match(
        |config| config.limits.request = SECOND / 2,
        |server| {
            let long_body = format!("POST /join HTTP/1.0\r\nContent-Length: 9000\r\n\r\n{}", " ".repeat(9000));
            let requests = [
                ("", ""),
                ("POST /join HTTP/1.1\r\nHost: local", ""),
                ("POST /join HTTP/1.0\r\nContent-Length: 100\r\n\r\n{", "took too long"),
                ("POST /join HTTP/1.0\r\nContent-Length: 1\r\n\r\n{", "malformed"),
                ("POST /join HTTP/1.0\r\nOrigin: https://page.example\r\n\r\n", "web page"),
                ("GET /rooms HTTP/1.0\r\nHost: rebound.example\r\n\r\n", "web page"),
                (&long_body, "8192 bytes"),
            ];
            let streams = requests.map(|(request, expected)| {
                let mut stream = TcpStream::connect(server.address()).unwrap();
                stream.set_read_timeout(Some(PATIENCE)).unwrap();
                stream.write_all(request.as_bytes()).unwrap();
                (stream, expected)
            });
            enter(server.invite(), join());
            for (mut stream, expected) in streams {
                let mut answer = String::new();
                stream.read_to_string(&mut answer).expect("the server hangs up");
                assert!(answer.contains(expected) && !answer.contains("200 OK"), "{answer}");
            }
            assert_eq!(server.stats().joins, 3);
        },
    );
}

#[test]
fn an_address_that_asks_too_often_is_told_so() {
    let server = server(|config| config.limits.per_address = Some(1));
    let statuses = [(); 9].map(|()| get(server.invite(), "/rooms").0);
    assert_eq!((&statuses[..8], statuses[8]), (&[200; 8][..], 429));
}
