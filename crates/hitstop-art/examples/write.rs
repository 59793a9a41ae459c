//! Rewrites the default pack's GLB files, and the boss example's level, from the sources in `art/`.

use std::{fs, path::Path};

fn main() -> anyhow::Result<()> {
    let rigs = Path::new(hitstop_art::RIGS_DIR);
    fs::create_dir_all(rigs)?;
    for (name, bytes) in hitstop_art::build(Path::new(hitstop_art::ART_DIR))? {
        fs::write(rigs.join(&name), &bytes)?;
        println!("{name}: {} bytes", bytes.len());
    }
    fs::write(
        Path::new(hitstop_art::BOSS_DIR).join("levels/keep.glb"),
        hitstop_art::build_level(hitstop_art::KEEP_SOURCE)?,
    )?;
    Ok(())
}
