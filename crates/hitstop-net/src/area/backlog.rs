//! The blocks that some client has yet to acknowledge.

use hitstop_sim::Tick;
use std::collections::VecDeque;
use std::ops::Range;

/// A tick's blocks lie end to end, in the order of peers, so that writing and sending them goes through memory in order.
#[derive(Default)]
pub(crate) struct Backlog {
    /// The tick after the newest.
    end: Tick,
    ticks: VecDeque<Blocks>,
    spare: Vec<Blocks>,
}

#[derive(Default)]
struct Blocks {
    bytes: Vec<u8>,
    /// By peer.
    ranges: Vec<Range<u32>>,
}

impl Backlog {
    /// The tick after the newest.
    pub(crate) fn end(&self) -> Tick {
        self.end
    }

    /// Starts on the blocks of the next tick.
    pub(crate) fn open(&mut self, tick: Tick) {
        let mut blocks = self.spare.pop().unwrap_or_default();
        blocks.bytes.clear();
        blocks.ranges.clear();
        self.ticks.push_back(blocks);
        self.end = tick + 1;
    }

    /// Adds the next peer's block, which is empty if it gets none.
    pub(crate) fn push(&mut self, block: &[u8]) {
        let Blocks { bytes, ranges } = self.ticks.back_mut().expect("a tick is open");
        ranges.push(bytes.len() as u32..(bytes.len() + block.len()) as u32);
        bytes.extend_from_slice(block);
    }

    pub(crate) fn get(&self, tick: Tick, peer: usize) -> Option<&[u8]> {
        let blocks = self.ticks.get(self.ticks.len().wrapping_sub(self.end.since(tick) as usize))?;
        let Range { start, end } = *blocks.ranges.get(peer)?;
        Some(&blocks.bytes[start as usize..end as usize])
    }

    /// Forgets all but this many of the newest ticks.
    pub(crate) fn keep(&mut self, ticks: usize) {
        self.spare.extend(self.ticks.drain(..self.ticks.len().saturating_sub(ticks)));
    }

    /// Later peers move down by one.
    pub(crate) fn remove(&mut self, peer: usize) {
        self.ticks.iter_mut().filter(|it| peer < it.ranges.len()).for_each(|it| _ = it.ranges.remove(peer));
    }
}
