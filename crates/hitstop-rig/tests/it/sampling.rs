//! Each rule of the glTF specification that a pose depends on, with values worked out from the rule.

use crate::builder::{Gltf, assert_near, bytes_of, pose};
use glam::DVec3;
use hitstop_rig::Transform;
use serde_json::json;
use std::f32::consts::FRAC_1_SQRT_2 as HALF;

/// A shoulder, with a hand one unit along its X axis.
fn arm() -> Gltf {
    Gltf::new(json!([{ "children": [1] }, { "translation": [1, 0, 0] }]))
}

const QUARTER_TURN: [f32; 8] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, HALF, HALF];
/// Where the hand is a third of the way through a quarter turn about Z.
const AT_30_DEGREES: [f64; 3] = [0.866_025, 0.5, 0.0];

#[test]
fn step_keys_hold_until_the_next() {
    let file = arm().keyed(0, "scale", "STEP", &[0.0, 0.1, 1.0], &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 3.0, 3.0, 3.0]);
    assert_eq!([0.099, 0.1, 0.999, 1.0].map(|time| file.place(1, time).x), [1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn linear_keys_are_interpolated() {
    assert_near(Gltf::sliding().place(0, 0.5), [1.0, 0.0, 0.0]);
}

#[test]
fn rotations_turn_evenly_and_the_short_way() {
    for sign in [1.0, -1.0] {
        let keys = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, sign * HALF, sign * HALF];
        assert_near(arm().keyed(0, "rotation", "LINEAR", &[0.0, 3.0], &keys).place(1, 1.0), AT_30_DEGREES);
    }
}

#[test]
fn cubic_tangents_are_scaled_by_the_time_between_keys() {
    let keys = [9.0, 1.0, 3.0, -1.0, 5.0, 9.0].map(|x| [x, 0.0, 0.0]).concat();
    let file = arm().keyed(0, "translation", "CUBICSPLINE", &[1.0, 3.0], &keys);
    // 1/2 × 1 + 1/8 × 2 × 3 + 1/2 × 5 - 1/8 × 2 × -1
    assert_eq!([0.0, 2.0, 4.0].map(|time| file.place(0, time).x), [1.0, 4.0, 5.0]);
}

#[test]
fn cubic_rotations_are_normalised() {
    let keys = [&[0.0; 4], &QUARTER_TURN[..4], &[0.0; 8], &QUARTER_TURN[4..], &[0.0; 4]].concat();
    let file = arm().keyed(0, "rotation", "CUBICSPLINE", &[0.0, 1.0], &keys);
    assert_near(file.place(1, 0.5), [HALF.into(), HALF.into(), 0.0]);
}

#[test]
fn each_channel_is_clamped_to_its_own_keys() {
    let file = Gltf::sliding().keyed(0, "scale", "LINEAR", &[3.0, 5.0], &[2.0, 2.0, 2.0, 4.0, 4.0, 4.0]);
    let at = |time| (file.pose(time).local[0].translation.x, file.pose(time).local[0].scale.x);
    assert_eq!([-1.0, 1.0, 4.0, 9.0].map(at), [(0.0, 2.0), (2.0, 2.0), (4.0, 3.0), (4.0, 4.0)]);
    assert_eq!((file.rig().clips()[0].start, file.rig().clips()[0].end), (0.0, 5.0));
}

#[test]
fn joints_without_keys_stay_at_rest() {
    let rig = arm().keyed(0, "translation", "LINEAR", &[0.0], &[0.0, 5.0, 0.0]).rig();
    let mut pose = rig.rest_pose();
    pose.local[1].translation = DVec3::ZERO;
    rig.sample(0, 0.0, &mut pose);
    assert_near(pose.world[1].translation, [1.0, 5.0, 0.0]);
    assert_eq!(rig.clips()[0].nodes().collect::<Vec<_>>(), [0]);
}

#[test]
fn an_armature_scaled_by_a_hundredth_gives_metres() {
    let armature = json!({ "scale": [0.01, 0.01, 0.01], "rotation": [HALF, 0, 0, HALF], "children": [0] });
    let file = Gltf::new(json!([{}, armature])).keyed(0, "translation", "STEP", &[0.0], &[20.0, 0.0, -150.0]);
    assert_near(file.place(0, 0.0), [0.2, 1.5, 0.0]);
}

#[test]
fn a_joint_scaled_by_minus_one_mirrors_its_arm() {
    let mut file = arm().keyed(0, "rotation", "LINEAR", &[0.0, 3.0], &QUARTER_TURN);
    file.push("/nodes", json!({ "scale": [-1, 1, 1], "children": [0] }));
    let hand = file.pose(1.0).world[1];
    assert_near(hand.translation, [-AT_30_DEGREES[0], 0.5, 0.0]);
    assert!(Transform::from_matrix(hand).matrix().abs_diff_eq(hand, 1e-12));
}

#[test]
fn matrix_nodes_are_exact_even_when_sheared_or_flat() {
    let place = |matrix: [i32; 16]| arm().with("/nodes/0/matrix", json!(matrix)).place(1, 0.0);
    assert_near(place([0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]), [5.0, 2.0, 0.0]);
    assert_near(place([1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]), [1.0, 1.0, 0.0]);
    assert_near(place([0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7, 1]), [0.0, 0.0, 7.0]);
}

#[test]
fn a_keyed_matrix_node_keeps_what_is_not_keyed() {
    let file = arm().with("/nodes/0/matrix", json!([0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]));
    assert_near(file.keyed(0, "translation", "STEP", &[0.0], &[0.0, 0.0, 3.0]).place(1, 0.0), [0.0, 2.0, 3.0]);
}

#[test]
fn strides_skip_what_lies_between_elements() {
    let mut file = arm();
    let view = file.view(&bytes_of(&[0.0, 0.0, 0.0, 0.0, 2.0, 4.0, 6.0, 8.0]));
    let mut accessor = |shape, offset| {
        let fields =
            json!({ "bufferView": view, "byteOffset": offset, "type": shape, "componentType": 5126, "count": 2 });
        file.push("/accessors", fields)
    };
    let (input, output) = (accessor("SCALAR", 0), accessor("VEC3", 4));
    file.channel(0, "translation", "LINEAR", input, output);
    assert_near(file.with("/bufferViews/0/byteStride", json!(16)).place(0, 1.0), [2.0, 3.0, 4.0]);
}

#[test]
fn sparse_values_replace_a_view_or_zeros() {
    let mut file = arm().keyed(0, "translation", "LINEAR", &[0.0, 2.0], &[2.0; 6]);
    let (indices, values) = (file.view(&[1, 0]), file.view(&bytes_of(&[4.0, 6.0, 8.0])));
    let indices = json!({ "bufferView": indices, "componentType": 5123 });
    let file =
        file.with("/accessors/1/sparse", json!({ "count": 1, "indices": indices, "values": { "bufferView": values } }));
    assert_near(file.place(0, 1.0), [3.0, 4.0, 5.0]);
    assert_near(file.with("/accessors/1/bufferView", json!(null)).place(0, 1.0), [2.0, 3.0, 4.0]);
}

#[test]
fn normalised_integers_are_scaled() {
    let cases: [(u32, &[u8], [f32; 2]); 4] = [
        (5120, &[0x80, 127], [-1.0, 1.0]),
        (5121, &[51, 255], [0.2, 1.0]),
        (5122, &[0, 0x80, 0xff, 0x7f], [-1.0, 1.0]),
        (5123, &[0x33, 0x33, 0xff, 0xff], [0.2, 1.0]),
    ];
    for (component, bytes, expected) in cases {
        let mut file = arm();
        file.accessor("VEC2", component, 1, bytes);
        assert_eq!(
            file.with("/accessors/0/normalized", json!(true)).rig().asset().floats(0).unwrap().numbers,
            expected
        );
    }
}

#[test]
fn meshopt_clips_are_decoded_with_their_filters() {
    use meshoptimizer_rs::codec::{ExpMode, encode_filter_exp, encode_filter_quat};
    let slide = [0.0, 0.0, 0.0, 0.0, 0.0, 6.0];
    let rotations = encode_filter_quat(2, 8, 16, &QUARTER_TURN, &mut Default::default()).unwrap();
    let places = encode_filter_exp(2, 12, 20, &slide, ExpMode::Separate, &mut Default::default()).unwrap();
    for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
        let file = arm()
            .keyed(0, "rotation", "LINEAR", &[0.0, 0.0], &[0.0; 8])
            .keyed(0, "translation", "LINEAR", &[0.0, 3.0], &[0.0; 6])
            .with("/accessors/1/componentType", json!(5122))
            .with("/accessors/1/normalized", json!(true))
            .compressed(extension, 0, &bytes_of(&[0.0, 3.0]), 4, "NONE")
            .compressed(extension, 1, &rotations, 8, "QUATERNION")
            .compressed(extension, 3, &places, 12, "EXPONENTIAL");
        assert_near(file.place(1, 1.0), [AT_30_DEGREES[0], 0.5, 2.0]);
        assert_eq!(file.rig().asset().files(), []);
    }
}

#[test]
fn a_subset_poses_its_nodes_and_their_ancestors_only() {
    let mut file = arm().keyed(0, "rotation", "LINEAR", &[0.0, 3.0], &QUARTER_TURN);
    file.push("/nodes", json!({}));
    let rig = file.keyed(2, "translation", "STEP", &[0.0], &[1.0, 1.0, 1.0]).rig();
    let (whole, mut part) = (pose(&rig, 0, 1.0), rig.rest_pose());
    rig.sample_subset(0, 1.0, &rig.subset([1]), &mut part);
    assert_eq!(part.world[..2], whole.world[..2]);
    assert_ne!(part.world[2], whole.world[2]);
}

#[test]
fn a_very_deep_hierarchy_needs_no_stack() {
    let link = |index: usize| json!({ "translation": [0, 1, 0], "children": Vec::from_iter(index.checked_sub(1)) });
    assert_near(Gltf::new((0..60_000).map(link).collect()).place(0, 0.0), [0.0, 60_000.0, 0.0]);
}

/// Run on each target, this shows that they agree to the bit.
#[test]
fn poses_have_the_same_bits_everywhere() {
    let rig = crate::mutation::varied().rig();
    let numbers = (0..200).flat_map(|step| pose(&rig, 0, f64::from(step) / 61.0).world).flat_map(|m| m.to_cols_array());
    let hash =
        numbers.fold(0_u64, |hash, number| (hash.rotate_left(7) ^ number.to_bits()).wrapping_mul(0x100_0000_01b3));
    assert_eq!(hash, 13_579_459_333_060_069_449);
}
