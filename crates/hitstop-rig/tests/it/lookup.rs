//! Finding bones and clips.

use crate::builder::Gltf;
use hitstop_rig::Rig;
use serde_json::json;

fn rig() -> Rig {
    let names = ["mixamorig:RightHand", "a:Foot", "b:Foot", "Head", "old:Head", "0", "Spine", "Spine", ""];
    let nodes = names.map(|name| json!({ "name": name }));
    Gltf::new(json!(nodes)).with("/animations/0/name", json!("Armature|Punch")).rig()
}

#[test]
fn a_bone_is_found_by_name_then_suffix_then_index() {
    let found = ["mixamorig:RightHand", "RightHand", "Head", "b:Foot", "0", "8"].map(|query| rig().find_bone(query));
    assert_eq!(found, [0, 0, 3, 2, 5, 8].map(Ok));
}

#[test]
fn two_matches_are_an_error_that_lists_them() {
    let message = |query| rig().find_bone(query).unwrap_err().message;
    assert_eq!(message("Foot"), "`Foot` matches 2 bones: `a:Foot` (index 1), `b:Foot` (index 2)");
    assert_eq!(message("Spine"), "`Spine` matches 2 bones: `Spine` (index 6), `Spine` (index 7)");
}

#[test]
fn a_miss_suggests_near_names() {
    let help = |query| rig().find_bone(query).unwrap_err().help;
    for query in ["right_hand", "RigthHand"] {
        assert_eq!(help(query), "did you mean `mixamorig:RightHand`?");
    }
    assert_eq!(help("Tentacle"), "`hitstop rig FILE` lists the bones");
    assert!(help("9").starts_with("use an index from 0 to 8"));
}

#[test]
fn clips_are_found_likewise() {
    assert_eq!(["Armature|Punch", "Punch", "0"].map(|query| rig().find_clip(query)), [0, 0, 0].map(Ok));
    assert_eq!(rig().find_clip("punch").unwrap_err().help, "did you mean `Armature|Punch`?");
    assert!(rig().clip_at(1).is_err());
}
