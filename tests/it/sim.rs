//! `sim`, `check` and `bench`.

use crate::hitstop;

fn run(line: &str) -> crate::Ran {
    hitstop(line.split(' '))
}

#[test]
fn sim_gives_the_same_report_for_the_same_arguments_in_every_mode() {
    for mode in ["arena", "duel", "world", "sidescroll", "shootout"] {
        let sim = |seed| {
            run(&format!("sim --mode {mode} --seconds 20 --rtt 100 --jitter 10 --loss 5 --seed {seed} --json")).json()
        };
        let report = sim(1);
        assert!(report == sim(1) && report["hash"] != sim(2)["hash"], "{mode}");
        assert!(report["hits"].as_u64() > Some(0) && report["presses_sent"] == report["presses_played"], "{report}");
        assert_eq!([&report["desyncs"], &report["disconnects"], &report["presses_expired"]], [0; 3]);
        assert_eq!(report["shots_on_target"].as_u64() > Some(0), mode == "shootout");
    }
}

#[test]
fn sim_names_a_planted_desync() {
    let ran = run("sim --seconds 10 --plant-desync 5");
    assert!(ran.code == Some(0) && ran.stdout.contains("healed: characters[0].damage"), "{ran:?}");
}

#[test]
fn what_cannot_be_played_is_refused_with_the_cause() {
    for (line, code, words) in [
        ("sim --players 9", 1, "holds 8"),
        ("sim --mode deul", 1, "`duel`"),
        ("sim --loss 100", 2, "under 100"),
        ("sim --mode world --plant-desync 1", 1, "full sync"),
        ("bench zone --mode duel", 1, "area sync"),
        ("bench tick --players 1", 1, "2 to"),
    ] {
        let ran = run(line);
        assert!(ran.code == Some(code) && ran.stderr.contains(words), "{ran:?}");
    }
}

#[test]
fn check_lists_each_error_with_its_place_and_fix() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().to_str().unwrap();
    assert_eq!([hitstop(["new", path]).code, hitstop(["check", path]).code], [Some(0); 2]);
    std::fs::write(dir.path().join("characters/new.toml"), "wieght = 3\nradius = nan\n").unwrap();
    let ran = hitstop(["check", path]);
    assert_eq!(ran.code, Some(1));
    assert!(
        ["characters/new.toml:1:1", "did you mean `weight`", "characters/new.toml:2:10"]
            .iter()
            .all(|it| ran.stdout.contains(it)),
        "{ran:?}"
    );
}

#[test]
fn each_benchmark_times_a_workload_that_it_has_checked() {
    for work in ["tick", "rollback"] {
        let report = run(&format!("bench {work} --json")).json();
        assert!(report["us"].is_f64() && report["hits_per_fighter_min"].as_f64() >= Some(18.0), "{report}");
    }
    for work in ["replicate --players 10 --monsters 490", "zone --players 20", "zone --mode shootout --players 8"] {
        let report = run(&format!("bench {work} --json")).json();
        assert!(report["ms"].is_f64() && report["in_view"].as_f64() > Some(3.0), "{report}");
        assert!((0.02..=0.051).contains(&report["worst_error_m"].as_f64().unwrap()), "{report}");
    }
}
