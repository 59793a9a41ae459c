//! A model with a file for each clip.

use crate::builder::{Gltf, assert_near, load, pose};
use crate::surface::skinned;
use hitstop_rig::{Folder, LoadError, Rig};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::f32::consts::FRAC_1_SQRT_2 as HALF;

fn open(files: &[(&str, Vec<u8>)]) -> Result<Folder, LoadError> {
    let files: BTreeMap<_, _> = files.iter().cloned().collect();
    Rig::load_folder(files.keys().copied(), |path| files.get(path).cloned().ok_or("no such file".into()))
}

/// Hips at 1 m, an arm 0.5 m above them, and a hand 1 m along X. It sorts first, so without meshes it is the model.
fn model() -> (&'static str, Vec<u8>) {
    let nodes = json!([
        { "name": "mixamorig:Hips", "translation": [0, 1, 0], "children": [1] },
        { "name": "mixamorig:Arm", "translation": [0, 0.5, 0], "children": [2] },
        { "name": "mixamorig:Hand", "translation": [1, 0, 0] },
    ]);
    ("Ada.glb", Gltf::new(nodes).with("/skins", json!([{ "joints": [0, 1, 2] }])).glb())
}

/// The same bones in another order, with another prefix, and with a hand at `reach`.
fn bones(reach: f64) -> Gltf {
    Gltf::new(json!([
        { "name": "mixamorig1Hand", "translation": [reach, 0, 0] },
        { "name": "mixamorig1Arm", "translation": [0, 0.5, 0], "children": [0] },
        { "name": "mixamorig1Hips", "translation": [0, 1, 0], "children": [1] },
    ]))
}

fn raise(file: Gltf, arm: usize) -> Gltf {
    file.keyed(arm, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, HALF, HALF])
}

fn hand_at_end(clip: &Gltf) -> glam::DVec3 {
    pose(&open(&[model(), ("Raise.glb", clip.glb())]).unwrap().rig, 0, 1.0).world[2].translation
}

#[test]
fn clips_are_bound_by_bone_name_and_named_after_their_files() {
    let clip = raise(bones(1.0), 1).glb();
    let folder = open(&[model(), ("moves/Left Jab.glb", clip.clone()), ("Wave.GLB", clip)]).unwrap();
    let names: Vec<_> = folder.rig.clips().iter().map(|clip| clip.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["Wave", "Left Jab"]);
    assert_near(pose(&folder.rig, 1, 1.0).world[2].translation, [0.0, 2.5, 0.0]);
}

#[test]
fn the_model_is_the_file_with_the_skinned_mesh() {
    let folder = open(&[model(), ("Zed.glb", skinned().glb())]).unwrap();
    assert_eq!(folder.model, "Zed.glb");
    assert!(folder.notes[0].contains("`Ada.glb` is passed over: it has no clip"), "{:?}", folder.notes);
}

#[test]
fn a_clip_in_centimetres_under_a_turned_armature_fits_a_model_in_metres() {
    let clip = Gltf::new(json!([
        { "name": "Armature", "scale": [0.01, 0.01, 0.01], "rotation": [HALF, 0, 0, HALF], "children": [1] },
        { "name": "Hips", "translation": [0, 0, -100], "rotation": [-HALF, 0, 0, HALF], "children": [2] },
        { "name": "Arm", "translation": [0, 50, 0], "children": [3] },
        { "name": "Hand", "translation": [100, 0, 0] },
    ]));
    let clip = raise(clip, 2).keyed(1, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, -100.0, 0.0, 30.0, -80.0]);
    assert_near(clip.place(3, 1.0), [0.0, 2.3, 0.3]);
    assert_near(hand_at_end(&clip), [0.0, 2.3, 0.3]);
}

#[test]
fn the_model_keeps_its_own_proportions() {
    let long_armed = raise(bones(3.0), 1).keyed(0, "translation", "STEP", &[0.0], &[3.0, 0.0, 0.0]);
    assert_near(hand_at_end(&long_armed), [0.0, 2.5, 0.0]);
}

#[test]
fn a_bone_without_keys_is_turned_as_in_the_clips_file() {
    let clip = bones(1.0).with("/nodes/1/rotation", json!([0, 0, HALF, HALF]));
    assert_near(hand_at_end(&clip.keyed(2, "translation", "STEP", &[0.0], &[0.0, 1.0, 0.0])), [0.0, 2.5, 0.0]);
}

#[test]
fn a_clip_of_another_skeleton_is_passed_over_and_told() {
    let other = raise(Gltf::new(json!([{ "name": "Fin" }])), 0);
    let folder = open(&[model(), ("Swim.glb", other.glb()), ("Run.fbx", Vec::new())]).unwrap();
    assert!(folder.rig.clips().is_empty());
    assert!(folder.notes[0].contains("has 0 of the 1 bones") && folder.notes[1].contains("`Run.fbx`"));
}

#[test]
fn a_bad_folder_is_refused_with_its_file_and_a_fix() {
    let refusal = |files: &[(&str, Vec<u8>)]| open(files).unwrap_err().to_string();
    assert!(refusal(&[("Idle.FBX", Vec::new())]).contains("File > Import > FBX"));
    assert!(refusal(&[("notes.txt", Vec::new())]).contains("no .glb or .gltf"));
    assert!(refusal(&[model(), ("Run.glb", b"glTF".to_vec())]).starts_with("`Run.glb`: the GLB file is cut short"));
}

/// One clip of `whole`, as an animation site gives it: no mesh, the site's clip name, and nodes in another order.
fn one_clip(whole: &Value, clip: usize) -> Value {
    let last = whole["nodes"].as_array().unwrap().len() as u64 - 1;
    let flip = |index: &mut Value| *index = json!(last - index.as_u64().unwrap());
    let (mut nodes, mut animation) = (whole["nodes"].clone(), whole["animations"][clip].clone());
    nodes.as_array_mut().unwrap().reverse();
    for node in nodes.as_array_mut().unwrap().iter_mut().map(|node| node.as_object_mut().unwrap()) {
        node.retain(|key, _| key != "mesh" && key != "skin");
        node.get_mut("children").into_iter().flat_map(|list| list.as_array_mut().unwrap()).for_each(flip);
    }
    animation["name"] = json!("mixamo.com");
    animation["channels"].as_array_mut().unwrap().iter_mut().for_each(|channel| flip(&mut channel["target"]["node"]));
    let (mut accessors, mut views) = (Vec::new(), Vec::new());
    for sampler in animation["samplers"].as_array_mut().unwrap() {
        for key in ["input", "output"] {
            let mut accessor = whole["accessors"][sampler[key].as_u64().unwrap() as usize].clone();
            views.push(whole["bufferViews"][accessor["bufferView"].as_u64().unwrap() as usize].clone());
            (accessor["bufferView"], sampler[key]) = (json!(accessors.len()), json!(accessors.len()));
            accessors.push(accessor);
        }
    }
    json!({
        "asset": whole["asset"], "nodes": nodes, "animations": [animation],
        "accessors": accessors, "bufferViews": views, "buffers": [{ "uri": "../keys.bin" }],
    })
}

#[test]
fn the_knight_split_into_a_file_for_each_clip_gives_the_same_poses() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/rigs/Knight.glb");
    let Ok(bytes) = std::fs::read(path) else { return eprintln!("skipped: there is no {path}") };
    let (whole, length) = (load(&bytes).unwrap(), u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize);
    let json: Value = serde_json::from_slice(&bytes[20..][..length]).unwrap();
    let binary = bytes[28 + length..].to_vec();
    let name = |clip: usize| whole.clips()[clip].name.clone().unwrap();
    let mut files: BTreeMap<_, _> = (0..whole.clips().len())
        .map(|clip| (format!("clips/{}.gltf", name(clip)), one_clip(&json, clip).to_string().into_bytes()))
        .collect();
    files.insert("clips/../keys.bin".into(), binary.clone());
    files.insert("model.glb".into(), Gltf { json, binary }.with("/animations", json!([])).glb());

    let split = Rig::load_folder(files.keys().map(String::as_str), |path| Ok(files[path].clone())).unwrap().rig;
    assert_eq!((whole.clips().len(), split.clips().len()), (76, 76));
    for clip in 0..76 {
        let found = split.find_clip(&name(clip)).unwrap();
        for time in [0.0, 0.1, 0.33, 0.7, 1.2, 5.0] {
            assert!(pose(&split, found, time) == pose(&whole, clip, time), "{} at {time} s", name(clip));
        }
    }
}
