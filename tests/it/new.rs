//! `hitstop new`, on the default pack's own rigs.

use crate::{Ran, hitstop};
use hitstop_pack::Pack;
use serde_json::{Value, json};
use std::f64::consts::FRAC_1_SQRT_2 as HALF;
use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// A rig to change, in a folder of its own. It is saved as a `.gltf` file with its buffer beside it.
struct Studio {
    folder: TempDir,
    gltf: Value,
}

impl Studio {
    fn with(rig: &str) -> Self {
        let (pack, folder) = (Pack::embedded(), tempfile::tempdir().unwrap());
        let glb = pack.file(&format!("rigs/{rig}.glb")).unwrap();
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let mut gltf: Value = serde_json::from_slice(&glb[20..][..length]).unwrap();
        gltf["buffers"][0]["uri"] = json!("../data.bin");
        let studio = Self { folder, gltf };
        studio.write("data.bin", &glb[28 + length..]);
        studio
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn list(&mut self, key: &str) -> &mut Vec<Value> {
        self.gltf[key].as_array_mut().unwrap()
    }

    fn keep_clips(&mut self, names: &[&str]) {
        self.list("animations").retain(|clip| names.contains(&clip["name"].as_str().unwrap()));
    }

    /// Puts the whole scene under a new node.
    fn wrap(&mut self, mut node: Value) {
        node["children"] = self.gltf["scenes"][0]["nodes"].take();
        self.gltf["scenes"][0]["nodes"] = json!([self.list("nodes").len()]);
        self.list("nodes").push(node);
    }

    fn run(&self, rig: &str) -> Ran {
        hitstop(["new", self.path("pack").to_str().unwrap(), "--json", "--rig", self.path(rig).to_str().unwrap()])
    }

    fn import(&self) -> Ran {
        self.write("art/Hero.gltf", self.gltf.to_string());
        self.run("art/Hero.gltf")
    }

    /// With the other characters gone, every hit is by the new one and on it.
    fn leave_it_alone(&self) {
        ["brawler", "pyro"]
            .iter()
            .for_each(|name| fs::remove_file(self.path(&format!("pack/characters/{name}.toml"))).unwrap());
    }

    fn assert_fights(&self) {
        self.leave_it_alone();
        for mode in ["arena", "duel"] {
            let pack = self.path("pack");
            let played =
                hitstop(["sim", "--json", "--seconds", "30", "--mode", mode, "--pack", pack.to_str().unwrap()]).json();
            assert!(played["hits"].as_u64() >= Some(5) && played["desyncs"] == 0, "{mode}: {played}");
        }
    }
}

#[track_caller]
fn guess(ran: &Ran, about: &str) -> String {
    let guesses = ran.json()["character"]["guesses"].take();
    let found = guesses.as_array().and_then(|all| all.iter().find(|guess| guess["about"] == about));
    found.unwrap_or_else(|| panic!("no {about}: {ran:?}"))["choice"].as_str().unwrap().into()
}

#[test]
fn without_a_rig_it_writes_the_default_pack() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(hitstop(["new".as_ref(), folder.path().as_os_str()]).code, Some(0));
    assert_eq!(Pack::open(folder.path()).unwrap().hash(), Pack::embedded().hash());
}

#[test]
fn nothing_is_overwritten() {
    let studio = Studio::with("brawler");
    studio.write("pack/pack.toml", "mine");
    let ran = studio.import();
    assert!(ran.code == Some(1) && ran.stderr.contains("there already"), "{ran:?}");
    assert_eq!(fs::read_dir(studio.path("pack")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(studio.path("pack/pack.toml")).unwrap(), "mine");
}

#[test]
fn a_rig_becomes_the_default_character_and_fights() {
    let studio = Studio::with("brawler");
    let ran = studio.import();
    assert_eq!(["idle", "run", "run_back"].map(|state| guess(&ran, state)), ["`idle`", "`run`", "`walk_back`"]);
    assert_eq!(Pack::open(studio.path("pack")).unwrap().characters("arena")[0].name, "hero");
    studio.assert_fights();
}

#[test]
fn a_new_fighter_holds_its_own_with_no_loop_and_has_kits_for_the_duel_and_the_shootout() {
    let studio = Studio::with("brawler");
    studio.import();
    let pack = studio.path("pack");
    let run = |line: &str| hitstop(line.split(' ').chain(["--json", "--pack", pack.to_str().unwrap()]));
    for mode in ["arena", "duel"] {
        let ran = run(&format!("balance --matches 45 --mode {mode}"));
        let wins = ran.json()["characters"][0]["wins"]["rate"].as_f64();
        assert!(ran.code == Some(0) && wins > Some(0.15), "{mode}: {ran:?}");
    }
    studio.leave_it_alone();
    assert!(run("sim --mode shootout --players 4 --seconds 20").json()["shots_confirmed"].as_u64() > Some(5));
}

/// The hand-made brawler has its hitboxes on these bones.
#[test]
fn hitboxes_go_on_the_limb_that_swings_whatever_the_clip_is_called() {
    for (clip, bone) in [("jab", "hand_l"), ("cross", "hand_r"), ("hook", "hand_l"), ("front_kick", "foot_r")] {
        let mut studio = Studio::with("brawler");
        studio.keep_clips(&[clip]);
        studio.list("animations")[0]["name"] = json!("Attack01");
        let choice = guess(&studio.import(), "slot 1");
        assert!(choice.contains(&format!("`Attack01` with `{bone}`")), "{clip}: {choice}");
    }
}

#[test]
fn units_and_axes_are_found() {
    let plain = guess(&Studio::with("brawler").import(), "slot 2");
    for (node, up, facing) in [
        (json!({ "scale": [100, 100, 100], "rotation": [0, 1, 0, 0] }), "+y", "-z"),
        (json!({ "scale": [0.01, 0.01, 0.01], "rotation": [HALF, 0, 0, HALF] }), "+z", "-y"),
        (json!({ "rotation": [0, HALF, 0, HALF], "translation": [0, -3, 0] }), "+y", "+x"),
    ] {
        let mut studio = Studio::with("brawler");
        studio.wrap(node);
        let ran = studio.import();
        assert_eq!((&*guess(&ran, "up"), &guess(&ran, "facing")[..2]), (up, facing));
        assert!(guess(&ran, "size").starts_with("1.8 m") && guess(&ran, "slot 2") == plain, "{ran:?}");
        studio.assert_fights();
    }
}

#[test]
fn a_rig_without_names_is_read_by_its_shape() {
    let mut studio = Studio::with("brawler");
    studio.keep_clips(&["cross", "run"]);
    studio.wrap(json!({ "rotation": [0, 1, 0, 0] }));
    for key in ["nodes", "animations"] {
        studio.list(key).iter_mut().for_each(|item| drop(item.as_object_mut().unwrap().remove("name")));
    }
    let ran = studio.import();
    assert_eq!([guess(&ran, "run"), guess(&ran, "facing")], ["clip 1", "-z, from how the feet move"]);
    assert!(guess(&ran, "slot 1").contains("clip 0 with bone 11"), "{ran:?}");
    studio.assert_fights();
}

#[test]
fn a_rig_without_an_attack_clip_or_a_mesh_still_fights_and_is_told() {
    let mut studio = Studio::with("golem");
    studio.keep_clips(&["idle", "run"]);
    studio.list("nodes").iter_mut().for_each(|node| drop(node.as_object_mut().unwrap().remove("mesh")));
    let notes = studio.import().json()["character"]["notes"].to_string();
    assert!(
        ["No attack clip", "jump, hit_light, death", "its joints"].iter().all(|gap| notes.contains(gap)),
        "{notes}"
    );
    studio.assert_fights();
}

#[test]
fn a_folder_with_a_file_for_each_clip_gives_the_same_character_as_one_file() {
    let (mut whole, mut split) = (Studio::with("brawler"), Studio::with("brawler"));
    let clips = ["front_kick", "idle", "jab", "run"];
    [&mut whole, &mut split].into_iter().for_each(|studio| studio.keep_clips(&clips));
    for (mut clip, name) in std::mem::take(split.list("animations")).into_iter().zip(clips) {
        let mut file = split.gltf.clone();
        clip["name"] = json!("mixamo.com");
        file["animations"] = json!([clip]);
        split.write(&format!("Hero/{name}.gltf"), file.to_string());
    }
    assert_eq!(split.run("Hero").json()["character"], whole.import().json()["character"]);
    let body = |studio: &Studio| {
        let rules = Pack::open(studio.path("pack")).unwrap().compile("arena", None).unwrap();
        format!("{:?}", rules.kinds.iter().find(|kind| kind.name == "hero").unwrap().body)
    };
    assert!(body(&split) == body(&whole));
    split.assert_fights();
}

#[test]
fn only_a_rigs_own_kinds_of_file_are_copied() {
    let mut studio = Studio::with("brawler");
    let images = ["../skin.png", "../notes.txt", "../.private/photo.png", "missing.png"];
    images[..3].iter().for_each(|path| studio.write(&path[3..], "contents"));
    studio.gltf["images"] = images.map(|uri| json!({ "uri": uri })).into();
    let notes = studio.import().json()["character"]["notes"].to_string();
    assert!(images[1..].iter().all(|path| notes.contains(path)), "{notes}");
    let pack = Pack::open(studio.path("pack")).unwrap();
    let copied: Vec<_> = pack.files().filter_map(|(path, _)| path.strip_prefix("rigs/hero/")).collect();
    assert_eq!(copied, ["data.bin", "model/model.gltf", "skin.png"]);
}

#[test]
fn any_name_stays_a_name() {
    let mut studio = Studio::with("brawler");
    for (index, node) in studio.list("nodes").iter_mut().enumerate() {
        node["name"] = json!(["7", "a\"\n[b]\\", "twin", "\u{1b}[2J\u{7f}", " ", "手 'x'"][index % 6]);
    }
    studio.write("art/Brawler.vrm", studio.gltf.to_string());
    assert_eq!(studio.run("art/Brawler.vrm").json()["character"]["name"], "my_brawler");
    studio.assert_fights();
}

#[test]
fn what_cannot_be_a_fighter_is_refused_and_nothing_is_written() {
    let mut studio = Studio::with("brawler");
    studio.wrap(json!({ "translation": [50, 0, 0] }));
    studio.write("art/far.gltf", studio.gltf.to_string());
    studio.write("point.gltf", json!({ "asset": { "version": "2.0" }, "nodes": [{}] }).to_string());
    studio.write("empty.gltf", json!({ "asset": { "version": "2.0" } }).to_string());
    studio.write("town.gltf", json!({ "asset": { "version": "2.0" }, "nodes": vec![json!({}); 4097] }).to_string());
    studio.write("clips/Punch.fbx", "Kaydara FBX Binary  \0");
    for (rig, cause) in [
        ("art/far.gltf", "far from the file's origin"),
        ("point.gltf", "no body"),
        ("empty.gltf", "no body"),
        ("town.gltf", "4096 nodes"),
        ("clips/Punch.fbx", "Blender"),
        ("clips", "Blender"),
        ("absent.glb", "cannot read"),
    ] {
        let ran = studio.run(rig);
        assert!(ran.code == Some(1) && ran.stderr.contains(cause) && !studio.path("pack").exists(), "{ran:?}");
    }
}
