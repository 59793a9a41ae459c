//! A rig on disk, and the files that must go with it into a pack.

use crate::error::quoted;
use crate::files::{ASSET_ENDINGS, resolve};
use crate::{Error, Errors};
use hitstop_rig::{LoadError, MAX_FILE_BYTES, Rig};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// How far above a rig its textures may lie, and how deep in a folder its clips.
const MAX_LEVELS: usize = 3;
const MAX_VISITS: usize = 10_000;

/// A rig that was read from a glTF file, or from a folder with a model and a file for each clip.
#[derive(Debug)]
pub struct RigSource {
    rig: Rig,
    shown: String,
    title: String,
    reader: Reader,
    /// The file with the meshes, from the reader's folder.
    model: String,
    is_folder: bool,
    notes: Vec<String>,
}

/// A rig's files at their places in a pack.
pub(super) struct Copied<'a> {
    /// What `rig.file` says.
    pub path: String,
    pub files: BTreeMap<String, Cow<'a, [u8]>>,
}

impl RigSource {
    /// Reads a `.glb` or `.gltf` file, or a folder of them.
    ///
    /// # Errors
    /// If it cannot be read, or [`Rig::load`] or [`Rig::load_folder`] refuses it.
    pub fn open(path: &Path) -> Result<Self, Errors> {
        let shown = path.display().to_string();
        let unreadable =
            |why| Error::in_file(&shown, format!("cannot read this: {why}"), "name a glTF file or a folder");
        let refused = |refusal: LoadError| -> Errors {
            refusal.errors.iter().map(|error| Error::in_file(&shown, placed(error), &error.help)).collect()
        };
        let is_folder = path.is_dir();
        let mut reader =
            Reader { folder: if is_folder { path.into() } else { path.with_file_name("") }, ..Reader::default() };
        let (rig, model, notes) = if is_folder {
            let paths = list(path).map_err(unreadable)?;
            let found =
                Rig::load_folder(paths.iter().map(String::as_str), |path| reader.keep(path)).map_err(refused)?;
            reader.kept.retain(|path, _| !crate::model::is_gltf(path) || found.used.contains(path));
            (found.rig, found.model, found.notes)
        } else {
            let bytes = read(path).map_err(unreadable)?;
            let rig = Rig::load(&bytes, |path| reader.keep(path)).map_err(refused)?;
            // Whatever the file was called, a pack knows it by its ending.
            let model = if bytes.starts_with(b"glTF") { "model.glb" } else { "model.gltf" };
            reader.kept.insert(model.into(), bytes);
            (rig, model.into(), Vec::new())
        };
        let named = if path.file_stem().is_some() { path.into() } else { path.canonicalize().unwrap_or_default() };
        let title = named.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Self { rig, shown, title, reader, model, is_folder, notes })
    }

    /// Its nodes and clips.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// Which of a folder's files were passed over, and why.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn title(&self) -> &str {
        &self.title
    }

    pub(super) fn error(&self, cause: &str, help: &str) -> Error {
        Error::in_file(&self.shown, cause, help)
    }

    /// The rig's files and images under `folder`, nested as deep as their paths climb with `..`.
    pub(super) fn copy_into(&self, folder: &str, notes: &mut Vec<String>) -> Result<Copied<'_>, Error> {
        let mut files = Vec::new();
        for (path, bytes) in &self.reader.kept {
            let help = "export the rig as one .glb file";
            let refuse = |why| self.error(&format!("{} cannot go into a pack: {why}", quoted(path)), help);
            self.may_copy(path).map_err(refuse)?;
            files.push((path.clone(), Cow::Borrowed(&bytes[..])));
        }
        let (beside, mut total) = (&self.model[..self.model.rfind('/').map_or(0, |slash| slash + 1)], 0);
        for image in self.rig.asset().files().into_iter().filter(|file| !file.required) {
            let path = format!("{beside}{}", image.path);
            match self.may_copy(&path).and_then(|()| self.reader.read(&path, &mut total)) {
                Ok(bytes) => files.push((path, bytes.into())),
                Err(why) => notes.push(format!("The image {} is left out: {why}.", quoted(&path))),
            }
        }
        let levels = files.iter().filter_map(|(path, _)| climb(path)).max().unwrap_or(0);
        let folder = format!("{folder}{}", "/model".repeat(levels));
        let placed = files.into_iter().filter_map(|(path, bytes)| Some((resolve(&format!("{folder}/{path}"))?, bytes)));
        let files = placed.collect();
        Ok(Copied { path: if self.is_folder { folder } else { format!("{folder}/{}", self.model) }, files })
    }

    /// A server sends its pack to every player, so a downloaded rig must not pull in just any file.
    fn may_copy(&self, path: &str) -> Result<(), String> {
        let ending = |path: &Path| path.extension().map(|ending| ending.to_string_lossy().to_ascii_lowercase());
        let real = self.reader.folder.join(path).canonicalize().unwrap_or_else(|_| path.into());
        if !ending(path.as_ref()).is_some_and(|own| ASSET_ENDINGS.contains(&&*own) && ending(&real) == Some(own)) {
            Err("it is not a glTF file, a .bin file or an image".into())
        } else if path.split('/').any(|part| part.starts_with('.') && !matches!(part, "." | "..")) {
            Err("it is hidden".into())
        } else {
            climb(path).map(drop).ok_or_else(|| format!("it lies more than {MAX_LEVELS} folders above the rig"))
        }
    }
}

fn placed(error: &hitstop_rig::Error) -> String {
    if error.place.is_empty() { error.message.clone() } else { format!("{}: {}", error.place, error.message) }
}

/// How many folders a relative path leads up, if that is within the limit.
fn climb(path: &str) -> Option<usize> {
    (0..=MAX_LEVELS).find(|&levels| resolve(&format!("{}{path}", "in/".repeat(levels))).is_some())
}

#[derive(Debug, Default)]
struct Reader {
    folder: PathBuf,
    kept: BTreeMap<String, Vec<u8>>,
    kept_bytes: usize,
}

impl Reader {
    fn read(&self, path: &str, total: &mut usize) -> Result<Vec<u8>, String> {
        let too_much = || format!("the rig's files hold more than {} MiB in all", MAX_FILE_BYTES >> 20);
        if *total > MAX_FILE_BYTES {
            return Err(too_much());
        }
        let bytes = read(&self.folder.join(path)).map_err(|why| why.to_string())?;
        *total += bytes.len();
        if *total > MAX_FILE_BYTES { Err(too_much()) } else { Ok(bytes) }
    }

    fn keep(&mut self, path: &str) -> Result<Vec<u8>, String> {
        if !self.kept.contains_key(path) {
            let mut total = self.kept_bytes;
            let bytes = self.read(path, &mut total);
            self.kept_bytes = total;
            self.kept.insert(path.into(), bytes?);
        }
        Ok(self.kept[path].clone())
    }
}

/// Reads at most enough for the loader to see that a file is too large. A device or a pipe might never end.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files in a folder and those below it, but for hidden ones.
fn list(root: &Path) -> io::Result<Vec<String>> {
    let (mut files, mut folders, mut visits) = (Vec::new(), vec![String::new()], 0);
    while let Some(folder) = folders.pop() {
        for entry in root.join(&folder).read_dir()? {
            let (entry, depth) = (entry?, folder.matches('/').count());
            visits += 1;
            if visits > MAX_VISITS {
                return Err(io::Error::other(format!("it holds more than {MAX_VISITS} files")));
            }
            match (entry.file_name().to_string_lossy(), entry.file_type()?.is_dir()) {
                (name, _) if name.starts_with('.') => {}
                (name, true) => folders.extend((depth < MAX_LEVELS).then(|| format!("{folder}{name}/"))),
                (name, false) => files.push(format!("{folder}{name}")),
            }
        }
    }
    Ok(files)
}
