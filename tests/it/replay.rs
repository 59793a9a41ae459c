//! `hitstop replay`, and the commands that record.

use crate::serving::{Serving, bots};
use crate::{Ran, hitstop};
use serde_json::Value;
use std::path::Path;
use std::time::{Duration, Instant};

fn replay(command: &str, file: &Path, args: &[&str]) -> Ran {
    hitstop(["replay", command, file.to_str().unwrap()].iter().chain(args))
}

fn sim(file: &Path, args: &[&str]) -> Ran {
    let usual = ["sim", "--json", "--mode", "duel", "--seconds", "10", "--loss", "10", "--record"];
    hitstop(usual.iter().chain([&file.to_str().unwrap()]).chain(args))
}

#[test]
fn sim_records_what_the_replay_commands_read() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("duel.replay");
    let (played, verified) = (sim(&file, &[]).json(), replay("verify", &file, &["--json"]));
    assert_eq!(verified.code, Some(0), "{verified:?}");
    assert_eq!((&verified.json()["ticks"], &verified.json()["hash"]), (&played["ticks"], &played["hash"]));
    let info = replay("info", &file, &["--json"]).json();
    assert!(info["hits"] == played["hits"] && info["mode"] == "duel" && info["players"][1]["id"] == 2, "{info}");

    let exported = replay("export", &file, &[]).stdout;
    let lines: Vec<Value> = exported.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(replay("export", &file, &["--json"]).json()["records"].as_array(), Some(&lines));
    assert!(lines.len() == 601 && lines[0]["format"] == 1 && lines[600]["tick"] == 599);
    let hit = lines.iter().find(|line| line["contacts"][0]["verdict"] == "hit").unwrap();
    let (tick, sentence) = (hit["tick"].to_string(), hit["contacts"][0]["sentence"].as_str().unwrap());
    let explained = replay("explain", &file, &["--tick", &tick]).stdout;
    assert!(explained.starts_with(&format!("tick {tick}: {sentence}\n  hitbox ")), "{explained}");
    assert!(replay("explain", &file, &[]).stdout.contains(sentence));
    assert!(replay("explain", &file, &["--tick", "0"]).stdout.contains("The next to do so is on tick"));
    assert_eq!(replay("export", &file, &["--from", &tick, "--to", &tick]).stdout.lines().count(), 2);
}

#[test]
fn what_cannot_be_recorded_or_read_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let [file, notes] = ["duel.replay", "notes.txt"].map(|name| folder.path().join(name));
    let refused = |ran: Ran, cause: &str| assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{ran:?}");
    std::fs::write(&notes, "my notes").unwrap();
    refused(sim(&notes, &[]), "exists already");
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), "my notes");
    refused(hitstop(["serve", "--port", "0", "--record", notes.to_str().unwrap()]), "notes.txt");
    refused(sim(&file, &["--players", "3"]), "full");
    assert_eq!(sim(&file, &[]).code, Some(0));
    refused(replay("explain", &file, &["--tick", "600"]), "it runs from tick 0 to 599");
    let mut bytes = std::fs::read(&file).unwrap();
    bytes[1000] ^= 1;
    std::fs::write(&file, bytes).unwrap();
    for command in ["info", "verify", "export", "explain"] {
        refused(replay(command, &file, &[]), "duel.replay: it is damaged at byte 16");
        refused(replay(command, &notes, &[]), "it is not a Hitstop replay");
        refused(replay(command, folder.path(), &[]), "it is not a Hitstop replay");
    }
}

/// A server whose one room has been recorded for a second or more, and that room's file.
fn recording(folder: &Path) -> (Serving, std::path::PathBuf) {
    let serving = Serving::start(&["--mode", "duel", "--bots", "2", "--record", folder.to_str().unwrap()]);
    assert_eq!(bots(&serving.invite, "1", &["--count", "1"]).code, Some(0));
    let (start, file) = (Instant::now(), folder.read_dir().unwrap().next().unwrap().unwrap().path());
    while replay("info", &file, &["--json"]).json()["players"].as_array().is_none_or(|players| players.len() < 3) {
        assert!(start.elapsed() < Duration::from_secs(60));
    }
    (serving, file)
}

#[test]
fn after_the_server_is_killed_its_replays_open() {
    let folder = tempfile::tempdir().unwrap();
    let (serving, file) = recording(folder.path());
    drop(serving);
    let report = replay("verify", &file, &["--json"]).json();
    assert!(report["verified"] == true && report["closed"] == false, "{report}");
}

#[cfg(unix)]
#[test]
fn a_drain_closes_the_replays() {
    let folder = tempfile::tempdir().unwrap();
    let (serving, file) = recording(folder.path());
    let (code, log) = serving.terminate();
    assert!(code == Some(0) && log.contains(file.to_str().unwrap()), "{log}");
    let report = replay("verify", &file, &["--json"]).json();
    assert!(report["verified"] == true && report["closed"] == true, "{report}");
}
