use crate::support::*;
use hitstop_client::{Error, Farewell, Reason, Status};
use serde_json::{Value, json};

const STOPPED: Status = Status::Ended(Error::Closed(Farewell::Stopping));

#[test]
fn a_drain_lets_the_running_match_end_and_starts_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    std::fs::write(&path, "{\"cut").unwrap();
    let server = server(|config| (config.mode, config.results) = (Some("bout".into()), Some(path.clone())));
    let mut waiting = enter(server.invite(), in_room("lobby"));
    let (mut a, mut b) = (enter(server.invite(), named("=\"A\"")), enter(server.invite(), join()));
    until([&mut a, &mut b], |[a, _]| a.rules()[a.view().phase].name == "fight");
    play_ticks([&mut a, &mut b], 10);

    server.drain();
    assert_eq!((refusal(server.invite(), join()).0, get(server.invite(), "/healthz").0), (Reason::Draining, 503));
    until([&mut waiting, &mut a, &mut b], |all| all.iter().all(|it| *it.status() == STOPPED));
    assert!(a.view().match_result.is_some() && waiting.view().match_result.is_none());
    eventually(|| server.stats().rooms == 0);
    drop(server);

    let results = std::fs::read_to_string(path).unwrap();
    let ["{\"cut", line] = results.lines().collect::<Vec<_>>()[..] else { panic!("{results}") };
    let result: Value = serde_json::from_str(line).unwrap();
    assert_eq!(
        [&result["mode"], &result["draw"], &result["players"][0]["name"]],
        [&json!("bout"), &json!(true), &json!("=\"A\"")]
    );
    assert!((result["seconds"].as_f64().unwrap() - 2.0).abs() < 0.05, "{result}");
}

#[test]
fn a_drain_does_not_wait_for_bots() {
    let server = server(|config| config.bots = 2);
    server.drain();
    eventually(|| server.stats().rooms == 0);
}

#[test]
fn metrics_and_the_room_list_follow_the_game() {
    let server = server(|_| {});
    let mut session = enter(server.invite(), in_room("den"));
    refusal(server.invite(), in_room("no such"));
    play_ticks([&mut session], 30);
    let (_, metrics) = get(server.invite(), "/metrics");
    let value = |name: &str| {
        let found =
            metrics.lines().find_map(|line| line.strip_prefix(&format!("hitstop_{name} "))?.parse::<f64>().ok());
        found.unwrap_or_else(|| panic!("no {name} in {metrics}"))
    };
    assert_eq!(
        ["rooms", "players", "desyncs_total", "refusals_total{reason=\"bad_request\"}"].map(value),
        [1.0, 1.0, 0.0, 1.0]
    );
    for name in [
        "ticks_total",
        "inputs_total",
        "tick_seconds_sum",
        "sent_bytes_total",
        "received_bytes_total",
        "loss_ratio_count",
    ] {
        assert!(value(name) > 0.0, "{name}");
    }
    let rooms: Value = serde_json::from_str(&get(server.invite(), "/rooms").1).unwrap();
    let room = &rooms["rooms"][0];
    assert_eq!([&room["name"], &room["players"], &room["max_players"]], [&json!("den"), &json!(1), &json!(4)]);
}
