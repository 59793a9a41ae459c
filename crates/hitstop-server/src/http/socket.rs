//! The event API's end of a WebSocket.

use super::Visitor;
use crate::admission;
use crate::api::{SJoinAck, SRefused};
use crate::gateway::{Incoming, Pipe};
use crate::rate::Rate;
use crate::room::RoomHandle;
use crate::shared::Shared;
use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use futures_util::SinkExt;
use hitstop_join::{Farewell, JoinRequest, Reason, printable};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tokio::time::{interval, sleep, timeout};

const MAX_MESSAGE_BYTES: usize = 8 << 10;
const READ_BUFFER_BYTES: usize = 1 << 10;
const WRITE_BUFFER_BYTES: usize = 16 << 10;
const PING_EVERY: Duration = Duration::from_secs(1);
/// A guest that is dropped loses its character, so it gets this many times the silence of a native client.
const SILENCES: u32 = 3;
/// Closing a socket with unread bytes resets it, and the client would lose the reason.
const LINGER: Duration = Duration::from_secs(1);
const MAX_CLOSE_REASON_BYTES: usize = 123;
const HUNG_UP: &str = "the client hung up";

pub(super) async fn upgrade(
    State(shared): State<Arc<Shared>>,
    Extension(visitor): Extension<Visitor>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(WRITE_BUFFER_BYTES).on_upgrade(|socket| {
        let (pipe, rate, answered) = (Arc::default(), Rate::default(), Instant::now());
        Connection { shared, visitor, socket, pipe, room: None, rate, opened: answered, answered, is_unreadable: false }
            .serve()
    })
}

struct Connection {
    shared: Arc<Shared>,
    visitor: Visitor,
    socket: WebSocket,
    pipe: Arc<Pipe>,
    room: Option<Arc<RoomHandle>>,
    rate: Rate,
    opened: Instant,
    /// When it last showed that it reads.
    answered: Instant,
    is_unreadable: bool,
}

impl Connection {
    async fn serve(mut self) {
        let (pipe, mut pings) = (self.pipe.clone(), interval(PING_EVERY));
        let reason = loop {
            tokio::select! {
                message = self.socket.recv() => self.hear(message).await,
                () = pipe.changed() => self.write(pipe.take_messages().map(Message::Binary)).await,
                _ = pings.tick() => self.check().await,
            }
            if let Some(reason) = pipe.why_closed() {
                break reason;
            }
        };
        tracing::debug!(from = %self.visitor.address, reason, "WebSocket closed");
        if reason == Pipe::STOPPED_READING {
            self.shared.metrics.disconnects.inc();
        }
        let reason = reason[..reason.floor_char_boundary(MAX_CLOSE_REASON_BYTES)].into();
        let farewell = Message::Close(Some(CloseFrame { code: close_code::POLICY, reason }));
        let _ = timeout(LINGER, async {
            self.write(pipe.take_messages().map(Message::Binary).chain([farewell])).await;
            while let Some(Ok(message)) = self.socket.recv().await {
                if let Message::Close(_) = message {
                    return;
                }
            }
            if self.is_unreadable {
                sleep(LINGER).await;
            }
        })
        .await;
    }

    async fn write(&mut self, messages: impl Iterator<Item = Message>) {
        let patience = self.shared.config.limits.silence * SILENCES;
        let written = timeout(patience, async {
            for message in messages {
                self.socket.feed(message).await?;
            }
            self.socket.flush().await
        });
        match written.await {
            Ok(Ok(())) => {}
            Ok(Err(_)) => self.pipe.close(HUNG_UP),
            Err(_) => self.pipe.close(Pipe::STOPPED_READING),
        }
    }

    async fn check(&mut self) {
        let limits = &self.shared.config.limits;
        match &self.room {
            None if self.opened.elapsed() > limits.request => self.pipe.close("no C_JoinReq came in time"),
            Some(room) if room.closed.load(Relaxed) => self.pipe.close(Farewell::RoomFailed),
            _ if self.answered.elapsed() > limits.silence * SILENCES => self.pipe.close(Pipe::STOPPED_READING),
            _ => self.write([Message::Ping(Default::default())].into_iter()).await,
        }
    }

    async fn hear(&mut self, message: Option<Result<Message, axum::Error>>) {
        let read = match message {
            None | Some(Ok(Message::Close(_))) => return self.pipe.close(HUNG_UP),
            Some(Err(error)) => {
                self.is_unreadable = true;
                return self.pipe.close(printable(&format!("cannot read a message: {error}")));
            }
            _ if !self.rate.allows(self.shared.now()) => {
                self.shared.metrics.count_refusal(Reason::TooMany);
                return self.pipe.close(format_args!("too many messages: the most is {} a second", Rate::PER_S));
            }
            Some(Ok(Message::Ping(_))) => return,
            Some(Ok(Message::Pong(_))) => return self.answered = Instant::now(),
            Some(Ok(Message::Text(_))) => Err("messages must be binary".into()),
            Some(Ok(Message::Binary(frame))) => Incoming::read(&frame),
        };
        let message = match (read, self.room.is_some()) {
            (Ok(Incoming::Join(request)), false) => return self.join(*request).await,
            (Ok(Incoming::Play(request)), true) => return self.pipe.ask(request),
            (Ok(Incoming::Join(_)), true) => "this connection has joined already".into(),
            (Ok(Incoming::Play(_)), false) => "join first, with C_JoinReq".into(),
            (Err(why), _) => why,
        };
        self.shared.metrics.count_refusal(Reason::BadRequest);
        self.pipe.answer(&SRefused { message });
    }

    /// A connection gets one try, so that secrets can be guessed no faster than at `/join`.
    async fn join(&mut self, request: JoinRequest) {
        match admission::join_guest(&self.shared, request, self.visitor.address, &self.pipe, None).await {
            Ok(room) => self.room = Some(room),
            Err(refusal) => {
                self.pipe.answer(&SJoinAck { message: refusal.message.clone(), ..SJoinAck::default() });
                self.pipe.close(refusal.message);
            }
        }
    }
}
