//! The host's end of one connection.

use super::{HostStats, PeerId};
use crate::input::{Batch, Inbox, MAX_LEAD_TICKS};
use crate::sync::Publisher;
use crate::wire::{DownHeader, Reader, Receipt, UpHeader, Window, Writer, stamp_ms};
use crate::{Desync, MAX_PACKET_BYTES};
use hitstop_sim::lists::find_numbered;
use hitstop_sim::{CharacterId, Rules, Tick};
use std::time::Duration;

/// A client that has been silent for this long is sent no pieces of state.
const SILENCE: Duration = Duration::from_secs(1);
/// If packets are not collected for a while, only the newest this many are written.
const MAX_UNSENT_TICKS: u32 = 5;

/// The sync style, and this peer's index in it.
type Seam<'a> = (&'a mut dyn Publisher, usize);

pub(crate) struct Peer {
    pub id: PeerId,
    pub character: Option<CharacterId>,
    pub inbox: Inbox,
    pub window: Window,
    counts: HostStats,
    /// The last packet's stamp less the host's own at its arrival, until a receipt answers it.
    clock_offset_ms: Option<u16>,
    unsent_ticks: u32,
    may_send_piece: bool,
}

impl Peer {
    pub(crate) fn new(id: PeerId, character: Option<CharacterId>, rules: &Rules) -> Self {
        Self {
            id,
            character,
            inbox: Inbox::new(rules),
            window: Window::new(rules.mode.tick_hz),
            counts: HostStats::default(),
            clock_offset_ms: None,
            unsent_ticks: 0,
            may_send_piece: false,
        }
    }

    pub(crate) fn stats(&self, states_sent: u64) -> HostStats {
        let tally = self.inbox.tally;
        HostStats {
            late_inputs: tally.late_inputs,
            presses_played: tally.presses_played,
            presses_expired: tally.presses_expired,
            states_sent,
            ..self.counts
        }
    }

    /// Takes in a packet when `due` is the next tick to play. Returns the desync that it reports, if that is news.
    pub(crate) fn receive(
        &mut self,
        now: Duration,
        packet: &[u8],
        due: Tick,
        batch: &mut Batch,
        sync: Seam,
    ) -> Option<Desync> {
        self.counts.up_bytes += packet.len() as u64;
        let Some((header, desync)) = self.admit(now, packet, due, batch, sync) else {
            self.counts.refused_packets += 1;
            return None;
        };
        self.clock_offset_ms = Some(header.stamp_ms.wrapping_sub(stamp_ms(now)));
        self.inbox.receive(batch, due);
        self.counts.desyncs += u64::from(desync.is_some());
        desync
    }

    /// Notes that a tick was played at `now`.
    pub(crate) fn owe_packet(&mut self, now: Duration) {
        if let Some(heard_at) = self.window.heard_at() {
            self.unsent_ticks = (self.unsent_ticks + 1).min(MAX_UNSENT_TICKS);
            self.may_send_piece = now.saturating_sub(heard_at) < SILENCE;
        }
    }

    /// Writes the next packet that is owed, if any. `played` is the newest tick, and `due_at` when it was due.
    pub(crate) fn write(&mut self, played: Tick, due_at: Duration, packet: &mut Vec<u8>, sync: Seam) -> Option<()> {
        let (publisher, index) = sync;
        // A piece goes first: a client that is joining needs its tick to make sense of the other packet.
        let may_send_piece = std::mem::take(&mut self.may_send_piece);
        if !may_send_piece || publisher.write_piece(index, &mut start(packet, true)).is_none() {
            self.unsent_ticks = self.unsent_ticks.checked_sub(1)?;
            let tick = played - self.unsent_ticks;
            let offset_ms = self.clock_offset_ms.take_if(|_| tick == played && tick.0.is_multiple_of(2));
            let receipt = offset_ms.map(|offset_ms| Receipt {
                deadline_ms: stamp_ms(due_at).wrapping_add(offset_ms),
                input: self.inbox.newest(),
            });
            let writer = &mut start(packet, false);
            DownHeader { tick, receipt }.write(writer);
            publisher.write(index, tick, writer);
        }
        self.counts.down_bytes += packet.len() as u64;
        Some(())
    }

    /// All of a packet is checked before any of it counts.
    fn admit(
        &mut self,
        now: Duration,
        packet: &[u8],
        due: Tick,
        batch: &mut Batch,
        (publisher, index): Seam,
    ) -> Option<(UpHeader, Option<Desync>)> {
        let reader = &mut Reader::new(Some(packet).filter(|packet| packet.len() <= MAX_PACKET_BYTES)?);
        let header = UpHeader::read(reader)?;
        batch.read(reader)?;
        let in_range = |(tick, _): &(Tick, _)| self.character.is_some() && tick.since(due) <= MAX_LEAD_TICKS;
        batch.inputs.iter().all(in_range).then_some(())?;
        let desync = publisher.receive(index, reader, &mut || self.window.admit(now, header.sequence))?;
        publisher.limit_inputs(index, &mut batch.inputs);
        Some((header, desync))
    }
}

/// `peers` are in order of id.
pub(crate) fn index_of(peers: &[Peer], id: PeerId) -> Option<usize> {
    find_numbered(peers, id.0, |peer| peer.id.0)
}

fn start(packet: &mut Vec<u8>, is_piece: bool) -> Writer<'_> {
    packet.clear();
    let mut writer = Writer::new(packet);
    writer.flag(is_piece);
    writer
}
