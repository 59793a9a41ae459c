//! Notices when a pack's folder changes, and reads it again.

use hitstop_pack::{Errors, Pack};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

const PERIOD: Duration = Duration::from_millis(150);
/// As deep as a pack can be.
const MAX_DEPTH: usize = 9;

/// Its thread ends when it is dropped.
pub(crate) struct Watcher {
    packs: Receiver<Result<Pack, Errors>>,
    _alive: Sender<()>,
}

impl Watcher {
    /// The folder is read at once too, since it may have changed before now.
    pub(crate) fn new(folder: PathBuf) -> Self {
        let ((sender, packs), (alive, dropped)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            let mut seen = None;
            loop {
                let now = Some(stamps(&folder, MAX_DEPTH));
                if seen != now {
                    seen = now;
                    let _ = sender.send(Pack::open(&folder));
                }
                if dropped.recv_timeout(PERIOD) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
        });
        Self { packs, _alive: alive }
    }

    /// The newest reading since the last call.
    pub(crate) fn poll(&self) -> Option<Result<Pack, Errors>> {
        self.packs.try_iter().last()
    }
}

/// Each file that is not hidden, with its size and when it last changed.
fn stamps(folder: &Path, depth: usize) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let of_entry = |entry: std::fs::DirEntry| match std::fs::metadata(entry.path()) {
        Ok(data) if data.is_file() => vec![(entry.path(), data.len(), data.modified().ok())],
        Ok(_) if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) => stamps(&entry.path(), depth - 1),
        _ => Vec::new(),
    };
    shown.flat_map(of_entry).collect()
}
