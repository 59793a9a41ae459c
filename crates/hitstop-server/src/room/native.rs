//! A room's native clients.

use super::game::{Game, Turn};
use super::seats::Way;
use crate::admission::{Claim, SeatId};
use crate::udp::{Arrival, Happening, Inbox, Line, Nonce};
use hitstop_join::{Envelope, Farewell};

impl Game {
    /// A seat has one token out at a time. Its old connection lasts until the new one is made.
    pub(super) fn expect_native(&mut self, turn: &mut Turn, claim: Claim, client_id: u64, nonce: Nonce) {
        let (id, udp) = (claim.id, &turn.shared.udp);
        let Some(occupant) = self.honour(claim) else { return };
        let line =
            turn.connections.expect(udp, id, client_id, nonce, turn.now + turn.shared.config.limits.connect_token);
        if let Some(earlier) = occupant.expected.replace(line) {
            turn.connections.close(udp, earlier, Farewell::Replaced);
        }
    }

    pub(super) fn read_datagrams(&mut self, turn: &mut Turn, inbox: &mut Inbox) {
        let bytes =
            inbox.drain(|arrival, datagram| match turn.connections.receive(&turn.shared.udp, arrival, datagram) {
                Ok(Some((seat, happening))) => self.hear(turn, seat, arrival, happening),
                Ok(None) => {}
                Err(()) => drop(turn.shared.metrics.dropped_datagrams.inc()),
            });
        turn.shared.metrics.received_bytes.inc_by(bytes as u64);
    }

    pub(super) fn send_datagrams(&mut self, turn: &mut Turn) {
        while let Some((peer, packet)) = self.host.poll_packet() {
            if let Some(line) = self.lines.get(&peer) {
                turn.connections.send(&turn.shared.udp, *line, Envelope::Game(packet));
            }
        }
        turn.shared.metrics.sent_bytes.inc_by(turn.connections.take_sent_bytes() as u64);
    }

    pub(super) fn drop_silent(&mut self, turn: &mut Turn) {
        for (id, line) in turn.connections.sweep(&turn.shared.udp, turn.now) {
            let Some(occupant) = self.seats.get_mut(&id) else { continue };
            if occupant.expected.take_if(|expected| *expected == line).is_none() {
                let character = occupant.character.map(|character| character.get());
                tracing::info!(room = self.room.info.name, character, "connection dropped");
                turn.shared.metrics.disconnects.inc();
                self.hang_up(turn, id, None);
            }
        }
    }

    fn hear(&mut self, turn: &mut Turn, id: SeatId, Arrival { at, line, .. }: Arrival, happening: Happening) {
        let Some(occupant) = self.seats.get_mut(&id) else { return };
        match happening {
            Happening::Connected => {
                occupant.expected = None;
                self.arrive(turn, id, Way::Native { line, peer: None });
            }
            Happening::Packet(payload) => match (Envelope::read(payload), occupant.peer()) {
                (Some(Envelope::Game(packet)), Some(peer)) => self.host.handle_packet(at, peer, packet),
                (Some(Envelope::Game(_)), None) => {}
                (Some(Envelope::Who(character)), _) => self.tell_name(turn, line, character),
                _ => drop(turn.shared.metrics.dropped_datagrams.inc()),
            },
            Happening::Left => {
                self.hang_up(turn, id, None);
                self.vacate(turn, id);
            }
        }
    }

    fn tell_name(&self, turn: &mut Turn, line: Line, character: hitstop_sim::CharacterId) {
        let name = self.roster.get(&character).and_then(|member| member.name.as_deref());
        turn.connections.send(&turn.shared.udp, line, Envelope::Name(character, name.unwrap_or_default()));
    }
}
