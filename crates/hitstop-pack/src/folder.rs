//! Reads a pack from the file system.

use crate::Error;
use crate::files::{Collector, MAX_DEPTH, too_large};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The most files and folders looked at, whether or not they are part of the pack. Links can make a folder endless.
const MAX_VISITS: usize = 100_000;

pub(crate) fn read(folder: &Path) -> Result<Collector, Error> {
    let shown = folder.display().to_string();
    let help = "name a folder that holds a pack.toml; `hitstop new DIR` makes one";
    let unreadable = |error| Error::in_file(&shown, format!("cannot read this as a pack's folder: {error}"), help);
    let root = folder.canonicalize().map_err(unreadable)?;
    if !names_in(&root).map_err(unreadable)?.iter().any(|name| name.eq_ignore_ascii_case("pack.toml")) {
        return Err(Error::in_file(&shown, "this folder has no pack.toml", help));
    }
    let mut walk = Walk { root: root.clone(), visits: 0, collector: Collector::default() };
    walk.folder(&root, "")?;
    Ok(walk.collector)
}

fn names_in(folder: &Path) -> io::Result<Vec<std::ffi::OsString>> {
    let names = fs::read_dir(folder)?.take(MAX_VISITS + 1).map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort();
    Ok(names)
}

struct Walk {
    root: PathBuf,
    visits: usize,
    collector: Collector,
}

impl Walk {
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), Error> {
        for name in names_in(folder).map_err(|error| unreadable(prefix, &error))? {
            let path = format!("{prefix}{}", name.to_string_lossy());
            self.visits += 1;
            if self.visits > MAX_VISITS {
                return Err(too_large(&path, &format!("{MAX_VISITS} files and folders of any kind")));
            }
            let on_disk = folder.join(name);
            let (real, size) = (self.follow(&on_disk, &path), on_disk.metadata().map_or(0, |found| found.len()));
            if !on_disk.is_dir() {
                self.collector.add(&path, size, || read_file(&real?, size, &path).map(Into::into))?;
                continue;
            }
            match real.and_then(|real| may_enter(real, folder, &path)) {
                Ok(real) => self.folder(&real, &format!("{path}/"))?,
                Err(error) => self.collector.errors.push(error),
            }
        }
        Ok(())
    }

    /// Where a path really leads, which must be in the pack: a server sends what it reads to its players.
    fn follow(&self, on_disk: &Path, path: &str) -> Result<PathBuf, Error> {
        let real = on_disk.canonicalize().map_err(|error| unreadable(path, &error))?;
        let is_hidden = |inside: &Path| inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        if real.strip_prefix(&self.root).map_or(true, is_hidden) {
            return Err(Error::in_file(path, "this link leads out of the pack", "put a copy here instead"));
        }
        Ok(real)
    }
}

fn may_enter(real: PathBuf, parent: &Path, path: &str) -> Result<PathBuf, Error> {
    if parent.starts_with(&real) {
        return Err(Error::in_file(path, "this link leads to a folder that holds it", "remove the link"));
    }
    if path.matches('/').count() >= MAX_DEPTH {
        let message = format!("it is more than {MAX_DEPTH} folders deep");
        return Err(Error::in_file(path, message, "move it nearer to pack.toml, or out of the pack"));
    }
    Ok(real)
}

fn read_file(real: &Path, size: u64, path: &str) -> Result<Vec<u8>, Error> {
    // A pipe or a device might never end.
    if !real.is_file() {
        return Err(Error::in_file(path, "this is not a regular file", "remove it"));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let read = fs::File::open(real).and_then(|file| file.take(size).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &str, error: &io::Error) -> Error {
    Error::in_file(path, format!("cannot read this: {error}"), "mend its permissions or its link, or remove it")
}
