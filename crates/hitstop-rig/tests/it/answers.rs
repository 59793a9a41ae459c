//! Other people's rigs, against poses that another glTF implementation computed.
//!
//! They are not part of the repository: the test reads `NAME.pose.json` and `NAME.axes.json` from `../shared/rigs`.

use crate::builder::pose;
use glam::{DMat3, DVec3};
use hitstop_rig::{Bounds, Rig};
use serde::Deserialize;
use std::fs;
use std::path::Path;

#[derive(Deserialize)]
struct Answers {
    file: String,
    samples: Vec<Sample>,
}

#[derive(Deserialize)]
struct Sample {
    clip: usize,
    clip_name: Option<String>,
    time: f64,
    bones: Vec<Bone>,
}

#[derive(Deserialize)]
struct Bone {
    node: usize,
    name: Option<String>,
    position: Option<DVec3>,
    axes: Option<[[f64; 3]; 3]>,
}

/// The largest error: of positions as a share of the skeleton's size, and of axes as a share of their length.
fn worst_error(folder: &Path, answers: &Answers) -> f64 {
    let read = |path: &str| fs::read(folder.join(path)).map_err(|error| error.to_string());
    let rig =
        Rig::load(&read(&answers.file).unwrap(), read).unwrap_or_else(|error| panic!("{}: {error}", answers.file));
    let places = answers.samples.iter().flat_map(|sample| &sample.bones).filter_map(|bone| bone.position);
    let size =
        Bounds::around(places).map(|bounds| bounds.size().max_element()).filter(|&size| size > 0.0).unwrap_or(1.0);
    let mut errors = Vec::new();
    for sample in &answers.samples {
        assert_eq!(rig.clips()[sample.clip].name, sample.clip_name);
        let pose = pose(&rig, sample.clip, sample.time);
        for bone in &sample.bones {
            assert_eq!(rig.nodes()[bone.node].name, bone.name);
            let world = pose.world[bone.node];
            errors.extend(bone.position.map(|position| position.distance(world.translation) / size));
            for axes in bone.axes.iter().map(DMat3::from_cols_array_2d) {
                errors.extend((0..3).map(|at| axes.col(at).distance(world.matrix3.col(at)) / axes.col(at).length()));
            }
        }
    }
    errors.into_iter().max_by(f64::total_cmp).expect("some answers")
}

#[test]
fn poses_agree_with_another_implementation() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/rigs");
    let Ok(entries) = fs::read_dir(&folder) else { return eprintln!("skipped: {} is not there", folder.display()) };
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".pose.json") || name.ends_with(".axes.json"));
    assert!(!names.is_empty());
    for name in names {
        let error = worst_error(&folder, &serde_json::from_slice(&fs::read(folder.join(&name)).unwrap()).unwrap());
        println!("{name}: {error:.1e}");
        assert!(error < 1e-4, "{name} is off by {error:e}");
    }
}
