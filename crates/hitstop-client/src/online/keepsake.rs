//! A player's own secret on disk, for a game that is killed and started again.

use crate::{Error, Invite, Secret};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

const HEADING: &str = "hitstop resume secret\n";
const MAX_BYTES: u64 = 4096;

/// The file, locked. The system drops the lock of a process that is killed.
pub(super) struct Keepsake {
    file: File,
    path: PathBuf,
    contents: String,
}

impl Keepsake {
    /// `None` if another session has it. A file that holds anything else is refused, and left as it is.
    pub(super) fn open(path: &Path) -> Result<Option<Self>, Error> {
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.read(true).write(true).create(true).truncate(false).open(path).map_err(failed(path))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(failed(path)(error)),
        }
        let mut contents = String::new();
        (&file).take(MAX_BYTES).read_to_string(&mut contents).map_err(failed(path))?;
        if !contents.is_empty() && !contents.starts_with(HEADING) {
            return Err(failed(path)(io::Error::other("it holds something else")));
        }
        Ok(Some(Self { file, path: path.to_owned(), contents }))
    }

    /// The secret, if it was given under this invite. No other server gets to see it.
    pub(super) fn read(&self, invite: &Invite) -> Option<Secret> {
        self.contents.strip_prefix(&preface(invite)).map(|secret| secret.trim_end().into())
    }

    pub(super) fn write(&mut self, invite: &Invite, secret: &Secret) -> Result<(), Error> {
        let (file, text) = (&mut self.file, format!("{}{}\n", preface(invite), secret.expose()));
        let written = file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(text.as_bytes()));
        written.map_err(failed(&self.path))
    }
}

fn preface(invite: &Invite) -> String {
    format!("{HEADING}{}\n", Invite { secret: None, ..invite.clone() })
}

fn failed(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::System(format!("cannot keep the resume secret in {}: {error}", path.display()))
}
