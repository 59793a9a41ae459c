//! Rewrites the default pack's GLB files from the sources in `art/`.

use std::{fs, path::Path};

fn main() -> anyhow::Result<()> {
    let rigs = Path::new(hitstop_art::RIGS_DIR);
    fs::create_dir_all(rigs)?;
    for (name, bytes) in hitstop_art::build(Path::new(hitstop_art::ART_DIR))? {
        fs::write(rigs.join(&name), &bytes)?;
        println!("{name}: {} bytes", bytes.len());
    }
    Ok(())
}
