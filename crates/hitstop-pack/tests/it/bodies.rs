//! From a rig to baked hurtboxes.

use crate::gltf::figure;
use crate::pack_with;
use hitstop_sim::{Rules, Snapshot, Vec3};
use std::sync::Arc;

fn compiled(file: String, rig: &str, root_motion: &str) -> Rules {
    let character = format!(
        "rig = {{ file = 'r.gltf', {rig} }}\nslots.1 = 'm'
        hurtboxes = {{ head.bone = 'Head', hand = {{ bone = 4, offset = [0, 0, 0.1] }} }}
        moves.m = {{ length = 30, clip = {{ name = 'Swing', root_motion = '{root_motion}' }} }}"
    );
    pack_with(&[("r.gltf", file), ("characters/a.toml", character)]).unwrap().compile("arena", None).unwrap()
}

/// Checks where the head and the hand are at the end of the move.
#[track_caller]
fn assert_ends_at(rules: &Rules, wanted: [[f32; 3]; 2]) {
    let (body, mut end) = (&rules.kinds[0].body, Snapshot::of(rules.moves[0].stages[0].clip));
    end.slots[0].time = u16::MAX;
    for (name, wanted) in ["head", "hand"].into_iter().zip(wanted) {
        let found = body.pose(&end)[body.hurtboxes.iter().position(|hurtbox| hurtbox.name == name).unwrap()].a;
        assert!(found.abs_diff_eq(wanted.into(), 1e-4), "{name} is at {found}");
    }
}

#[test]
fn a_scaled_armature_and_a_mirrored_joint_import_correctly_and_joints_without_keys_stay_at_rest() {
    for (scale, mirror) in [(1.0, 1.0), (0.01, 1.0), (100.0, 1.0), (1.0, -1.0), (0.01, -1.0)] {
        assert_ends_at(&compiled(figure(scale, mirror), "scale = 1", "drop"), [[0.0, 1.8, 0.0], [0.7, 1.4, 0.1]]);
    }
}

#[test]
fn a_rig_is_turned_and_scaled_once_and_offsets_stay_in_metres() {
    assert_ends_at(
        &compiled(figure(0.01, 1.0), "height = 3.6, facing = '-z'", "drop"),
        [[0.0, 3.6, 0.0], [-1.4, 2.8, -0.1]],
    );
}

#[test]
fn root_motion_is_dropped_or_kept_or_moves_the_body() {
    assert_ends_at(&compiled(figure(1.0, 1.0), "scale = 1", "keep"), [[0.0, 1.8, 2.0], [0.7, 1.4, 2.1]]);
    let rules = compiled(figure(1.0, 1.0), "scale = 1", "move");
    assert_ends_at(&rules, [[0.0, 1.8, 0.0], [0.7, 1.4, 0.1]]);
    let velocities = &rules.moves[0].stages[0].lunge.as_ref().unwrap().velocities;
    assert!((velocities.iter().sum::<Vec3>() / 60.0).abs_diff_eq(Vec3::Z * 2.0, 1e-4));
}

#[test]
fn characters_share_poses_only_where_they_would_bake_the_same() {
    let first = "rig = { file = 'r.gltf', scale = 1 }\nslots.1 = 'm'
        hurtboxes = { head.bone = 'Head', hand = { bone = 4, offset = [0, 0, 0.1] } }
        [moves.m]
        length = 30
        clip = { name = 'Swing', root_motion = 'keep' }
        hitboxes = { frames = '9-12', bone = 4, offset = [0, 0.2, 0], damage = 1 }";
    let compiled = |a: &str, b: &str| {
        let files = [("r.gltf", figure(1.0, 1.0)), ("s.gltf", figure(1.0, -1.0))];
        let files = [&files[..], &[("characters/a.toml", a.into()), ("characters/b.toml", b.into())]].concat();
        pack_with(&files).unwrap().compile("arena", None).unwrap()
    };
    let last = |rules: &Rules| format!("{:?} {:?}", rules.kinds[1].body, rules.hitboxes.last());
    let twins = compiled(first, first);
    assert!(Arc::ptr_eq(&twins.kinds[0].body.clips[0].hurtboxes, &twins.kinds[1].body.clips[0].hurtboxes));
    for (from, to) in [
        ("r.gltf", "s.gltf"),
        ("scale = 1", "scale = 2"),
        ("slots", "scale = 2\nslots"),
        ("0.1]", "0.3]"),
        ("'Head'", "4"),
        ("'keep'", "'drop'"),
        ("'keep'", "'keep', to = 20"),
        ("length = 30", "length = 40"),
        ("12', bone = 4", "12', bone = 'Head'"),
        ("0.2, 0]", "0.4, 0]"),
    ] {
        let changed = first.replace(from, to);
        let (beside_first, beside_twin) = (last(&compiled(first, &changed)), last(&compiled(&changed, &changed)));
        assert!(beside_first == beside_twin && beside_first != last(&twins), "{to}");
    }
}

#[test]
fn without_a_rig_there_are_six_capsules_which_a_stage_overrides_frame_by_frame() {
    let character =
        "slots.1 = 'm'\nmoves.m = { length = 10, poses = { frames = '4-5', head = { offset = [0, 9, 0] } } }";
    let rules = pack_with(&[("characters/a.toml", character)]).unwrap().compile("arena", None).unwrap();
    let body = &rules.kinds[0].body;
    assert_eq!(
        body.hurtboxes.iter().map(|hurtbox| hurtbox.radius_m).collect::<Vec<_>>(),
        [0.35, 0.25, 0.14, 0.14, 0.18, 0.18]
    );
    let is_raised = |frame: &u32| {
        let mut moment = Snapshot::of(rules.moves[0].stages[0].clip);
        moment.slots[0].time = ((frame - 1) * 65_535 / 10) as u16;
        body.pose(&moment)[1].a.y > 8.9
    };
    assert_eq!((1..=10).filter(is_raised).collect::<Vec<_>>(), [4, 5]);
}
