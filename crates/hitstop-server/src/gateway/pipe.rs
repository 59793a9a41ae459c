//! The two bounded queues between a guest's socket and its room.

use super::Request;
use crate::api::ToClient;
use parking_lot::Mutex;
use prost::bytes::{Buf, BufMut, Bytes, BytesMut};
use std::sync::Arc;
use tokio::sync::Notify;

const MAX_WAITING_BYTES: usize = 1 << 20;
/// More than the rate limit lets through in a second, so only a stalled room reaches it.
const MAX_WAITING_REQUESTS: usize = 1024;

/// Messages end to end in a buffer that is used again, each after its length.
#[derive(Default)]
pub(super) struct Frames(pub Vec<u8>);

impl Frames {
    pub(super) fn send<M: ToClient>(&mut self, message: &M) {
        self.0.put_u32(2 + message.encoded_len() as u32);
        self.0.put_u16_le(M::ID);
        message.encode(&mut self.0).expect("a vector grows");
    }

    pub(super) fn send_bytes(&mut self, bytes: &[u8]) {
        self.0.put_u32(bytes.len() as u32);
        self.0.put_slice(bytes);
    }
}

/// A guest's connection to its room.
#[derive(Default)]
pub struct Pipe {
    state: Mutex<State>,
    changed: Notify,
}

#[derive(Default)]
struct State {
    requests: Vec<Request>,
    waiting: BytesMut,
    closed: Option<String>,
}

impl Pipe {
    pub(crate) const STOPPED_READING: &str = "the client has stopped reading";

    /// Passes a request to the room.
    pub fn ask(&self, request: Request) {
        let mut state = self.state.lock();
        if state.requests.len() < MAX_WAITING_REQUESTS {
            return state.requests.push(request);
        }
        drop(state);
        self.close("too many requests wait for the room");
    }

    /// Queues a message from the socket's own end.
    pub(crate) fn answer(&self, message: &impl ToClient) {
        let mut frames = Frames::default();
        frames.send(message);
        self.send(&mut frames);
    }

    /// Queues these messages and empties `frames`.
    pub(super) fn send(&self, frames: &mut Frames) {
        if frames.0.is_empty() {
            return;
        }
        let mut state = self.state.lock();
        if state.waiting.len() + frames.0.len() > MAX_WAITING_BYTES {
            state.closed.get_or_insert_with(|| Self::STOPPED_READING.into());
        } else if state.closed.is_none() {
            state.waiting.put_slice(&frames.0);
        }
        frames.0.clear();
        self.changed.notify_one();
    }

    pub(super) fn take_requests(&self, requests: &mut Vec<Request>) {
        requests.append(&mut self.state.lock().requests);
    }

    /// Takes the messages that wait.
    pub fn take_messages(&self) -> impl Iterator<Item = Bytes> + use<> {
        let mut bytes = self.state.lock().waiting.split().freeze();
        std::iter::from_fn(move || bytes.try_get_u32().ok().map(|length| bytes.split_to(length as usize)))
    }

    /// Ends the connection. The first reason is kept.
    pub(crate) fn close(&self, reason: impl ToString) {
        self.state.lock().closed.get_or_insert_with(|| reason.to_string());
        self.changed.notify_one();
    }

    pub(crate) fn why_closed(&self) -> Option<String> {
        self.state.lock().closed.clone()
    }

    /// Waits until there is a message, or it is closed.
    pub(crate) async fn changed(&self) {
        self.changed.notified().await;
    }
}

/// The room's end of a [`Pipe`], which closes when this is dropped.
pub struct RoomEnd(pub Arc<Pipe>);

impl std::ops::Deref for RoomEnd {
    type Target = Pipe;

    fn deref(&self) -> &Pipe {
        &self.0
    }
}

impl Drop for RoomEnd {
    fn drop(&mut self) {
        self.close("the room has closed");
    }
}

#[test]
fn a_queue_that_nobody_empties_stays_bounded() {
    let (pipe, mut frames) = (Pipe::default(), Frames::default());
    for _ in 0..3000 {
        frames.send_bytes(&[0; 1020]);
        pipe.send(&mut frames);
    }
    assert_eq!((pipe.take_messages().count(), pipe.why_closed().as_deref()), (1024, Some(Pipe::STOPPED_READING)));
}
