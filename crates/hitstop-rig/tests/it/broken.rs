//! Broken files are refused with the place and the cause.

use crate::builder::{Gltf, load};
use serde_json::json;

#[track_caller]
fn assert_refused(bytes: &[u8], expected: &str) {
    let refusal = load(bytes).expect_err(expected).to_string();
    assert!(refusal.contains(expected), "expected {expected:?} in {refusal:?}");
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused(b"Kaydara FBX Binary  \0", "FBX file, and rigs must be glTF\nhelp: convert each file: in Blender");
    assert_refused(b"; FBX 7.4.0 project file", "FBX");
    assert_refused(b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused(b"\xFF\xFE{\0", "UTF-16");
    assert_refused(b"PK\x03\x04", "zip");
    assert_refused(b"", "empty");
    assert_refused(b"{}", "not glTF");
    assert_refused(b"glTF\x01\0\0\0\x0c\0\0\0", "version 1");
    assert_refused(br#"{"nodes": [{"scale": [1e999, 1, 1]}]}"#, "nodes[0].scale[0]: bad JSON: number out of range");
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let whole = Gltf::sliding().glb();
    (4..whole.len()).for_each(|length| assert_refused(&whole[..length], "cut short"));
}

#[test]
fn each_fault_has_its_place() {
    let sparse =
        json!({ "count": 2, "indices": { "bufferView": 1, "componentType": 5121 }, "values": { "bufferView": 1 } });
    let cases = [
        ("/nodes/0/children", json!([0]), "nodes[0]: is its own ancestor"),
        ("/nodes", json!([{}, { "children": [2] }, { "children": [1] }]), "nodes[1]: is its own ancestor"),
        ("/nodes", json!([{}, { "children": [0] }, { "children": [0] }]), "nodes[0]: has two parents, 1 and 2"),
        ("/nodes/0/children", json!([7]), "nodes[0].children: refers to node 7, but the file has 1"),
        ("/nodes/0/children", json!([-1]), "nodes[0].children: bad JSON: expected a whole number"),
        ("/nodes/0/mesh", json!(0), "nodes[0].mesh: refers to mesh 0"),
        ("/nodes/0/rotation", json!([0, 0, 0, 0]), "nodes[0].rotation: is not a rotation"),
        (
            "/nodes",
            json!([{ "scale": [1e60, 1, 1] }, { "scale": [1e60, 1, 1], "children": [0] }]),
            "nodes[0]: its place",
        ),
        ("/skins", json!([{ "joints": [3] }]), "skins[0].joints: refers to node 3"),
        ("/buffers/0/uri", json!("keys.bin"), "buffers[0]: cannot read `keys.bin`: no such file"),
        ("/buffers/0/uri", json!("%2Fkeys.bin"), "is not a path relative to the rig"),
        ("/buffers/0/uri", json!("file:keys.bin"), "is not a path relative to the rig"),
        ("/buffers/0/uri", json!("data:;base64,!"), "not valid base64"),
        ("/bufferViews/1/byteLength", json!(u32::MAX), "bufferViews[1]: needs 4294967295 bytes"),
        ("/bufferViews/1/byteStride", json!(4), "accessors[1]: its elements take 12 bytes"),
        ("/accessors/1/count", json!(3), "accessors[1]: its 3 elements run past the end"),
        ("/accessors/1/count", json!(1), "channels[0]: its 2 times need 2 values, not 1 (in clip `Clip`)"),
        ("/accessors/0/count", json!(0), "accessors[0]: has no keys"),
        ("/accessors/1/type", json!("VEC2"), "have 2 numbers, where 3 are needed"),
        ("/accessors/1/sparse", sparse, "sparse index 0 is out of range or order"),
        ("/animations/0/channels/0/sampler", json!(1), "animations[0].channels[0]: refers to sampler 1"),
        ("/animations/0/channels/0/target/node", json!(1), "animations[0].channels[0]: refers to node 1"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "animations[0].samplers[0].interpolation"),
    ];
    for (pointer, value, expected) in cases {
        assert_refused(&Gltf::sliding().with(pointer, value).glb(), expected);
    }
}

#[test]
fn bad_keys_are_refused() {
    let file = |times: &[f32], w: f32| {
        Gltf::new(json!([{}])).keyed(0, "rotation", "LINEAR", times, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, w]).glb()
    };
    assert_refused(&file(&[1.0, 1.0], 1.0), "key times must increase");
    assert_refused(&file(&[1.0, 0.5], 1.0), "1 s is followed by 0.5 s");
    assert_refused(&file(&[0.0, f32::INFINITY], 1.0), "accessors[0]: element 1 is not a finite number");
    assert_refused(&file(&[0.0, 1.0], f32::NAN), "accessors[1]: element 1 is not a finite number");
    assert_refused(&file(&[0.0, 1.0], 0.0), "not a rotation");
}

#[test]
fn small_files_that_would_decode_to_a_huge_size_are_refused() {
    let zeros = Gltf::sliding().with("/accessors/1/bufferView", json!(null));
    assert_refused(&zeros.clone().with("/accessors/1/count", json!(u32::MAX)).glb(), "more than 33554432 numbers");
    assert_refused(&zeros.with("/accessors/1/count", json!(6_000_000)).glb(), "more than 16777216 numbers");

    let packed = Gltf::sliding().compressed("EXT_meshopt_compression", 1, &[0; 24], 12, "NONE");
    let count = "/bufferViews/1/extensions/EXT_meshopt_compression/count";
    assert_refused(&packed.clone().with(count, json!(u32::MAX)).glb(), "would decompress to over 256 MiB");
    assert_refused(&packed.with(count, json!(100_000)).glb(), "bufferViews[1]: its meshopt data cannot be decoded");

    assert_refused(&Gltf::new(json!(vec![json!({}); 65_537])).glb(), "nodes: there are more than 65536");
    assert_refused(format!(r#"{{"nodes": [{}"#, "{},".repeat(2_000_001)).as_bytes(), "more than 4000000 values");
}

#[test]
fn faults_are_reported_together() {
    let file = Gltf::sliding().with("/nodes/0/children", json!([7])).with("/accessors/0/count", json!(0));
    let places: Vec<_> = load(&file.glb()).unwrap_err().errors.into_iter().map(|error| error.place).collect();
    assert_eq!(places, ["nodes[0].children", "accessors[0]"]);
}
