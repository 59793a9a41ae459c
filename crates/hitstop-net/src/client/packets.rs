//! A client's packets, in and out.

use super::Client;
use crate::MAX_PACKET_BYTES;
use crate::sync::ASKS_BYTES;
use crate::wire::{DownHeader, Reader, UpHeader, Writer, stamp_ms};
use std::time::Duration;

impl Client {
    /// Takes in a packet that arrived at `now`. One that is malformed, repeated or out of range is counted, and changes
    /// nothing else.
    pub fn handle_packet(&mut self, now: Duration, packet: &[u8]) {
        self.stats.down_bytes += packet.len() as u64;
        if packet.len() > MAX_PACKET_BYTES || self.receive(now, &mut Reader::new(packet)).is_none() {
            self.stats.refused_packets += 1;
        }
    }

    /// The packet to send after an update, if there is one.
    pub fn poll_packet(&mut self) -> Option<&[u8]> {
        let header = UpHeader { sequence: self.sequence, stamp_ms: stamp_ms(self.packet_due.take()?) };
        self.sequence = self.sequence.wrapping_add(1);
        loop {
            self.packet.clear();
            let writer = &mut Writer::new(&mut self.packet);
            header.write(writer);
            self.outbox.write(writer);
            if writer.size() <= MAX_PACKET_BYTES - ASKS_BYTES {
                self.replica.write(header.sequence, self.window.loss(), writer);
                self.stats.up_bytes += self.packet.len() as u64;
                return Some(&self.packet);
            }
            self.outbox.drop_oldest();
        }
    }

    fn receive(&mut self, now: Duration, reader: &mut Reader) -> Option<()> {
        if reader.flag()? {
            return self.replica.receive_piece(reader);
        }
        // Only a piece of state has a whole tick number, so until one has come these packets cannot be placed.
        let Some(near) = self.replica.newest() else { return Some(()) };
        let DownHeader { tick, receipt } = DownHeader::read(reader, near)?;
        self.replica.receive(tick, reader, &mut || self.window.admit(now, tick.0 as u16))?;
        if let Some(receipt) = receipt {
            let round_trip_ms = (stamp_ms(now).wrapping_sub(receipt.deadline_ms) as i16).max(0);
            self.pace.measure(now, tick, Duration::from_millis(round_trip_ms as u64), self.window.loss());
            receipt.input.into_iter().for_each(|newest| self.outbox.acknowledge(newest));
        }
        Some(())
    }
}
