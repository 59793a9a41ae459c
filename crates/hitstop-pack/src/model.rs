//! A pack's glTF files, each loaded once.

use crate::error::quoted;
use crate::files::{File, Files, resolve};
use crate::format::Path;
use crate::report::Report;
use hitstop_rig::{Bounds, Pose, Rig};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

#[derive(Clone)]
pub(crate) struct Loaded(Arc<(Rig, Pose, OnceLock<Option<Bounds>>)>);

/// One of a pack's glTF files. A clone shares it.
#[derive(Clone)]
pub struct Model {
    files: Arc<Files>,
    path: Arc<str>,
    loaded: Loaded,
}

impl Model {
    pub(crate) fn load(files: &Arc<Files>, path: &Path, report: &mut Report) -> Option<Self> {
        let file = find(files, path, report)?;
        let load = || {
            let rig = Rig::load(&file.bytes, |relative| read_beside(files, &file.path, relative))?;
            let rest = rig.rest_pose();
            Ok(Loaded(Arc::new((rig, rest, OnceLock::new()))))
        };
        match file.model.get_or_init(load) {
            Ok(loaded) => {
                return Some(Self { files: files.clone(), path: file.path.as_str().into(), loaded: loaded.clone() });
            }
            Err(refusal) => refusal.errors.iter().for_each(|error| {
                let within = if error.place.is_empty() { String::new() } else { format!(", {}", error.place) };
                report.add(path.place, format!("{}{within}: {}", file.path, error.message), &error.help);
            }),
        }
        None
    }

    /// Its path in the pack.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The file's contents.
    pub fn bytes(&self) -> &[u8] {
        &self.files.get(&self.path).expect("it was loaded from there").bytes
    }

    /// Its nodes and clips, and through [`Rig::asset`] its meshes and materials.
    pub fn rig(&self) -> &Rig {
        &self.loaded.0.0
    }

    /// The encoded bytes of one of its images, from inside it or from a file beside it.
    ///
    /// # Errors
    /// If there is no such image, or its file is not in the pack.
    pub fn image(&self, index: usize) -> Result<Cow<'_, [u8]>, hitstop_rig::Error> {
        self.rig().asset().image(index, |relative| read_beside(&self.files, &self.path, relative))
    }

    pub(crate) fn rest(&self) -> &Pose {
        &self.loaded.0.1
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        *self.loaded.0.2.get_or_init(|| self.rig().bounds())
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Model").field(&self.path).finish()
    }
}

fn find<'a>(files: &'a Files, path: &Path, report: &mut Report) -> Option<&'a File> {
    let file = files.get(&path.text);
    if resolve(&path.text).is_none() {
        let help = "copy the file into the pack, and give its path from the pack's folder";
        report.add(path.place, format!("{} is outside the pack", quoted(&path.text)), help);
    } else if file.is_none() {
        let is_model = |path: &&str| [".glb", ".gltf"].iter().any(|ending| path.to_ascii_lowercase().ends_with(ending));
        report.unknown(
            path.place,
            "glTF file",
            &path.text,
            files.iter().map(|file| file.path.as_str()).filter(is_model),
        );
    }
    file
}

fn read_beside(files: &Files, path: &str, relative: &str) -> Result<Vec<u8>, String> {
    let file = files.get(&format!("{path}/../{relative}")).ok_or("it is not in the pack")?;
    Ok(file.bytes.to_vec())
}
