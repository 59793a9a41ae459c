//! Which files belong to a pack, and the limits on them.

use crate::bake::Memo;
use crate::error::{Error, is_unprintable};
use crate::model::Loaded;
use crate::report::nearest;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};

/// The default pack.
pub(crate) static DEFAULT_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/default.rs"));

const MAX_FILES: usize = 4096;
const MAX_BYTES: u64 = 256 << 20;
const MAX_TOML_BYTES: u64 = 1 << 20;
const MAX_ALL_TOML_BYTES: u64 = 16 << 20;
const MAX_PATH_BYTES: usize = 255;
pub(crate) const MAX_DEPTH: usize = 8;

const TOML_FOLDERS: [&str; 5] = ["characters", "moves", "arenas", "modes", "scenarios"];
pub(crate) const ASSET_ENDINGS: [&str; 8] = ["glb", "gltf", "bin", "png", "jpg", "jpeg", "webp", "ktx2"];

pub(crate) struct File {
    pub path: String,
    pub bytes: Cow<'static, [u8]>,
    pub model: OnceLock<Result<Loaded, hitstop_rig::LoadError>>,
}

/// A pack's files, by path in lower case: a pack must mean the same on every file system.
#[derive(Default)]
pub(crate) struct Files {
    by_path: BTreeMap<String, File>,
    pub folder_rigs: FolderRigs,
    pub memo: Memo,
}

/// The folders that have been read as one rig, by path in lower case.
type FolderRigs = Mutex<BTreeMap<String, Result<Loaded, hitstop_rig::LoadError>>>;

impl Files {
    /// The file at a path as a designer or an exporter wrote it.
    pub(crate) fn get(&self, path: &str) -> Option<&File> {
        self.by_path.get(&resolve(path)?.to_ascii_lowercase())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &File> {
        self.by_path.values()
    }

    pub(crate) fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for field in self.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]) {
            hasher.update((field.len() as u64).to_le_bytes());
            hasher.update(field);
        }
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// The path without `.` and `..`, unless it leads out of the pack.
pub(crate) fn resolve(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            part => parts.push(part),
        }
    }
    (!path.starts_with(['/', '\\']) && !path.contains(':')).then(|| parts.join("/"))
}

/// Gathers a pack's files from wherever they come.
#[derive(Default)]
pub(crate) struct Collector {
    pub files: Files,
    pub errors: Vec<Error>,
    bytes: u64,
    toml_bytes: u64,
}

impl Collector {
    /// Adds each file of the default pack that is `wanted`, unless there is one with its path.
    pub(crate) fn add_default(&mut self, wanted: impl Fn(&str) -> bool) -> Result<(), Error> {
        for &(path, bytes) in DEFAULT_FILES.iter().filter(|(path, _)| wanted(path)) {
            if self.files.get(path).is_none() {
                self.add(path, bytes.len() as u64, || Ok(bytes.into()))?;
            }
        }
        Ok(())
    }

    /// Adds a file if it is part of a pack, and only then calls `read`. An `Err` means that the pack is too large.
    pub(crate) fn add(
        &mut self,
        path: &str,
        size: u64,
        read: impl FnOnce() -> Result<Cow<'static, [u8]>, Error>,
    ) -> Result<(), Error> {
        let key = path.to_ascii_lowercase();
        let is_toml = key.ends_with(".toml");
        match self.admits(path, &key, size) {
            Ok(false) => {}
            Ok(true) => {
                self.count(path, size, is_toml)?;
                match read().map(|bytes| if is_toml { plain_lines(bytes) } else { bytes }) {
                    Ok(bytes) => {
                        drop(self.files.by_path.insert(key, File { path: path.into(), bytes, model: OnceLock::new() }))
                    }
                    Err(error) => self.errors.push(error),
                }
            }
            Err(error) => self.errors.push(error),
        }
        if self.files.by_path.len() + self.errors.len() > MAX_FILES {
            return Err(too_large(path, &format!("{MAX_FILES} files")));
        }
        Ok(())
    }

    fn admits(&self, path: &str, key: &str, size: u64) -> Result<bool, Error> {
        let refuse = |message: &str, help: &str| Err(Error::in_file(path, message, help));
        if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return refuse("this is not a path inside a pack", "give it from the pack's folder, with no `.` or `..`");
        }
        if !belongs(key).map_err(|help| Error::in_file(path, "this file would not be read", help))? {
            return Ok(false);
        }
        if path.len() > MAX_PATH_BYTES || path.contains(['\\', ':']) || path.contains(is_unprintable) {
            return refuse("not every system can store this path", "use under 256 bytes, with no `\\` or `:`");
        }
        if path.matches('/').count() > MAX_DEPTH {
            return refuse(&format!("it is more than {MAX_DEPTH} folders deep"), "move it nearer to pack.toml");
        }
        if let Some(other) = self.files.by_path.get(key) {
            return refuse(&format!("{} has the same path, letter case apart", other.path), "rename or remove one");
        }
        if key.ends_with(".toml") && size > MAX_TOML_BYTES {
            return refuse("a TOML file can hold at most 1 MiB", "split it, with `extends` or files in moves/");
        }
        Ok(true)
    }

    fn count(&mut self, path: &str, size: u64, is_toml: bool) -> Result<(), Error> {
        self.bytes = self.bytes.saturating_add(size);
        self.toml_bytes += if is_toml { size } else { 0 };
        if self.bytes > MAX_BYTES {
            return Err(too_large(path, "256 MiB"));
        }
        if self.toml_bytes > MAX_ALL_TOML_BYTES { Err(too_large(path, "16 MiB of TOML")) } else { Ok(()) }
    }
}

pub(crate) fn too_large(path: &str, limit: &str) -> Error {
    let help = "move what the game does not need out of the pack's folder";
    Error::in_file(path, format!("with this, the pack holds more than {limit}"), help)
}

/// Whether a file is part of a pack, or the fix for one that was probably meant to be.
///
/// A server sends its whole pack to every player, so other TOML files, such as settings, are left out.
fn belongs(path: &str) -> Result<bool, String> {
    if path.split('/').any(|part| part.starts_with('.')) {
        return Ok(false);
    }
    let (folder, name) = path.split_once('/').unwrap_or_default();
    let is_known = TOML_FOLDERS.contains(&folder);
    match path.rsplit_once('.').unwrap_or_default() {
        (_, ending) if ASSET_ENDINGS.contains(&ending) => Ok(true),
        (stem, "txt") if is_known && stem.ends_with(".toml") => Err("take `.txt` off its name".into()),
        ("pack", "toml") => Ok(true),
        (_, "toml") if is_known && folder != "scenarios" && name.contains('/') => Err(format!("move it to {folder}/")),
        (_, "toml") if is_known => Ok(true),
        (_, "toml") if folder != "models" => {
            nearest(folder, TOML_FOLDERS).map_or(Ok(false), |meant| Err(format!("name its folder `{meant}`")))
        }
        _ => Ok(false),
    }
}

/// Without a byte order mark or carriage returns, so that a pack has one hash however it was saved or checked out.
fn plain_lines(bytes: Cow<'static, [u8]>) -> Cow<'static, [u8]> {
    match str::from_utf8(&bytes) {
        Ok(text) if text.contains(['\u{feff}', '\r']) => {
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n").into_bytes().into()
        }
        _ => bytes,
    }
}
