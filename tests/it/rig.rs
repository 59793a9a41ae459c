//! `hitstop rig`, and through it what all commands share: exit codes, `--json` and safe printing.

use crate::{Ran, command, hitstop};
use serde_json::json;
use tempfile::TempDir;

/// A hand on an arm that moves from x = 0 to x = 4 in two seconds, with its keys in a second file.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let document = json!({
        "asset": { "version": "2.0" },
        "nodes": [
            { "name": "rig:Arm", "children": [1] },
            { "name": "Hand\u{1b}[2J\u{9b}\nfake", "translation": [0, 1, 0], "scale": [2, 2, 2] },
        ],
        "buffers": [{ "uri": "my%20keys.bin", "byteLength": 32 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2 },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "VEC3", "count": 2 },
        ],
        "animations": [{
            "name": "Slide",
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
    });
    let keys = [0.0_f32, 2.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0].map(f32::to_le_bytes).concat();
    std::fs::write(folder.path().join("arm.gltf"), document.to_string()).unwrap();
    std::fs::write(folder.path().join("my keys.bin"), keys).unwrap();
    folder
}

fn rig(folder: &TempDir, args: &[&str]) -> Ran {
    hitstop(["rig", folder.path().join("arm.gltf").to_str().unwrap()].iter().chain(args))
}

#[test]
fn prints_a_pose_as_json() {
    let folder = folder();
    for clip in ["Slide", "0"] {
        let hand = &rig(&folder, &["--clip", clip, "--time", "0.5", "--json"]).json()["bones"][1];
        assert_eq!(hand["node"], 1);
        assert_eq!(hand["name"], "Hand\u{1b}[2J\u{9b}\nfake");
        assert_eq!(hand["position"], json!([1.0, 1.0, 0.0]));
        assert_eq!(hand["axes"], json!([[2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0]]));
    }
}

#[test]
fn names_cannot_steer_the_terminal() {
    let folder = folder();
    for args in [&[][..], &["--json"], &["--clip", "0"]] {
        let ran = rig(&folder, args);
        assert!(ran.stdout.contains(r"Hand\u001b[2J\u009b\nfake") && ran.stdout.contains("Slide"), "{ran:?}");
    }
}

#[test]
fn refused_input_exits_1_and_wrong_usage_2() {
    let folder = folder();
    let unknown = rig(&folder, &["--clip", "slid", "--json"]);
    assert_eq!(unknown.code, Some(1));
    assert!(unknown.json()["error"].as_str().unwrap().contains("did you mean `Slide`?"));
    assert_eq!(rig(&folder, &["--time", "1"]).code, Some(2));
    let not_a_time = rig(&folder, &["--clip", "0", "--time", "NaN", "--json"]);
    assert_eq!(not_a_time.code, Some(2));
    assert!(not_a_time.json()["error"].is_string());

    std::fs::remove_file(folder.path().join("my keys.bin")).unwrap();
    let missing = rig(&folder, &[]);
    assert_eq!((missing.code, missing.stdout.as_str()), (Some(1), ""));
    assert!(missing.stderr.contains("arm.gltf: buffers[0]: cannot read `my keys.bin`"), "{missing:?}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = folder();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command().arg("rig").arg(folder.path().join("arm.gltf")).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &[][..]));
}
