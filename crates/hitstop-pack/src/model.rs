//! A pack's glTF files, each loaded once.

use crate::error::quoted;
use crate::files::{File, Files, resolve};
use crate::format::Path;
use crate::level::{Fault, Layout};
use crate::report::Report;
use hitstop_rig::{Bounds, LoadError, Pose, Rig};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock, PoisonError};

#[derive(Clone)]
pub(crate) struct Loaded(Arc<Contents>);

struct Contents {
    rig: Rig,
    /// The path of the file with the meshes.
    file: String,
    rest: Pose,
    bounds: OnceLock<Option<Bounds>>,
    layout: OnceLock<Result<Layout, Fault>>,
}

impl Loaded {
    fn new(rig: Rig, file: String) -> Self {
        Self(Arc::new(Contents { rest: rig.rest_pose(), rig, file, bounds: OnceLock::new(), layout: OnceLock::new() }))
    }
}

/// One of a pack's glTF files, or a folder of them that makes one rig. A clone shares it.
#[derive(Clone)]
pub struct Model {
    files: Arc<Files>,
    path: Arc<str>,
    loaded: Loaded,
}

impl Model {
    pub(crate) fn load(files: &Arc<Files>, path: &Path, report: &mut Report) -> Option<Self> {
        let (found, loaded) = match load_folder(files, &path.text) {
            Some(folder) => folder,
            None => load_file(files, find(files, path, report)?),
        };
        match loaded {
            Ok(loaded) => return Some(Self { files: files.clone(), path: found.into(), loaded }),
            Err(refusal) => refusal.errors.iter().for_each(|error| {
                let within = if error.place.is_empty() { String::new() } else { format!(", {}", error.place) };
                report.add(path.place, format!("{found}{within}: {}", error.message), &error.help);
            }),
        }
        None
    }

    /// Its path in the pack.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The contents of the file with the meshes.
    pub fn bytes(&self) -> &[u8] {
        &self.files.get(&self.loaded.0.file).expect("it was loaded from there").bytes
    }

    /// Its nodes and clips, and through [`Rig::asset`] its meshes and materials.
    pub fn rig(&self) -> &Rig {
        &self.loaded.0.rig
    }

    /// The encoded bytes of one of its images, from inside it or from a file beside it.
    ///
    /// # Errors
    /// If there is no such image, or its file is not in the pack.
    pub fn image(&self, index: usize) -> Result<Cow<'_, [u8]>, hitstop_rig::Error> {
        self.rig().asset().image(index, |relative| read_beside(&self.files, &self.loaded.0.file, relative))
    }

    /// The same for each load of it, and unlike that of the pack's other models.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.loaded.0).addr()
    }

    pub(crate) fn rest(&self) -> &Pose {
        &self.loaded.0.rest
    }

    /// What it says as a level. Every mode and arena that uses it shares the triangles.
    pub(crate) fn layout(&self) -> Result<&Layout, &Fault> {
        self.loaded.0.layout.get_or_init(|| Layout::read(self.rig(), self.rest())).as_ref()
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        *self.loaded.0.bounds.get_or_init(|| self.rig().bounds())
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_tuple("Model").field(&self.path).finish()
    }
}

pub(crate) fn is_gltf(path: &str) -> bool {
    [".glb", ".gltf"].iter().any(|ending| path.to_ascii_lowercase().ends_with(ending))
}

fn load_file(files: &Files, file: &File) -> (String, Result<Loaded, LoadError>) {
    let load = || {
        let rig = Rig::load(&file.bytes, |relative| read_beside(files, &file.path, relative))?;
        Ok(Loaded::new(rig, file.path.clone()))
    };
    (file.path.clone(), file.model.get_or_init(load).clone())
}

/// `None` unless the path is a folder of the pack.
fn load_folder(files: &Files, path: &str) -> Option<(String, Result<Loaded, LoadError>)> {
    let folder = resolve(path)?.to_ascii_lowercase();
    let prefix = format!("{folder}/");
    let inside = files.iter().filter(|file| file.path.to_ascii_lowercase().starts_with(&prefix));
    let paths: Vec<_> = inside.map(|file| &file.path[prefix.len()..]).collect();
    if paths.is_empty() {
        return None;
    }
    let load = || {
        let found = Rig::load_folder(paths, |relative| read(files, &format!("{prefix}{relative}")))?;
        Ok(Loaded::new(found.rig, format!("{prefix}{}", found.model)))
    };
    let mut loaded = files.folder_rigs.lock().unwrap_or_else(PoisonError::into_inner);
    Some((folder.clone(), loaded.entry(folder).or_insert_with(load).clone()))
}

fn find<'a>(files: &'a Files, path: &Path, report: &mut Report) -> Option<&'a File> {
    let file = files.get(&path.text);
    if resolve(&path.text).is_none() {
        let help = "copy the file into the pack, and give its path from the pack's folder";
        report.add(path.place, format!("{} is outside the pack", quoted(&path.text)), help);
    } else if file.is_none() {
        report.unknown(
            path.place,
            "glTF file",
            &path.text,
            files.iter().map(|file| file.path.as_str()).filter(|path| is_gltf(path)),
        );
    }
    file
}

fn read_beside(files: &Files, path: &str, relative: &str) -> Result<Vec<u8>, String> {
    read(files, &format!("{path}/../{relative}"))
}

fn read(files: &Files, path: &str) -> Result<Vec<u8>, String> {
    Ok(files.get(path).ok_or("it is not in the pack")?.bytes.to_vec())
}
