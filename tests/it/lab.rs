//! `test`, `frames` and `balance`: their exit codes, their JSON, and the files that they write.

use crate::{Ran, command, hitstop};
use serde_json::Value;
use std::fs;
use tempfile::TempDir;

/// The pack that `hitstop new` makes.
struct Made(TempDir);

impl Made {
    fn new() -> Self {
        let made = Self(tempfile::tempdir().unwrap());
        assert_eq!(made.run("new DIR").code, Some(0));
        made
    }

    fn run(&self, line: &str) -> Ran {
        hitstop(line.split(' ').map(|word| word.replace("DIR", self.0.path().to_str().unwrap())))
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join(path)).unwrap()
    }

    fn change(&self, path: &str, from: &str, to: &str) {
        assert!(self.read(path).contains(from), "{from}");
        fs::write(self.0.path().join(path), self.read(path).replacen(from, to, 1)).unwrap();
    }
}

#[test]
fn test_traces_each_tick_and_exits_1_on_a_failure_or_a_mistake() {
    let made = Made::new();
    let traced = made.run("test DIR --only /JAB.toml --trace --json");
    let (report, code) = (traced.json(), traced.code);
    let tick = &report["scenarios"][0]["trace"][5];
    assert!(code == Some(0) && tick["events"][0]["event"] == "hit" && tick["fighters"]["defender"]["damage"] == 3.0);
    assert_eq!(made.run("test DIR --only nothing").code, Some(1));

    made.change("scenarios/jab.toml", "advantage = 5", "advantage = 6");
    let failed = made.run("test DIR");
    assert!(failed.code == Some(1) && failed.stdout.contains("scenarios/jab.toml:10: expected"), "{failed:?}");
    made.change("scenarios/jab.toml", "advantage = 6", "advantge = 5");
    let checked = made.run("check DIR");
    assert!(checked.code == Some(1) && checked.stdout.contains("did you mean `advantage`?"), "{checked:?}");
}

#[test]
fn frames_writes_a_page_and_scenarios_and_overwrites_neither() {
    let made = Made::new();
    let frames =
        |files| made.run(&format!("frames --json --pack DIR --mode duel --character Pyro --move POKE {files}"));
    assert_eq!(frames("--html DIR/f.html --scenarios DIR/scenarios").json()["characters"][0]["moves"][0]["startup"], 5);
    assert_eq!(made.run("test DIR --json --only pyro-poke").json()["passed"], 5);
    made.change("f.html", "<title>", "<title>Mine");
    assert_eq!([frames("--html DIR/f.html").code, frames("--scenarios DIR/scenarios").code], [Some(1); 2]);
    assert!(made.read("f.html").contains("Mine"));
    assert!(made.run("frames --character nobody").stderr.contains("it has brawler, pyro"));
    assert_eq!(made.run("frames --move nothing").code, Some(1));
}

#[test]
fn balance_exits_1_on_a_loop_and_writes_its_scenario() {
    let made = Made::new();
    let balance = || made.run("balance --json --pack DIR --mode duel --matches 4");
    assert_eq!((balance().code, &balance().json()["ok"]), (Some(0), &Value::Bool(true)));
    made.change("characters/brawler.toml", "distance = 0.45, length = 6, stun = 12", "distance = 0.01, stun = 17");
    let found = made.run("balance --pack DIR --mode duel --matches 4 --scenarios DIR/scenarios");
    assert!(found.code == Some(1) && found.stdout.contains("LOOP: brawler"), "{found:?}");
    assert_eq!(made.run("test DIR --json --only loop-on").json()["passed"], 2);
}

#[test]
fn new_tells_editors_which_schema_each_file_has() {
    let made = Made::new();
    let rule = "include = [\"scenarios/**/*.toml\"]\nschema.path = \".schemas/scenario.json\"";
    assert!(made.read(".taplo.toml").contains(rule));
    let schema: Value = serde_json::from_str(&made.read(".schemas/scenario.json")).unwrap();
    assert_eq!(schema["properties"]["length"]["default"], 120);
}

#[test]
fn check_and_test_find_the_pack_however_it_is_given() {
    let made = Made::new();
    made.change("characters/brawler.toml", "damage = 3", "damage = 'lots'");
    for name in ["check", "test"] {
        assert_eq!(made.run(&format!("{name} --pack DIR")).code, Some(1));
        assert_eq!(command().current_dir(&made.0).arg(name).output().unwrap().status.code(), Some(1));
        let elsewhere = made.run(name);
        assert!(elsewhere.code == Some(0) && elsewhere.stderr.contains("the embedded pack"), "{elsewhere:?}");
    }
}

#[test]
fn a_pack_that_is_given_without_its_flag_gets_the_flag_named() {
    let made = Made::new();
    for name in ["frames", "balance", "serve", "bots"].into_iter().chain(cfg!(feature = "view").then_some("play")) {
        let ran = made.run(&format!("{name} DIR"));
        assert!(ran.code != Some(0) && ran.stderr.contains("is a pack: write `--pack "), "{ran:?}");
    }
}
