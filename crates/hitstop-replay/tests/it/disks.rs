//! A disk that fails stops the recording, and never the match.

use crate::support::{boxers, open, trial};
use hitstop_replay::{Error, Recorder, Setting};
use std::io::{self, Write};
use std::sync::{Arc, Mutex, mpsc};

/// Takes so many bytes, and is then full.
struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut held = self.0.lock().unwrap();
        match bytes.len().min(self.1 - held.len()) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            fits => held.write(&bytes[..fits]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Plays a minute, which must go as it does without a recording, and gives the errors.
fn play(waits: bool, disk: impl FnOnce() -> io::Result<Disk> + Send + 'static) -> Vec<Error> {
    let (rules, mut errors) = (boxers(4), Vec::new());
    let trial = trial(&rules, 3600);
    let mut host = trial.host(rules.clone());
    let mut recorder = Recorder::start(&mut host, Setting { waits, ..Setting::default() }, disk).unwrap();
    let report = trial.run_on(host, |played| errors.extend(recorder.record(played, |_| None).err()));
    assert_eq!(report, trial.run(rules, |_| ()));
    assert!(recorder.close().unwrap().is_none());
    errors
}

#[test]
fn a_full_disk_stops_the_recording_and_what_was_written_opens() {
    let held = Arc::<Mutex<Vec<u8>>>::default();
    let disk = Disk(held.clone(), 6000);
    let errors = play(true, || Ok(disk));
    assert!(matches!(&errors[..], [Error::Io(error)] if error.kind() == io::ErrorKind::StorageFull), "{errors:?}");
    let mut replay = open(&held.lock().unwrap()).unwrap();
    assert!(!replay.is_closed() && replay.verify(&boxers(4)).unwrap().is_exact());
}

#[test]
fn a_disk_that_hangs_stops_the_recording() {
    let (_hold, hang) = mpsc::channel::<Disk>();
    let errors = play(false, move || hang.recv().map_err(io::Error::other));
    assert!(matches!(errors[..], [Error::Slow]), "{errors:?}");
}

#[test]
fn no_file_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..5 {
        let (mut file, path) = hitstop_replay::create_in(&folder.path().join("new")).unwrap();
        file.write_all(b"kept").unwrap();
        assert!(hitstop_replay::create(&path).is_err() && std::fs::read(path).unwrap() == b"kept");
    }
    assert_eq!(folder.path().join("new").read_dir().unwrap().count(), 5);
}
