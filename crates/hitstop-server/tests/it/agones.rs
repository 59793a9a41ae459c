//! Against a stand-in for the sidecar, with the routes and fields of Agones's `sdk.proto` and `beta.proto`.

use crate::support::*;
use hitstop_server::{Agones, Config, Server};
use serde_json::json;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// An HTTP server that keeps each request as `METHOD PATH BODY`.
pub(crate) struct StandIn {
    pub address: SocketAddr,
    requests: Receiver<String>,
}

impl StandIn {
    pub(crate) fn start(mut answer: impl FnMut(&str) -> (u16, Vec<u8>) + Send + 'static) -> Self {
        let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().map(BufReader::new) {
                let head: Vec<_> =
                    stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
                let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok()).unwrap();
                let mut request = head[0].trim_end_matches("HTTP/1.0").to_owned();
                stream.by_ref().take(length).read_to_string(&mut request).unwrap();
                let (status, body) = answer(&request);
                let _ = sender.send(request);
                let _ =
                    stream.get_mut().write_all(&[format!("HTTP/1.0 {status} X\r\n\r\n").into_bytes(), body].concat());
            }
        });
        Self { address, requests }
    }

    fn writes(&self) -> Vec<String> {
        self.requests.try_iter().filter(|request| !request.starts_with("GET")).collect()
    }
}

fn sidecar(state: &'static str) -> StandIn {
    let mut is_starting = true;
    StandIn::start(move |request| {
        let ports = json!([{ "name": "game-tcp", "port": 7654 }, { "name": "game-udp", "port": 7654 }]);
        let game_server =
            json!({ "object_meta": {}, "status": { "state": state, "address": "game.example", "ports": ports } });
        match request.starts_with("GET /gameserver") {
            _ if std::mem::take(&mut is_starting) => (503, Vec::new()),
            true => (200, game_server.to_string().into_bytes()),
            false => (200, b"{}".to_vec()),
        }
    })
}

fn start(sidecar: &StandIn) -> (Agones, Server) {
    let mut config = config();
    config.access.secret = Some("a-secret-for-these-tests".into());
    let agones = Agones::connect(sidecar.address.port(), PATIENCE, &mut config).unwrap();
    (agones, Server::start(config).unwrap())
}

#[test]
fn a_server_reports_its_whole_life_to_the_sidecar() {
    let sidecar = sidecar("Ready");
    let (mut agones, server) = start(&sidecar);
    agones.ready(&server).unwrap();
    let invite = format!("hitstop://game.example:7654/cert={}", server.invite().cert.unwrap());
    let annotation = format!("PUT /metadata/annotation {}", json!({ "key": "invite", "value": invite }));
    assert_eq!(sidecar.writes(), [&annotation, "POST /ready {}"]);

    let count = |name, count| format!("PATCH /v1beta1/counters/{name} {{\"count\":\"{count}\"}}");
    assert_eq!(agones.report(&server).unwrap(), Duration::ZERO);
    assert_eq!(sidecar.writes(), ["POST /health {}", &count("rooms", 0), &count("players", 0)]);
    let _players = [(); 2].map(|()| enter(&server.local_invite(), join()));
    agones.report(&server).unwrap();
    assert_eq!(sidecar.writes(), ["POST /health {}", &count("rooms", 1), &count("players", 2), "POST /allocate {}"]);
    agones.report(&server).unwrap();
    agones.shutdown().unwrap();
    assert_eq!(sidecar.writes(), ["POST /health {}", "POST /shutdown {}"]);
}

#[test]
fn an_allocated_server_that_nobody_joins_counts_as_idle() {
    let (mut agones, server) = start(&sidecar("Allocated"));
    eventually(|| agones.report(&server).unwrap() > Duration::from_millis(50));
}

#[test]
fn a_secret_that_nobody_could_learn_is_refused() {
    let error = Agones::connect(sidecar("Ready").address.port(), PATIENCE, &mut Config::default()).err().unwrap();
    assert!(error.to_string().contains("--join-key"), "{error}");
}
