//! Other people's rigs from `../shared/rigs`, which are no part of the repository.

use crate::hitstop;
use crate::serving::{Serving, assert_fought, bots};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

fn files(endings: [&str; 2]) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/rigs");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| endings.iter().any(|ending| path.to_str().unwrap().ends_with(ending)));
    files.sort();
    assert!(!files.is_empty());
    files
}

/// Both bots play the new character, so every hit is one of its hitboxes on one of its hurtboxes.
fn fight(rig: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path().to_str().unwrap();
    let made = hitstop(["new", pack, "--json", "--rig", rig.to_str().unwrap()]);
    assert_eq!(made.code, Some(0), "{made:?}");
    let (server, made) = (Serving::start(&["--pack", pack]), made.json());
    let flags = ["--count", "2", "--character", made["character"]["name"].as_str().unwrap()];
    let tally = assert_fought(&bots(&server.invite, "15", &flags), 2);
    println!("{}: {} hits, {} desyncs", rig.file_name().unwrap().display(), tally["hits"], tally["desyncs"]);
}

#[test]
#[ignore = "needs ../shared/rigs"]
fn each_rig_makes_a_pack_whose_bots_land_hits_on_a_real_server() {
    for rigs in files([".glb", ".gltf"]).chunks(8) {
        std::thread::scope(|scope| rigs.iter().for_each(|rig| drop(scope.spawn(|| fight(rig)))));
    }
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| Vec::from_iter(value.as_f64()), |items| items.iter().flat_map(numbers).collect())
}

#[test]
#[ignore = "needs ../shared/rigs"]
fn the_rig_command_prints_every_answer() {
    for path in files([".pose.json", ".axes.json"]) {
        let answers: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        let (rig, mut pairs) = (path.with_file_name(answers["file"].as_str().unwrap()), Vec::new());
        let key = if path.to_str().unwrap().ends_with(".pose.json") { "position" } else { "axes" };
        for sample in answers["samples"].as_array().unwrap() {
            let [clip, time] = ["clip", "time"].map(|key| sample[key].to_string());
            let pose = hitstop(["rig", rig.to_str().unwrap(), "--json", "--clip", &clip, "--time", &time]).json();
            for bone in sample["bones"].as_array().unwrap() {
                let (wanted, printed) =
                    (numbers(&bone[key]), numbers(&pose["bones"][bone["node"].as_u64().unwrap() as usize][key]));
                assert_eq!(wanted.len(), printed.len());
                pairs.extend(wanted.into_iter().zip(printed));
            }
        }
        let size = pairs.iter().map(|(wanted, _)| wanted.abs()).fold(1e-6, f64::max);
        let error = pairs.iter().map(|(wanted, printed)| (wanted - printed).abs() / size).reduce(f64::max).unwrap();
        println!("{}: off by {error:.1e}", path.file_name().unwrap().display());
        assert!(error < 1e-4);
    }
}
