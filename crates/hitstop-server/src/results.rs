//! Match results, as lines of JSON. A thread of their own writes them, so that no disk can hold up a match.

use crate::Error;
use parking_lot::Mutex;
use serde::Serialize;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

const MAX_WAITING_LINES: usize = 4096;

/// One line of the results.
#[derive(Serialize)]
pub(crate) struct MatchResult<'a> {
    pub room: &'a str,
    pub mode: &'a str,
    pub arena: &'a str,
    pub ended_unix_s: u64,
    pub seconds: f32,
    pub draw: bool,
    pub players: Vec<PlayerResult<'a>>,
}

#[derive(Default, Serialize)]
pub(crate) struct PlayerResult<'a> {
    pub id: u32,
    pub name: Option<&'a str>,
    pub sub: Option<&'a str>,
    pub bot: bool,
    pub character: &'a str,
    pub team: Option<u8>,
    pub won: bool,
    pub left: bool,
    pub kos: u16,
    pub deaths: u16,
    pub stocks: u8,
    pub round_wins: u8,
}

#[derive(Default)]
pub(crate) struct Results(Mutex<Option<Writer>>);

struct Writer {
    lines: SyncSender<String>,
    /// Disconnects when the thread has ended.
    done: Receiver<()>,
}

impl Results {
    pub(crate) fn open(path: Option<&Path>) -> Result<Self, Error> {
        let Some(path) = path else { return Ok(Self::default()) };
        let mut file = open_at_line_start(path).map_err(|error| Error::file(path, error))?;
        let ((lines, waiting), (ended, done)) = (mpsc::sync_channel::<String>(MAX_WAITING_LINES), mpsc::channel());
        std::thread::Builder::new().name("hitstop-results".into()).spawn(move || {
            for line in waiting {
                if let Err(error) = file.write_all(line.as_bytes()) {
                    tracing::error!(%error, result = line, "cannot write a result");
                }
            }
            drop(ended);
        })?;
        Ok(Self(Mutex::new(Some(Writer { lines, done }))))
    }

    /// A result that cannot go in the file goes in the log, whole.
    pub(crate) fn add(&self, result: &MatchResult) {
        let winners: Vec<_> = result.players.iter().filter(|player| player.won).map(|player| player.id).collect();
        tracing::info!(room = result.room, mode = result.mode, ?winners, "match ended");
        let Some(Writer { lines, .. }) = &*self.0.lock() else { return };
        let line = serde_json::to_string(result).expect("a result is plain data") + "\n";
        if lines.try_send(line.clone()).is_err() {
            tracing::error!(result = line, "cannot write a result: the disk does not keep up");
        }
    }

    /// Waits for the lines that are still to be written.
    pub(crate) fn close(&self, patience: Duration) {
        if let Some(Writer { lines, done }) = self.0.lock().take() {
            drop(lines);
            let _ = done.recv_timeout(patience);
        }
    }
}

/// A last line that was cut short must not swallow the next.
fn open_at_line_start(path: &Path) -> io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
