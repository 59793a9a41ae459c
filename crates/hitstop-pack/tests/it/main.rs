//! Packs, written as designers write them.

mod bodies;
mod default;
mod errors;
mod files;
mod gltf;
mod manual;

use hitstop_pack::{Errors, Pack};

const BOXER: &str = "slots.1 = 'jab'\n[moves.jab]\nlength = 12\nhitboxes = { frames = '4-6', damage = 3 }\n";
const YARD: &str = "floor = { size = [30, 30] }\nspawns = [[-3, 0, 0], [3, 0, 0]]\n";

/// The smallest game, with these files added or replaced, checked in full.
fn pack_with(files: &[(&str, impl AsRef<[u8]>)]) -> Result<Pack, Errors> {
    let usual = [("pack.toml", "format = 1"), ("characters/a.toml", BOXER), ("arenas/yard.toml", YARD)];
    let usual = usual.into_iter().filter(|(path, _)| files.iter().all(|(given, _)| given != path));
    let usual = usual.map(|(path, text)| (path, text.as_bytes()));
    let pack = Pack::from_files(usual.chain(files.iter().map(|(path, bytes)| (*path, bytes.as_ref()))))?;
    pack.check().map(|()| pack)
}
