//! One encrypted UDP connection, with a simulated link between it and its socket.

use super::admission::Ticket;
use super::random_seed;
use crate::Error;
use base64::prelude::{BASE64_STANDARD, Engine};
use hitstop_join::{Envelope, Farewell, is_well_framed};
use hitstop_net::{Conditions, Link};
use renetcode2::{ClientAuthentication, ConnectToken, DisconnectReason, NETCODE_MAX_PACKET_BYTES, NetcodeClient};
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

/// The most datagrams that one update reads, so that a flood cannot hold up a frame.
const MAX_READS: usize = 2048;
/// A goodbye is not acknowledged, so it is repeated.
const GOODBYE_COPIES: usize = 3;

/// How a connection ends.
pub(super) enum Ending {
    Told(Farewell),
    /// The handshake was never finished.
    Unanswered,
    Dropped,
}

pub(super) struct Connection {
    socket: UdpSocket,
    netcode: NetcodeClient,
    /// The time of the last update. The handshake's timers start with the first.
    updated_at: Option<Duration>,
    up: Link,
    down: Link,
    scratch: Vec<u8>,
}

impl Connection {
    /// It talks to the address that answered `/join`, which is right on either side of a router.
    pub(super) fn open(ticket: &Ticket, link: Conditions) -> Result<Self, Error> {
        let netcode = netcode_for(ticket).ok_or_else(|| Error::Protocol("the connect token is malformed".into()))?;
        let socket =
            socket_to(ticket.server).map_err(|error| Error::System(format!("cannot open a socket: {error}")))?;
        let [up, down] = [(); 2].map(|()| Link::new(link, random_seed()));
        Ok(Self { socket, netcode, updated_at: None, up, down, scratch: Vec::new() })
    }

    pub(super) fn set_link(&mut self, link: Conditions) {
        self.up.set_conditions(link);
        self.down.set_conditions(link);
    }

    /// When the simulated link next has a packet to send.
    pub(super) fn next_arrival(&self) -> Option<Duration> {
        self.up.next_arrival()
    }

    /// Hands over what has come, each with the time that it did.
    pub(super) fn receive(&mut self, now: Duration, mut each: impl FnMut(Duration, Envelope)) -> Result<(), Ending> {
        // Time goes first: after a freeze, what waits in the socket must not make a dead connection look alive.
        self.netcode.update(self.updated_at.replace(now).map_or(Duration::ZERO, |before| now - before));
        self.read_socket(now);
        while let Some((at, datagram)) = self.down.next_arrival().zip(self.down.poll(now)) {
            datagram.clone_into(&mut self.scratch);
            match self.netcode.process_packet(&mut self.scratch).and_then(Envelope::read) {
                Some(Envelope::Farewell(farewell)) => return Err(Ending::Told(farewell)),
                Some(envelope) => each(at, envelope),
                None => {}
            }
        }
        match self.netcode.disconnect_reason() {
            None => Ok(()),
            Some(DisconnectReason::ConnectionTimedOut | DisconnectReason::DisconnectedByServer) => Err(Ending::Dropped),
            Some(_) => Err(Ending::Unanswered),
        }
    }

    /// Queues a payload. Until the handshake is done, it is dropped.
    pub(super) fn send(&mut self, now: Duration, envelope: Envelope) {
        envelope.write(&mut self.scratch);
        if let Ok((_, datagram)) = self.netcode.generate_payload_packet(&self.scratch) {
            self.up.send(now, datagram);
        }
    }

    /// Sends what is due, with any handshake or keep-alive.
    pub(super) fn flush(&mut self, now: Duration) {
        if let Some((datagram, _)) = self.netcode.generate_ping() {
            self.up.send(now, datagram);
        }
        while let Some(datagram) = self.up.poll(now) {
            // A datagram that cannot be sent is one more lost datagram.
            let _ = self.socket.send(datagram);
        }
    }

    fn read_socket(&mut self, now: Duration) {
        let mut buffer = [0; NETCODE_MAX_PACKET_BYTES];
        for _ in 0..MAX_READS {
            match self.socket.recv(&mut buffer) {
                Ok(length) if is_well_framed(&buffer[..length]) => self.down.send(now, &buffer[..length]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                // Anybody can forge the news that a port is closed, so only silence ends a connection.
                _ => {}
            }
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if self.netcode.is_connected()
            && let Ok((_, goodbye)) = self.netcode.disconnect()
        {
            (0..GOODBYE_COPIES).for_each(|_| drop(self.socket.send(goodbye)));
        }
    }
}

fn netcode_for(ticket: &Ticket) -> Option<NetcodeClient> {
    let bytes = BASE64_STANDARD.decode(ticket.admitted.connect_token.expose()).ok()?;
    let connect_token = ConnectToken::read(&mut bytes.as_slice()).ok()?;
    // `NetcodeClient` panics on a token without either.
    let is_sound =
        connect_token.server_addresses[0].is_some() && connect_token.create_timestamp <= connect_token.expire_timestamp;
    is_sound.then(|| NetcodeClient::new(Duration::ZERO, ClientAuthentication::Secure { connect_token }).ok())?
}

fn socket_to(server: SocketAddr) -> io::Result<UdpSocket> {
    let local: IpAddr = match server {
        _ if server.ip().is_loopback() && server.is_ipv4() => Ipv4Addr::LOCALHOST.into(),
        SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((local, 0))?;
    socket.connect(server)?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}
