//! The plain UDP socket, which shares the HTTP thread.

use crate::admission;
use crate::gateway::{Packet, Pipe, Request};
use crate::rate::Rate;
use crate::shared::Shared;
use hitstop_join::JoinRequest;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::UdpSocket;

/// The most datagrams that Linux cuts one send into, in all its versions.
const MAX_SEGMENTS: usize = 64;
const SWEEP_EVERY: Duration = Duration::from_millis(100);
/// How long an entity that was refused, or whose room has closed, waits before its packets count as a join again.
const RETRY_AFTER: Duration = Duration::from_secs(1);

struct Client {
    address: SocketAddr,
    pipe: Arc<Pipe>,
    rate: Rate,
    joined_at: Duration,
    heard_at: Duration,
}

struct Desk {
    shared: Arc<Shared>,
    socket: Arc<UdpSocket>,
    datagrams_per_send: usize,
    clients: HashMap<u64, Client>,
}

pub(super) async fn serve(shared: Arc<Shared>, socket: UdpSocket) {
    let datagrams_per_send = if cuts_sends(&socket) { MAX_SEGMENTS } else { 1 };
    let mut desk = Desk { shared, socket: Arc::new(socket), datagrams_per_send, clients: HashMap::new() };
    let (mut buffer, mut sweeps, mut warn_at) = ([0; 64], tokio::time::interval(SWEEP_EVERY), Duration::ZERO);
    loop {
        let received = tokio::select! {
            received = desk.socket.recv_from(&mut buffer) => received,
            _ = sweeps.tick() => { desk.sweep(); continue }
        };
        let Ok((length, from)) = received else { continue };
        if let Err(why) = desk.hear(&buffer[..length], from).await {
            desk.shared.metrics.dropped_datagrams.inc();
            if desk.shared.now() >= warn_at {
                warn_at = desk.shared.now() + Duration::from_secs(1);
                tracing::warn!(%from, why, "plain datagram dropped");
            }
        }
    }
}

/// Asks the system to cut each send into reports. A call for each would be most of a server's work.
#[cfg(target_os = "linux")]
fn cuts_sends(socket: &UdpSocket) -> bool {
    use nix::sys::socket::{setsockopt, sockopt::UdpGsoSegment};
    setsockopt(socket, UdpGsoSegment, &(Packet::REPORT_BYTES as i32)).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn cuts_sends(_: &UdpSocket) -> bool {
    false
}

impl Desk {
    fn sweep(&mut self) {
        let (now, silence) = (self.shared.now(), self.shared.config.limits.silence);
        self.clients.retain(|_, client| {
            if now - client.heard_at > silence {
                client.pipe.close("silence");
            }
            client.pipe.why_closed().is_none() || now - client.joined_at < RETRY_AFTER
        });
    }

    async fn hear(&mut self, datagram: &[u8], from: SocketAddr) -> Result<(), String> {
        let (packet, now) = (Packet::read(datagram)?, self.shared.now());
        if !self.clients.contains_key(&packet.entity) {
            self.join(packet.entity, from).await;
        }
        let client = self.clients.get_mut(&packet.entity).filter(|client| client.address == from);
        let client = client.ok_or("its entity belongs to another address")?;
        client.pipe.why_closed().map_or(Ok(()), Err)?;
        client.heard_at = now;
        client.rate.allows(now).then(|| client.pipe.ask(Request::Plain(packet))).ok_or("too many packets".into())
    }

    async fn join(&mut self, entity: u64, address: SocketAddr) {
        let (pipe, socket, now) = (Arc::<Pipe>::default(), self.socket.clone(), self.shared.now());
        let client = Client { address, pipe: pipe.clone(), rate: Rate::default(), joined_at: now, heard_at: now };
        self.clients.insert(entity, client);
        let request = JoinRequest { name: Some(format!("Entity {entity}")), ..JoinRequest::default() };
        if let Err(refusal) = admission::join_guest(&self.shared, request, address.ip(), &pipe, Some(entity)).await {
            return pipe.close(refusal.message);
        }
        let (send_bytes, mut reports) = (self.datagrams_per_send * Packet::REPORT_BYTES, Vec::new());
        tokio::spawn(async move {
            while pipe.why_closed().is_none() {
                pipe.changed().await;
                reports.clear();
                pipe.take_messages().for_each(|report| reports.extend_from_slice(&report));
                for datagrams in reports.chunks(send_bytes) {
                    // One that cannot be sent is one more lost datagram.
                    let _ = socket.send_to(datagrams, address).await;
                }
            }
        });
    }
}
