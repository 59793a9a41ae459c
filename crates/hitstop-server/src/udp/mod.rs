//! The one UDP socket. A single thread reads it and sorts datagrams into rooms' inboxes; rooms decrypt, encrypt and
//! send on their own workers.

mod connections;
mod inbox;

pub(crate) use connections::{Connections, Happening, Line};
pub(crate) use inbox::{Arrival, Inbox};

use crate::rate::Rate;
use crate::room::RoomHandle;
use crate::shared::Shared;
use hitstop_join::is_well_framed;
use hitstop_net::PROTOCOL_VERSION;
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token};
use parking_lot::Mutex;
use renetcode2::{ConnectToken, NETCODE_KEY_BYTES, NETCODE_MAX_PACKET_BYTES, Packet, generate_random_bytes};
use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const PROTOCOL_ID: u64 = u64::from_be_bytes(*b"HITS\0\0\0\0") | PROTOCOL_VERSION as u64;
const SOCKET_BUFFER_BYTES: usize = 8 << 20;
/// A busy socket is read this often. Waking for each datagram would cost more than all else that is done with it.
const GATHER: Duration = Duration::from_millis(1);
const STOP_CHECK: Duration = Duration::from_millis(100);
/// How many datagrams are sorted between two looks at the clock and the lock.
const BATCH: usize = 64;

/// A connect token's nonce. It is in the clear in a connection request, which so finds its room without decryption.
pub(crate) type Nonce = [u8; 24];

pub(crate) struct Udp {
    socket: UdpSocket,
    /// Made afresh by each process, so that no token outlives its server.
    key: [u8; NETCODE_KEY_BYTES],
    /// What tokens name as the server. If it is unspecified, clients use the address that answered `/join`.
    advertised: SocketAddr,
    routes: Mutex<HashMap<RouteKey, Route>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum RouteKey {
    Token(Nonce),
    Address(SocketAddr),
}

struct Route {
    room: Arc<RoomHandle>,
    line: Line,
    rate: Rate,
}

impl Udp {
    pub(crate) fn new(socket: std::net::UdpSocket, advertised: SocketAddr) -> io::Result<(Self, Poll)> {
        let options = socket2::SockRef::from(&socket);
        // Linux caps these silently, and macOS refuses; the default sizes still work.
        let _ = options.set_recv_buffer_size(SOCKET_BUFFER_BYTES);
        let _ = options.set_send_buffer_size(SOCKET_BUFFER_BYTES);
        socket.set_nonblocking(true)?;
        let (mut socket, poll) = (UdpSocket::from_std(socket), Poll::new()?);
        poll.registry().register(&mut socket, Token(0), Interest::READABLE)?;
        Ok((Self { socket, key: generate_random_bytes(), advertised, routes: Mutex::default() }, poll))
    }

    /// Makes a connect token with a fresh client id. It works once a room expects it.
    pub(crate) fn mint(shared: &Shared) -> ConnectToken {
        let (Self { key, advertised, .. }, limits) = (&shared.udp, &shared.config.limits);
        // Tokens count whole seconds, rounded down; the room keeps the exact deadline.
        let (life_s, silence_s) = (limits.connect_token.as_secs() + 1, limits.silence.as_secs() as i32);
        let id = u64::from_le_bytes(generate_random_bytes());
        ConnectToken::generate(shared.now(), PROTOCOL_ID, life_s, id, silence_s, 0, vec![*advertised], None, key)
            .expect("one address fits in a token")
    }

    pub(crate) fn forget_room(&self, room: &RoomHandle) {
        self.routes.lock().retain(|_, route| route.room.id != room.id);
    }

    /// Adds a route, unless another connection has it: a forged source address must not cut a player off.
    fn route(&self, key: RouteKey, room: &Arc<RoomHandle>, line: Line) -> bool {
        let mut routes = self.routes.lock();
        let route = routes.entry(key).or_insert_with(|| Route { room: room.clone(), line, rate: Rate::default() });
        route.room.id == room.id && route.line == line
    }

    fn unroute(&self, key: RouteKey) {
        self.routes.lock().remove(&key);
    }
}

/// Reads the socket until the server stops.
pub(crate) fn receive(shared: &Shared, mut poll: Poll) {
    let (mut events, mut last_arrival) = (Events::with_capacity(1), Duration::ZERO);
    while !shared.stopping.load(Relaxed) {
        let now = shared.now();
        match sort_batch(shared, now) {
            // Whatever goes wrong with the wait, the socket is tried again.
            0 => drop(poll.poll(&mut events, Some(STOP_CHECK))),
            BATCH => last_arrival = now,
            _ if now - std::mem::replace(&mut last_arrival, now) < GATHER * 2 => std::thread::sleep(GATHER),
            _ => drop(poll.poll(&mut events, Some(STOP_CHECK))),
        }
    }
}

/// Returns how many datagrams it read. Fewer than a batch means that the socket is empty.
fn sort_batch(shared: &Shared, now: Duration) -> usize {
    let mut buffer = [0; NETCODE_MAX_PACKET_BYTES + 1];
    let mut routes = shared.udp.routes.lock();
    for count in 0..BATCH {
        match shared.udp.socket.recv_from(&mut buffer) {
            Ok((length, from)) if sort(&mut routes, now, from, &mut buffer[..length]).is_some() => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => return count,
            _ => drop(shared.metrics.dropped_datagrams.inc()),
        }
    }
    BATCH
}

/// Hands a datagram to its room. One that nobody expects costs a look-up, and gets no answer.
fn sort(routes: &mut HashMap<RouteKey, Route>, now: Duration, from: SocketAddr, datagram: &mut [u8]) -> Option<()> {
    if datagram.len() > NETCODE_MAX_PACKET_BYTES || !is_well_framed(datagram) {
        return None;
    }
    let key = match Packet::decode(datagram, PROTOCOL_ID, None, None, true) {
        Ok((_, Packet::ConnectionRequest { xnonce, .. })) => RouteKey::Token(xnonce),
        _ => RouteKey::Address(from),
    };
    let route = routes.get_mut(&key)?;
    (route.rate.allows(now) && route.room.mail.lock().inbox.push(now, from, route.line, datagram)).then_some(())
}
