//! Recording. A thread of its own compresses and writes, so that no disk can hold up a match.

use crate::capture::{self, Capture};
use crate::container::{self, kind};
use crate::schema::{Header, Name, Names, Second};
use crate::tracks::{Changes, Tables};
use crate::{Error, NEAR_MISS_M};
use hitstop_net::{Host, Played};
use hitstop_sim::{CharacterId, EventKind, Rules};
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// How far the disk can fall behind.
const MAX_WAITING_SECONDS: usize = 20;
/// A larger world is hashed less often than each second, since that makes a tick late.
const MONSTERS_HASHED_PER_S: usize = 5000;
/// A key is written after this much change, and no less than four times its own size. That bounds both the time of a
/// seek and the keys' share of the file.
const BYTES_BETWEEN_KEYS: usize = 32 << 10;

/// What a recording needs to know beside its host.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// The hash of the pack that the rules came from.
    pub pack_hash: String,
    /// The room's name, on a server.
    pub room: String,
    /// Whether to wait for the disk. That is for a match on a virtual clock, which nobody is playing.
    pub waits: bool,
}

/// Writes a replay as its match goes, a second at a time. Dropping it closes the replay, without waiting.
pub struct Recorder {
    rules: Arc<Rules>,
    capture: Capture,
    seconds: usize,
    names: Names,
    waits: bool,
    /// `None` once the recording has stopped.
    writer: Option<(SyncSender<Job>, Closing)>,
}

struct Job {
    names: Names,
    second: Second,
    changes: Vec<Changes>,
    ticks: u16,
    is_last: bool,
}

/// A replay whose last seconds may still be on their way to the disk.
#[must_use]
pub struct Closing(
    // The mutex makes a recorder `Sync`, as a Bevy resource must be.
    Mutex<Receiver<io::Result<()>>>,
);

impl Recorder {
    /// Starts to record a host that has played no tick yet, and has it report near misses. `open` runs on the
    /// recorder's own thread.
    ///
    /// # Errors
    /// If that thread cannot be started.
    pub fn start<W: Write>(
        host: &mut Host,
        Setting { pack_hash, room, waits }: Setting,
        open: impl FnOnce() -> io::Result<W> + Send + 'static,
    ) -> Result<Self, Error> {
        let started =
            Header { pack_hash, room, seed: host.seed(), first_tick: host.world().tick.0, ..Header::default() };
        let ((jobs, waiting), (done, outcome)) = (mpsc::sync_channel(MAX_WAITING_SECONDS), mpsc::channel());
        let rules = host.rules().clone();
        std::thread::Builder::new().name("hitstop-replay".into()).spawn(move || {
            // The outcome goes first, so that it is there when the queue is found to be closed.
            let _ = done.send(open().and_then(|out| write(out, &capture::header(&rules, started), &waiting)));
        })?;
        host.explain(Some(NEAR_MISS_M));
        let (rules, writer) = (host.rules().clone(), Some((jobs, Closing(Mutex::new(outcome)))));
        Ok(Self { rules, capture: Capture::new(), seconds: 0, names: Names::default(), waits, writer })
    }

    /// Adds the host's next tick. `name_of` is asked what each who joins is called.
    ///
    /// # Errors
    /// Once, if the disk has failed or fallen 20 s behind. The recording has then stopped, and what was written opens.
    pub fn record<'a>(
        &mut self,
        played: Played,
        name_of: impl Fn(CharacterId) -> Option<&'a str>,
    ) -> Result<(), Error> {
        if self.writer.is_none() {
            return Ok(());
        }
        let joined = played.events.iter().filter(|it| it.kind == EventKind::Joined).filter_map(|it| it.source.owner);
        self.names.names.extend(joined.filter_map(|id| Some(Name { character: id.get(), name: name_of(id)?.into() })));
        self.capture.add(played, &self.rules);
        if self.capture.ticks < self.rules.mode.tick_hz {
            return Ok(());
        }
        self.seconds += 1;
        let is_hashed = self.seconds.is_multiple_of(1 + self.rules.arena.monsters.len() / MONSTERS_HASHED_PER_S);
        self.send(is_hashed.then(|| played.world.hash()), false)
    }

    /// Ends the replay; `None` if the recording had stopped already.
    ///
    /// # Errors
    /// As [`record`](Self::record).
    pub fn close(&mut self) -> Result<Option<Closing>, Error> {
        self.send(None, true)?;
        Ok(self.writer.take().map(|(_, closing)| closing))
    }

    fn send(&mut self, hash: Option<u64>, is_last: bool) -> Result<(), Error> {
        let Some((jobs, closing)) = self.writer.take() else { return Ok(()) };
        let (ticks, (second, changes)) = (self.capture.ticks, self.capture.finish(hash));
        let job = Job { names: std::mem::take(&mut self.names), second, changes, ticks, is_last };
        match if self.waits { jobs.send(job).map_err(TrySendError::from) } else { jobs.try_send(job) } {
            Ok(()) => self.writer = Some((jobs, closing)),
            Err(TrySendError::Full(_)) => return Err(Error::Slow),
            Err(TrySendError::Disconnected(_)) => closing.wait(Duration::ZERO)?,
        }
        Ok(())
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Whoever wants to hear of an error calls `close`.
        let _ = self.close();
    }
}

impl Closing {
    /// Waits until all is written.
    ///
    /// # Errors
    /// If writing failed; or [`Error::Slow`] if it still goes on, and then it can be asked again.
    pub fn wait(&self, patience: Duration) -> Result<(), Error> {
        match self.0.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(patience) {
            Ok(outcome) => Ok(outcome?),
            Err(RecvTimeoutError::Timeout) => Err(Error::Slow),
            Err(RecvTimeoutError::Disconnected) => Err(io::Error::other("the writer has ended").into()),
        }
    }
}

fn write(mut out: impl Write, header: &Header, jobs: &Receiver<Job>) -> io::Result<()> {
    container::write_start(&mut out)?;
    container::write(&mut out, kind::HEADER, 0, header)?;
    let (mut tables, mut changed_bytes, mut key_bytes) = (Tables::default(), 0, 0);
    for Job { names, mut second, changes, ticks, is_last } in jobs {
        changes.into_iter().for_each(|changes| changes.add_tracks(&mut second.tracks));
        if !names.names.is_empty() {
            container::write(&mut out, kind::NAMES, 0, &names)?;
        }
        if ticks > 0 {
            changed_bytes += container::write(&mut out, kind::SECOND, ticks, &second)?;
        }
        if is_last {
            return container::write(&mut out, kind::END, 0, &()).map(drop);
        }
        tables.shift(&second.tracks, 0, ticks);
        if changed_bytes >= BYTES_BETWEEN_KEYS.max(4 * key_bytes) {
            (changed_bytes, key_bytes) = (0, container::write(&mut out, kind::KEY, 0, &tables.key())?);
        }
    }
    Ok(())
}
