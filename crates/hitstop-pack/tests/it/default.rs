//! The embedded pack.

use hitstop_pack::Pack;

#[test]
fn the_default_pack_has_no_errors_and_every_mode_compiles_in_every_arena() {
    let pack = Pack::embedded();
    pack.check().unwrap();
    for mode in pack.modes() {
        for arena in pack.arenas(&mode.name) {
            let rules = pack.compile(&mode.name, Some(&arena.name)).unwrap();
            assert_eq!(rules.kinds[0].name, pack.characters(&mode.name)[0].name);
        }
    }
}

#[test]
fn the_embedded_pack_is_its_folder() {
    let on_disk = Pack::open(concat!(env!("CARGO_MANIFEST_DIR"), "/default")).unwrap();
    assert_eq!(on_disk.hash(), Pack::embedded().hash());
}
