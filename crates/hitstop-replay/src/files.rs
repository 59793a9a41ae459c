//! New files for replays. None is ever overwritten.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Makes a file that must not exist yet.
///
/// # Errors
/// If it exists, or cannot be made.
pub fn create(path: &Path) -> io::Result<File> {
    File::create_new(path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => io::Error::new(error.kind(), "it exists already, and no file is overwritten"),
        _ => error,
    })
}

/// Makes the folder if need be, and a new file in it that is named by the time: `<seconds since 1970>-<count>.replay`.
///
/// # Errors
/// If either cannot be made.
pub fn create_in(folder: &Path) -> io::Result<(File, PathBuf)> {
    std::fs::create_dir_all(folder)?;
    let (now_s, mut count) = (unix_time_s(), 0u32);
    loop {
        count += 1;
        let path = folder.join(format!("{now_s}-{count}.replay"));
        match create(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            created => return Ok((created?, path)),
        }
    }
}

fn unix_time_s() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
