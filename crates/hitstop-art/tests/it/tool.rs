//! The tool, as its users run it.

use hitstop_art::{ART_DIR, BOSS_DIR, KEEP_SOURCE, RIGS_DIR, build, build_level};
use std::{fs, path::Path};

#[test]
fn the_committed_rigs_are_what_the_tool_writes() {
    let built = build(Path::new(ART_DIR)).unwrap();
    assert_eq!(built.len(), fs::read_dir(RIGS_DIR).unwrap().count(), "each file in rigs/ needs a source");
    for (name, bytes) in built {
        let committed = fs::read(Path::new(RIGS_DIR).join(&name)).unwrap();
        assert!(committed == bytes, "{name} is stale: run `cargo run -p hitstop-art --example write`");
    }
}

#[test]
fn the_committed_level_is_what_the_tool_writes() {
    let committed = fs::read(Path::new(BOSS_DIR).join("levels/keep.glb")).unwrap();
    assert!(committed == build_level(KEEP_SOURCE).unwrap(), "run `cargo run -p hitstop-art --example write`");
}

#[test]
fn a_mistake_in_a_clip_is_named() {
    for (clip, cause) in [
        ("0 = 'stance'\n9 = 'stanse'", "in the clip `wave`: there is no pose `stanse`"),
        ("0 = 'stance'\nnine = 'stance'", "`nine` is not a frame number"),
        ("3 = 'stance'\n9 = 'stance'", "needs a key on frame 0"),
        ("like = 'waive'", "there is no clip `waive`"),
        ("0 = 'a'\n9 = 'a'\n[poses.a]\nfrom = 'a'", "the pose `a` starts from itself"),
    ] {
        let art = tempfile::tempdir().unwrap();
        let write = |folder: &str, file: &str, text: &str| {
            fs::create_dir_all(art.path().join(folder)).unwrap();
            fs::write(art.path().join(folder).join(file), text).unwrap();
        };
        let read = |file: &str| fs::read_to_string(Path::new(ART_DIR).join(file)).unwrap();
        write("models", "brawler.toml", &read("models/brawler.toml"));
        ["common.toml", "rifle.toml"]
            .into_iter()
            .for_each(|file| write("motion", file, &read(&format!("motion/{file}"))));
        write("motion", "brawler.toml", &format!("{}\n[clips.wave]\n{clip}", read("motion/brawler.toml")));
        let error = format!("{:#}", build(art.path()).unwrap_err());
        assert!(error.contains(cause), "{error}");
    }
}
