//! Files as people really save them, and folders as they really are.

use crate::{BOXER, YARD, pack_with};
use hitstop_pack::Pack;
use std::fs;

#[test]
fn a_file_works_however_it_was_saved_or_typed() {
    let rules = |text: &str| {
        let rules = pack_with(&[("characters/a.toml", text)]).unwrap().compile("ARENA", Some("Yard")).unwrap();
        format!("{:?}", (rules.kinds, rules.moves, rules.hitboxes))
    };
    let variants = [
        format!("\u{feff}{BOXER}"),
        BOXER.replace('\n', "\r\n"),
        BOXER.to_uppercase(),
        BOXER.replace("12", "12.0").replace("= 3", "= 3.0"),
        BOXER.replace("12", "'0.2s'").replace("'4-6'", "[4, 6]"),
        BOXER.replace("12", "'12 f'").replace("4-6", "4 - 6"),
    ];
    variants.iter().for_each(|variant| assert_eq!(rules(variant), rules(BOXER), "{variant}"));
    let hash = |text: &str| pack_with(&[("characters/a.toml", text)]).unwrap().hash().to_owned();
    assert!(
        hash(&variants[0]) == hash(BOXER) && hash(&variants[1]) == hash(BOXER) && hash(&variants[2]) != hash(BOXER)
    );
}

#[test]
fn a_file_that_would_be_passed_over_or_misread_is_named() {
    let utf16: Vec<u8> = [0xFF, 0xFE].into_iter().chain(BOXER.bytes().flat_map(|byte| [byte, 0])).collect();
    for (path, bytes, words) in [
        ("characters/b.toml", utf16.as_slice(), "UTF-8"),
        ("characters/b.toml.txt", b"", "`.txt`"),
        ("character/b.toml", b"", "`characters`"),
        ("Characters/A.toml", b"", "letter case"),
        ("../b.toml", b"", "not a path inside"),
    ] {
        let errors = pack_with(&[(path, bytes)]).unwrap_err().to_string();
        assert!(errors.contains(path) && errors.contains(words), "{errors}");
    }
}

#[test]
fn only_a_packs_own_files_are_read() {
    let root = tempfile::tempdir().unwrap();
    let dir = root.path().join("pack");
    for (path, text) in [
        ("pack.toml", "format = 1"),
        ("arenas/yard.toml", YARD),
        ("keys.toml", "x"),
        (".git/a.bin", "x"),
        ("../secret.bin", "x"),
    ] {
        fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
        fs::write(dir.join(path), text).unwrap();
    }
    assert_eq!(
        Pack::open(&dir).unwrap().files().map(|(path, _)| path).collect::<Vec<_>>(),
        ["arenas/yard.toml", "pack.toml"]
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(root.path().join("secret.bin"), dir.join("leak.bin")).unwrap();
        assert!(Pack::open(&dir).unwrap_err().to_string().contains("leads out of the pack"));
    }
}
