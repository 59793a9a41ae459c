//! Joining without holding up a frame.

use crate::{Error, Invite, Join, Session};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// A [`Session::join`] that runs on a thread of its own. Drop it to give up.
pub struct Joining(Errand<Session>);

impl Joining {
    /// Starts to join.
    pub fn start(invite: Invite, join: Join) -> Self {
        Self(Errand::start(move || Session::join(&invite, join)))
    }

    /// The outcome, once there is one. It is given only once.
    pub fn poll(&mut self) -> Option<Result<Session, Error>> {
        self.0.poll()
    }
}

/// Work that blocks, done elsewhere. The mutex is never locked: it makes a session `Sync`, as a Bevy resource must be.
pub(crate) struct Errand<T>(Option<Mutex<Receiver<Result<T, Error>>>>);

impl<T: Send + 'static> Errand<T> {
    pub(crate) fn start(work: impl FnOnce() -> Result<T, Error> + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        // If no thread starts, the sender is dropped, which `poll` reports.
        let _ = std::thread::Builder::new().name("hitstop-join".into()).spawn(move || drop(sender.send(work())));
        Self(Some(Mutex::new(receiver)))
    }

    pub(crate) fn poll(&mut self) -> Option<Result<T, Error>> {
        let outcome = match self.0.as_mut()?.get_mut().ok()?.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(Error::System("the thread that joins the server failed".into())),
        };
        self.0 = None;
        Some(outcome)
    }
}
