//! Gets each tick's block to a client, whole and in order, in one packet per tick.
//!
//! A block goes once on a clean path, and up to three times in a row on a lossy one; after that the client asks for it. A
//! client that falls two seconds behind is started afresh, in a new epoch.

use super::backlog::Backlog;
use crate::MAX_PACKET_BYTES;
use crate::wire::{Reader, TickSet, Writer};
use hitstop_sim::{CharacterId, Snapshot, Tick};
use std::collections::VecDeque;
use tinyvec::ArrayVec;

/// Room for blocks in a packet, after the longest headers.
pub(crate) const BLOCKS_BYTES: usize = MAX_PACKET_BYTES - 40;
const MAX_BLOCKS_IN_PACKET: usize = 8;
/// No block is kept that is further ahead of the next one.
const MAX_AHEAD_TICKS: i32 = 512;
pub(crate) const MAX_CLAIMS: usize = 3;

/// Starts an epoch.
#[derive(Clone, Copy)]
pub(crate) struct Greeting {
    pub fingerprint: u64,
    pub epoch: u8,
    /// The tick of its first block.
    pub first: Tick,
    pub character: Option<CharacterId>,
}

impl Greeting {
    pub(crate) fn write(self, writer: &mut Writer) {
        writer.bits(self.fingerprint, 64);
        writer.bits(self.epoch, 8);
        writer.bits(self.first.0, 32);
        writer.bits(self.character.map_or(0, CharacterId::get), 32);
    }

    pub(crate) fn read(reader: &mut Reader) -> Option<Self> {
        let (fingerprint, epoch, first) = (reader.bits(64)?, reader.bits(8)?, Tick(reader.bits(32)?));
        let character = CharacterId::new(reader.bits(32)?);
        reader.rest()?.is_empty().then_some(Self { fingerprint, epoch, first, character })
    }
}

/// How a shooter saw its target.
#[derive(Clone, Copy, Default)]
pub(crate) struct Claim {
    /// The tick of the input that fired.
    pub tick: Tick,
    pub target: CharacterId,
    pub snapshot: Snapshot,
}

/// How far a client has got.
#[derive(Clone, Copy)]
pub(crate) struct Receipt {
    pub epoch: u8,
    /// The low bits of the first tick whose block it lacks.
    pub next: u16,
    /// How far past that it has any; bit `n` of `missing` is set if it lacks the block `n` past it.
    pub ahead: u16,
    pub missing: u64,
}

/// The end of a client's packet.
pub(crate) struct Asks {
    /// `None` until it has been greeted, and after a block that it could not read.
    pub receipt: Option<Receipt>,
    /// How many times it wants each block, from 1 to 3.
    pub copies: u8,
    pub claims: ArrayVec<[Claim; MAX_CLAIMS]>,
}

impl Asks {
    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.option(self.receipt, |writer, receipt| {
            writer.bits(receipt.epoch, 8);
            writer.bits(receipt.next, 16);
            writer.small(receipt.ahead.into(), 0);
            writer.bits(receipt.missing, u32::from(receipt.ahead).min(64));
        });
        writer.bits(self.copies, 2);
        writer.small(self.claims.len() as u32, 0);
        for claim in self.claims {
            writer.bits(claim.tick.0, 32);
            writer.small(claim.target.get(), 6);
            writer.bytes(&claim.snapshot.to_bytes());
        }
    }

    pub(crate) fn read(reader: &mut Reader) -> Option<Self> {
        let receipt = reader.option(|reader| {
            let (epoch, next, ahead) = (reader.bits(8)?, reader.bits(16)?, reader.small(0)?);
            Some(Receipt { epoch, next, ahead: ahead.try_into().ok()?, missing: reader.bits(ahead.min(64))? })
        })?;
        let copies = reader.bits(2).filter(|&copies| copies > 0)?;
        let claims = (0..reader.small(0).filter(|&count| count as usize <= MAX_CLAIMS)?).map(|_| {
            let (tick, target) = (Tick(reader.bits(32)?), CharacterId::new(reader.small(6)?)?);
            Some(Claim { tick, target, snapshot: Snapshot::from_bytes(reader.bytes(20)?.try_into().ok()?) })
        });
        let claims = claims.collect::<Option<_>>()?;
        reader.rest()?.is_empty().then_some(Self { receipt, copies, claims })
    }
}

/// The host's end: how far the client has got.
pub(crate) struct Outgoing {
    /// The tick of the first block that it has not acknowledged.
    pub first: Tick,
    missing: Option<TickSet>,
}

impl Outgoing {
    pub(crate) fn new(first: Tick) -> Self {
        Self { first, missing: None }
    }

    /// How many blocks it has not acknowledged.
    pub(crate) fn owed(&self, backlog: &Backlog) -> usize {
        backlog.end().since(self.first) as usize
    }

    /// Names the newest tick that the client has. `None` if it needs what it had acknowledged.
    pub(crate) fn acknowledge(&mut self, receipt: Receipt, backlog: &Backlog) -> Option<Tick> {
        let done = receipt.next.wrapping_sub(self.first.0 as u16);
        let left = self.owed(backlog).checked_sub(done.into())?;
        self.first = self.first + u32::from(done);
        if receipt.missing != 0 {
            self.missing = Some(TickSet { first: self.first, mask: receipt.missing });
        }
        Some(self.first + u32::from(receipt.ahead).min(left as u32) - 1)
    }

    /// The oldest block that was asked for, the tick's own, its copies, and the others asked for, as far as they fit.
    pub(crate) fn write(&mut self, tick: Tick, copies: u8, (backlog, peer): (&Backlog, usize), writer: &mut Writer) {
        let block = |of: Tick| backlog.get(of, peer).filter(|_| of.since(self.first) >= 0 && tick.since(of) >= 0);
        let mut missing = self.missing.take().into_iter().flat_map(TickSet::ticks);
        let oldest = missing.next();
        let (mut room, mut chosen) = (BLOCKS_BYTES, Blocks::new());
        for of in oldest.into_iter().chain((0..copies.into()).map(|back| tick - back)).chain(missing) {
            if let Some(block) = block(of).filter(|block| block.len() <= room)
                && chosen.iter().all(|(earlier, _)| *earlier != of)
                && chosen.try_push((of, block)).is_none()
            {
                room -= block.len();
            }
        }
        writer.small(chosen.len() as u32, 1);
        for &(of, block) in &chosen {
            writer.small(tick.since(of) as u32, 0);
            writer.small(block.len() as u32, 5);
        }
        chosen.iter().for_each(|(_, block)| writer.bytes(block));
    }
}

/// A packet's blocks, each with its tick.
pub(crate) type Blocks<'a> = ArrayVec<[(Tick, &'a [u8]); MAX_BLOCKS_IN_PACKET]>;

pub(crate) fn read_blocks<'a>(tick: Tick, reader: &mut Reader<'a>) -> Option<Blocks<'a>> {
    let count = reader.small(1).filter(|&count| count as usize <= MAX_BLOCKS_IN_PACKET)?;
    let sizes = (0..count).map(|_| Some((tick - reader.small(0)?, reader.small(5).filter(|&length| length > 0)?)));
    let sizes: ArrayVec<[_; MAX_BLOCKS_IN_PACKET]> = sizes.collect::<Option<_>>()?;
    let blocks =
        sizes.into_iter().map(|(of, length)| Some((of, reader.bytes(length as usize)?))).collect::<Option<_>>()?;
    reader.rest()?.is_empty().then_some(blocks)
}

/// The client's end: the blocks that have come before their turn.
pub(crate) struct Incoming {
    pub epoch: u8,
    /// The tick of the next block.
    pub next: Tick,
    /// From that one on. Those that have not come are empty.
    waiting: VecDeque<Vec<u8>>,
    spare: Vec<Vec<u8>>,
}

impl Incoming {
    pub(crate) fn new(greeting: Greeting) -> Self {
        Self { epoch: greeting.epoch, next: greeting.first, waiting: VecDeque::new(), spare: Vec::new() }
    }

    /// Keeps the blocks of the packet for `tick`, and learns that all ticks up to that have one.
    pub(crate) fn store(&mut self, tick: Tick, blocks: Blocks) {
        let known = (tick.since(self.next).saturating_add(1)).clamp(0, MAX_AHEAD_TICKS) as usize;
        while self.waiting.len() < known {
            self.waiting.push_back(self.spare.pop().unwrap_or_default());
        }
        for (of, block) in blocks {
            if let Some(slot) = self.waiting.get_mut(of.since(self.next) as usize).filter(|slot| slot.is_empty()) {
                slot.extend_from_slice(block);
            }
        }
    }

    /// Hands the next block to `read`, if it has come.
    pub(crate) fn poll<T>(&mut self, read: impl FnOnce(Tick, &[u8]) -> T) -> Option<T> {
        let mut block = self.waiting.pop_front_if(|block| !block.is_empty())?;
        let result = read(self.next, &block);
        self.next = self.next + 1;
        block.clear();
        self.spare.push(block);
        Some(result)
    }

    pub(crate) fn receipt(&self) -> Receipt {
        let missing = TickSet::of(Tick(0), |at| self.waiting.get(at.0 as usize).is_some_and(Vec::is_empty)).mask;
        Receipt { epoch: self.epoch, next: self.next.0 as u16, ahead: self.waiting.len() as u16, missing }
    }
}
