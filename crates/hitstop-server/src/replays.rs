//! A replay of each room, in the operator's folder.

use crate::{Error, Observer, RoomInfo, Roster};
use hitstop_net::{Host, Played};
use hitstop_replay::{Closing, Recorder, Setting};
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) struct Replays {
    folder: PathBuf,
    pack_hash: String,
    /// Those of rooms that have closed, with their names, until they are on the disk.
    closing: Mutex<Vec<(String, Closing)>>,
}

struct Recording {
    room: String,
    recorder: Recorder,
    replays: Arc<Replays>,
}

impl Replays {
    /// Finds out now, and not when the first match starts, whether the folder takes files.
    pub(crate) fn open(folder: &Path, pack_hash: &str) -> Result<Arc<Self>, Error> {
        let tried = hitstop_replay::create_in(folder).and_then(|(_, path)| std::fs::remove_file(path));
        tried.map_err(|error| Error::file(folder, error))?;
        Ok(Arc::new(Self { folder: folder.into(), pack_hash: pack_hash.into(), closing: Mutex::default() }))
    }

    pub(crate) fn record(self: &Arc<Self>, room: &RoomInfo, host: &mut Host) -> Option<Box<dyn Observer>> {
        let setting = Setting { pack_hash: self.pack_hash.clone(), room: room.name.clone(), waits: false };
        let (folder, name) = (self.folder.clone(), room.name.clone());
        let open = move || {
            let (file, path) = hitstop_replay::create_in(&folder)?;
            tracing::info!(room = name, file = %path.display(), "recording");
            Ok(file)
        };
        let recorder = Recorder::start(host, setting, open).inspect_err(|error| report(&room.name, error)).ok()?;
        Some(Box::new(Recording { room: room.name.clone(), recorder, replays: self.clone() }))
    }

    /// Waits for the replays that are still to be written.
    pub(crate) fn close(&self, patience: Duration) {
        let deadline = Instant::now() + patience;
        for (room, closing) in std::mem::take(&mut *self.closing.lock()) {
            if let Err(error) = closing.wait(deadline.saturating_duration_since(Instant::now())) {
                report(&room, &error);
            }
        }
    }
}

impl Observer for Recording {
    fn tick(&mut self, played: Played, roster: &Roster) {
        if let Err(error) = self.recorder.record(played, |id| roster.get(&id)?.name.as_deref()) {
            report(&self.room, &error);
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        let own = self.recorder.close().inspect_err(|error| report(&self.room, error)).unwrap_or(None);
        let mut closing = self.replays.closing.lock();
        closing.extend(own.map(|own| (self.room.clone(), own)));
        closing.retain(|(room, closing)| match closing.wait(Duration::ZERO) {
            Err(hitstop_replay::Error::Slow) => true,
            ended => {
                ended.unwrap_or_else(|error| report(room, &error));
                false
            }
        });
    }
}

fn report(room: &str, error: &hitstop_replay::Error) {
    tracing::error!(room, %error, "recording stopped");
}
