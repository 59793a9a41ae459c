//! One room's end of the netcode protocol.

use super::inbox::Arrival;
use super::{Nonce, PROTOCOL_ID, RouteKey, Udp};
use crate::admission::SeatId;
use crate::room::RoomHandle;
use hitstop_join::{Envelope, Farewell};
use renetcode2::{NetcodeServer, ServerAuthentication, ServerConfig, ServerResult, ServerSocketConfig};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

/// A `NetcodeServer` searches its clients one by one for each packet, and holds at most 1,024, so a big room has many.
const LINES_PER_SHARD: usize = 32;
/// Last words are not acknowledged, so they are repeated.
const FAREWELL_COPIES: usize = 3;

/// One connection, from the issue of its token to its end. The number is then used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line(usize);

/// What a room needs to know of its connections.
pub(crate) enum Happening<'a> {
    Connected,
    Packet(&'a [u8]),
    /// The client said goodbye.
    Left,
}

pub(crate) struct Connections {
    room: Arc<RoomHandle>,
    shards: Vec<NetcodeServer>,
    lines: Vec<Option<Connection>>,
    scratch: Vec<u8>,
    sent_bytes: usize,
}

#[derive(Clone, Copy)]
struct Connection {
    seat: SeatId,
    client_id: u64,
    /// Known once a request has been decrypted.
    address: Option<SocketAddr>,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Expected { nonce: Nonce, until: Duration },
    Connected { slot: usize },
}

impl Connections {
    pub(crate) fn new(room: Arc<RoomHandle>) -> Self {
        Self { room, shards: Vec::new(), lines: Vec::new(), scratch: Vec::new(), sent_bytes: 0 }
    }

    /// Lets the holder of one token connect, once.
    pub(crate) fn expect(&mut self, udp: &Udp, seat: SeatId, client_id: u64, nonce: Nonce, until: Duration) -> Line {
        let line = Line(self.lines.iter().position(Option::is_none).unwrap_or(self.lines.len()));
        self.lines.resize(self.lines.len().max(line.0 + 1), None);
        self.lines[line.0] =
            Some(Connection { seat, client_id, address: None, stage: Stage::Expected { nonce, until } });
        self.shards.resize_with(self.lines.len().div_ceil(LINES_PER_SHARD), || new_shard(udp));
        udp.route(RouteKey::Token(nonce), &self.room, line);
        line
    }

    pub(crate) fn set_time(&mut self, now: Duration) {
        for shard in &mut self.shards {
            shard.update(now.saturating_sub(shard.current_time()));
        }
    }

    /// Decrypts a datagram, and answers it if it is part of a handshake. An error means that it was refused.
    pub(crate) fn receive<'a>(
        &mut self,
        udp: &Udp,
        Arrival { from, line, .. }: Arrival,
        datagram: &'a mut [u8],
    ) -> Result<Option<(SeatId, Happening<'a>)>, ()> {
        let connection = self.lines[line.0].as_mut().ok_or(())?;
        let (seat, id) = (connection.seat, connection.client_id);
        let shard = &mut self.shards[line.0 / LINES_PER_SHARD];
        match shard.process_packet(0, from, datagram) {
            ServerResult::Payload { client_id, payload } if client_id == id => {
                Ok(Some((seat, Happening::Packet(payload))))
            }
            ServerResult::ConnectionAccepted { client_id, payload, .. } if client_id == id => {
                udp.route(RouteKey::Address(from), &self.room, line).then_some(()).ok_or(())?;
                connection.address = Some(from);
                self.sent_bytes += transmit(udp, from, payload);
                Ok(None)
            }
            ServerResult::ClientConnected { client_id, payload, .. } if client_id == id => {
                self.sent_bytes += transmit(udp, from, payload);
                let (slot, _) = shard.clients_id_iter_with_slots().find(|(_, other)| *other == id).ok_or(())?;
                if let Stage::Expected { nonce, .. } =
                    std::mem::replace(&mut connection.stage, Stage::Connected { slot })
                {
                    udp.unroute(RouteKey::Token(nonce));
                }
                Ok(Some((seat, Happening::Connected)))
            }
            // The line was given to somebody else while this handshake waited in the inbox.
            ServerResult::ClientConnected { client_id, .. } => {
                shard.disconnect(client_id);
                Err(())
            }
            ServerResult::ClientDisconnected { client_id, .. } if client_id == id => {
                self.forget(udp, line);
                Ok(Some((seat, Happening::Left)))
            }
            ServerResult::None => Ok(None),
            _ => Err(()),
        }
    }

    pub(crate) fn send(&mut self, udp: &Udp, line: Line, envelope: Envelope) {
        let Some(Connection { client_id, stage: Stage::Connected { slot }, .. }) = self.lines[line.0] else { return };
        envelope.write(&mut self.scratch);
        let shard = &mut self.shards[line.0 / LINES_PER_SHARD];
        if let Ok((_, to, datagram)) = shard.generate_payload_packet(slot, client_id, &self.scratch) {
            self.sent_bytes += transmit(udp, to, datagram);
        }
    }

    /// Ends a connection, or cancels a token.
    pub(crate) fn close(&mut self, udp: &Udp, line: Line, farewell: Farewell) {
        for _ in 0..FAREWELL_COPIES {
            self.send(udp, line, Envelope::Farewell(farewell));
        }
        if let Some(connection) = self.forget(udp, line) {
            self.shards[line.0 / LINES_PER_SHARD].disconnect(connection.client_id);
        }
    }

    pub(crate) fn close_all(&mut self, udp: &Udp, farewell: Farewell) {
        (0..self.lines.len()).for_each(|line| self.close(udp, Line(line), farewell));
    }

    /// Sends keep-alives, and returns the connections that have fallen silent and the tokens that have expired.
    pub(crate) fn sweep(&mut self, udp: &Udp, now: Duration) -> Vec<(SeatId, Line)> {
        let mut dropped = Vec::new();
        for line in (0..self.lines.len()).map(Line) {
            if let Some(connection) =
                self.lines[line.0].filter(|connection| !self.keep_alive(udp, line, *connection, now))
            {
                self.forget(udp, line);
                dropped.push((connection.seat, line));
            }
        }
        dropped
    }

    /// The bytes sent since the last call.
    pub(crate) fn take_sent_bytes(&mut self) -> usize {
        std::mem::take(&mut self.sent_bytes)
    }

    fn keep_alive(&mut self, udp: &Udp, line: Line, connection: Connection, now: Duration) -> bool {
        let slot = match connection.stage {
            Stage::Expected { until, .. } => return now < until,
            Stage::Connected { slot } => slot,
        };
        let shard = &mut self.shards[line.0 / LINES_PER_SHARD];
        if let ServerResult::PacketToSend { addr, payload, .. } = shard.generate_client_ping(slot, connection.client_id)
        {
            self.sent_bytes += transmit(udp, addr, payload);
        }
        // One who can still hear it starts to come back at once.
        if let ServerResult::ClientDisconnected { addr, payload: Some(payload), .. } =
            shard.update_client(slot, connection.client_id)
        {
            self.sent_bytes += transmit(udp, addr, payload);
        }
        shard.is_client_connected(connection.client_id)
    }

    fn forget(&mut self, udp: &Udp, line: Line) -> Option<Connection> {
        let connection = self.lines[line.0].take()?;
        if let Stage::Expected { nonce, .. } = connection.stage {
            udp.unroute(RouteKey::Token(nonce));
        }
        if let Some(address) = connection.address {
            udp.unroute(RouteKey::Address(address));
        }
        Some(connection)
    }
}

fn new_shard(udp: &Udp) -> NetcodeServer {
    NetcodeServer::new(ServerConfig {
        current_time: Duration::ZERO,
        // This guards against the tokens of an earlier process, which had another key.
        max_token_lifetime: 0,
        max_clients: LINES_PER_SHARD,
        protocol_id: PROTOCOL_ID,
        sockets: vec![ServerSocketConfig::new(vec![udp.advertised])],
        authentication: ServerAuthentication::Secure { private_key: udp.key },
    })
}

/// A datagram that cannot be sent is one more lost datagram.
fn transmit(udp: &Udp, to: SocketAddr, datagram: &[u8]) -> usize {
    udp.socket.send_to(datagram, to).unwrap_or(0)
}
