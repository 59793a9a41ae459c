//! Writes the default pack's characters and props as GLB, from shapes and key poses in TOML.
//!
//! Run `cargo run -p hitstop-art --example write` after changing a file in `art/`. The same sources give the same
//! bytes on every target. This crate's `README.md` describes the sources.

mod clip;
mod glb;
mod level;
mod model;
mod pose;
mod scene;
mod skeleton;
mod solve;

pub use level::build_level;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use std::{collections::BTreeMap, fs, path::Path};

/// The folder that holds the sources.
pub const ART_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/art");
/// The folder of the default pack that holds the GLB files.
pub const RIGS_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../hitstop-pack/default/rigs");

/// The source of the boss example's level.
pub const KEEP_SOURCE: &str = include_str!("../art/levels/keep.toml");
/// The pack that has that level, as `levels/keep.glb`.
pub const BOSS_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/boss");

/// Builds one GLB for each file in `art/models`, keyed by its file name.
///
/// # Errors
///
/// A source cannot be read, or names a bone, paint, pose or clip that does not exist.
pub fn build(art: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(art.join("models")).with_context(|| format!("reading {}/models", art.display()))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let bytes = build_model(art, &name, &read(&path)?).with_context(|| format!("building `{name}`"))?;
            files.insert(format!("{name}.glb"), bytes);
        }
    }
    Ok(files)
}

fn build_model(art: &Path, name: &str, model: &model::Model) -> Result<Vec<u8>> {
    let mut motion = clip::Motion::default();
    for file in &model.motion {
        motion.extend(read(&art.join("motion").join(file))?);
    }
    Ok(scene::write(name, &model.surfaces()?, &motion.bake(model.clips.as_deref())?))
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let context = || format!("reading {}", path.display());
    toml::from_str(&fs::read_to_string(path).with_context(context)?).with_context(context)
}
