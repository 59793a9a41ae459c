//! The replay of a match on this machine.

use crate::Error;
use hitstop_net::{Host, Played};
use hitstop_replay::{Recorder, Setting};
use hitstop_sim::CharacterId;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long the end of a session waits for the disk.
const CLOSING_TIME: Duration = Duration::from_secs(3);

pub(crate) struct Recording {
    pub path: PathBuf,
    /// Why it stopped, until that has been told.
    pub error: Option<Error>,
    recorder: Recorder,
}

impl Recording {
    pub(crate) fn start(folder: &Path, pack_hash: &str, host: &mut Host) -> Result<Self, Error> {
        let failed =
            |error: hitstop_replay::Error| Error::System(format!("cannot record in {}: {error}", folder.display()));
        let (file, path) = hitstop_replay::create_in(folder).map_err(|error| failed(error.into()))?;
        let setting = Setting { pack_hash: pack_hash.into(), ..Setting::default() };
        Ok(Self { path, error: None, recorder: Recorder::start(host, setting, || Ok(file)).map_err(failed)? })
    }

    pub(crate) fn add(&mut self, played: Played, names: &BTreeMap<CharacterId, String>) {
        if let Err(error) = self.recorder.record(played, |id| names.get(&id).map(String::as_str)) {
            self.error = Some(Error::System(format!("the recording has stopped: {error}")));
        }
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // If this fails, the replay opens as one that was cut off.
        if let Ok(Some(closing)) = self.recorder.close() {
            let _ = closing.wait(CLOSING_TIME);
        }
    }
}
