//! The size of the visible character.

use crate::builder::{Gltf, assert_near};
use serde_json::json;

/// Two vertices: one on joint 0, and one shared with joint 1, which has risen by 2 since it was bound.
pub(crate) fn skinned() -> Gltf {
    let mesh_node = json!({ "mesh": 0, "skin": 0, "translation": [50, 0, 0] });
    let mut file = Gltf::new(json!([{ "children": [1] }, { "translation": [0, 3, 0] }, mesh_node]));
    let position = file.floats(3, &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    let joints = file.accessor("VEC4", 5121, 2, &[0, 0, 0, 0, 0, 1, 0, 0]);
    let weights = file.floats(4, &[1.0, 0.0, 0.0, 0.0, 0.25, 0.75, 0.0, 0.0]);
    let bind = |y| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, y, 0.0, 1.0];
    let binds = file.floats(16, &[bind(0.0), bind(-1.0)].concat());
    let attributes = json!({ "POSITION": position, "JOINTS_0": joints, "WEIGHTS_0": weights });
    file.with("/meshes", json!([{ "primitives": [{ "attributes": attributes }] }]))
        .with("/skins", json!([{ "joints": [0, 1], "inverseBindMatrices": binds }]))
        .with("/accessors/0/min", json!([0, 0, 0]))
        .with("/accessors/0/max", json!([1, 1, 1]))
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let rig = skinned().rig();
    assert_near(rig.bounds().unwrap().max, [1.0, 2.5, 1.0]);
    assert_eq!(rig.surface(&rig.rest_pose()).iter().map(|point| point.node).collect::<Vec<_>>(), [Some(0), Some(1)]);
    assert_eq!(rig.nodes().iter().map(|node| node.is_joint).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn a_rigid_mesh_follows_its_node() {
    assert_near(skinned().with("/nodes/2/skin", json!(null)).rig().bounds().unwrap().max, [51.0, 1.0, 1.0]);
}

#[test]
fn a_draco_mesh_counts_as_its_declared_box() {
    let file = skinned()
        .with("/accessors/0/bufferView", json!(null))
        .with("/meshes/0/primitives/0/extensions", json!({ "KHR_draco_mesh_compression": {} }));
    assert_near(file.rig().bounds().unwrap().size(), [1.0, 1.0, 1.0]);
}

#[test]
fn without_a_mesh_in_the_scene_the_nodes_count() {
    assert_near(skinned().with("/scenes", json!([{ "nodes": [0] }])).rig().bounds().unwrap().max, [50.0, 3.0, 0.0]);
}
