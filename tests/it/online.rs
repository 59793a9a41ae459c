//! `demo`, `serve`, `bots` and `token`, over loopback.

use crate::hitstop;
use crate::serving::{Serving, assert_fought, bots};
use std::fs;
use tempfile::TempDir;

const KEY: &str = "a key that only these tests use.";

/// Boxers who start in reach of each other, with no countdown.
fn quick_pack() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let jab = "length = 18\nhitboxes = { frames = '4-6', offset = [0, 1.2, 0.8], radius = 0.8, damage = 5 }";
    for (path, text) in [
        ("pack.toml", "format = 1"),
        ("characters/boxer.toml", &format!("slots.1 = 'jab'\n[moves.jab]\n{jab}")),
        ("arenas/yard.toml", "floor = true\nspawns = [[-1, 0, 0], [1, 0, 0], [0, 0, 1], [0, 0, -1]]"),
        ("modes/spar.toml", "order = -9\nmin_players = 1\nmax_players = 4\n[phases.fight]"),
    ] {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn path(folder: &TempDir) -> &str {
    folder.path().to_str().unwrap()
}

#[test]
fn the_demo_tells_of_each_hit_and_sums_up() {
    let ran = hitstop(["demo", "--json", "--seconds", "4", "--pack", path(&quick_pack())]);
    assert_fought(&ran, 4);
    assert!(ran.stderr.contains("100 ms round trip and 2% loss") && ran.stderr.contains("hits boxer"), "{ran:?}");
}

#[test]
fn bots_download_the_servers_pack_and_fight() {
    let server = Serving::start(&["--pack", path(&quick_pack())]);
    let tally = assert_fought(&bots(&server.invite, "4", &["--count", "3", "--rtt", "80", "--loss", "5"]), 3);
    assert!(tally["rooms"] == 1 && tally["rollbacks"].as_u64().unwrap() > 0, "{tally}");
}

#[test]
fn a_minted_token_admits_its_holder_once() {
    let server = Serving::start(&["--join-key", KEY]);
    let mint = |key| hitstop(["token", "--join-key", key, "--invite", &server.invite]).stdout.trim().to_owned();
    let join = |invite: &str| bots(invite, "0", &["--count", "1"]);
    let good = mint(KEY);
    assert_eq!(join(&good).code, Some(0));
    for (invite, cause) in
        [(good, "used"), (mint("another key, of 32 bytes or more"), "sign"), (server.invite.clone(), "token")]
    {
        let ran = join(&invite);
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_server_keeps_its_secret_out_of_its_output_and_stops_on_sigterm() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("invite");
    let flags = ["--self-signed", "--log", "debug", "--log-format", "json", "--invite-file", file.to_str().unwrap()];
    let server = Serving::start(&flags);
    let invite = fs::read_to_string(&file).unwrap();
    let secret = invite.trim().split_once("secret=").unwrap().1;
    assert!(!server.invite.contains(secret));
    assert_eq!([&server.invite, &invite].map(|invite| bots(invite, "0", &["--count", "1"]).code), [Some(1), Some(0)]);

    let (code, log) = server.terminate();
    assert!(code == Some(0) && log.contains("draining") && !log.contains(secret), "{code:?} {log}");
    log.lines().for_each(|line| drop(serde_json::from_str::<serde_json::Value>(line).unwrap()));
}

#[test]
fn wrong_settings_are_refused_with_the_cause() {
    for (args, code, cause) in [
        (&["demo", "--mode", "golf"][..], 1, "golf"),
        (&["demo", "--mode", "duel", "--players", "3"], 1, "2 players"),
        (&["demo", "--loss", "100"], 2, "under 100"),
        (&["serve", "--port", "0", "--arena", "moon"], 1, "moon"),
        (&["serve", "--port", "0", "--secret", "short"], 1, "at least 16"),
        (&["serve", "--listen", "nowhere"], 2, "IP address"),
        (&["bots", "127.0.0.1:0"], 1, "port"),
        (&["token", "--join-key", "short"], 1, "32"),
        (&["token"], 2, "--join-key"),
    ] {
        let ran = hitstop(args);
        assert!(ran.code == Some(code) && ran.stderr.contains(cause), "{args:?}: {ran:?}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "takes half a minute of real time"]
fn a_client_that_is_frozen_for_20_s_or_killed_gets_back_into_its_match() {
    let (pack, secrets) = (quick_pack(), tempfile::tempdir().unwrap());
    let server = Serving::start(&["--pack", path(&pack), "--bots", "1"]);
    let args = ["--count", "1", "--resume-dir", path(&secrets)];
    let mut client = crate::command().args(["bots", &server.invite, "--seconds", "60"]).args(args).spawn().unwrap();
    let script = format!("sleep 3; kill -STOP {0}; sleep 20; kill -CONT {0}; sleep 3; kill -KILL {0}", client.id());
    assert!(std::process::Command::new("sh").args(["-ec", &script]).status().unwrap().success());
    client.wait().unwrap();
    assert_fought(&bots(&server.invite, "4", &args), 1);
    let log = server.terminate().1;
    assert_eq!(["player joined", "player came back"].map(|it| log.matches(it).count()), [1, 2], "{log}");
}
