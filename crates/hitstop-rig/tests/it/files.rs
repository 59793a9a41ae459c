//! The forms that a sound file can take.

use crate::builder::{Gltf, assert_near, load, pose};
use base64::prelude::*;
use hitstop_rig::{ExternalFile, Rig};
use serde_json::json;

#[track_caller]
fn assert_slides(rig: &Rig) {
    assert_near(pose(rig, 0, 0.5).world[0].translation, [1.0, 0.0, 0.0]);
}

#[test]
fn text_with_a_bom_crlf_and_a_data_uri_loads() {
    let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(Gltf::sliding().binary));
    let text = format!("\u{feff}{:#}\n", Gltf::sliding().with("/buffers/0/uri", json!(uri)).json).replace('\n', "\r\n");
    assert_slides(&load(text.as_bytes()).unwrap());
}

#[test]
fn integers_may_be_written_as_decimals() {
    assert_slides(&Gltf::sliding().with("/accessors/1/count", json!(2.0)).rig());
}

#[test]
fn the_resolver_gets_decoded_paths_and_only_for_buffers() {
    let images = json!([{ "uri": "maps\\sk%C3%ADn.png" }, { "uri": "C:\\skin.png" }, { "uri": "data:;base64,AQI=" }]);
    let file = Gltf::sliding().with("/buffers/0/uri", json!("my%20keys.bin")).with("/images", images);
    let mut asked = Vec::new();
    let resolver = |path: &str| {
        asked.push(path.to_owned());
        Ok(file.binary.clone())
    };
    let rig = Rig::load(file.json.to_string().as_bytes(), resolver).unwrap();
    assert_slides(&rig);
    assert_eq!(asked, ["my keys.bin"]);
    let listed = [("maps/skín.png", false), ("my keys.bin", true)];
    assert_eq!(rig.asset().files(), listed.map(|(path, required)| ExternalFile { path: path.into(), required }));
    let image = |index| rig.asset().image(index, |path| Ok(path.into())).ok().map(Vec::from);
    assert_eq!([0, 1, 2].map(image), [Some("maps/skín.png".into()), None, Some(vec![1, 2])]);
}

#[test]
fn what_moves_no_bone_is_no_reason_to_refuse() {
    let mut file = Gltf::sliding()
        .with("/extensionsRequired", json!(["KHR_draco_mesh_compression", "KHR_texture_basisu", "ACME_unknown"]))
        .with("/images", json!([{ "uri": "absent.ktx2" }]))
        .with("/textures", json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]))
        .with("/meshes", json!([{ "primitives": [{ "attributes": { "POSITION": 99 } }] }]))
        .with("/nodes/0/mesh", json!(0));
    for target in [json!({ "path": "rotation" }), json!({ "node": 0, "path": "weights" }), json!({ "path": "pointer" })]
    {
        file.push("/animations/0/channels", json!({ "sampler": 0, "target": target }));
    }
    assert_slides(&file.rig());
}
