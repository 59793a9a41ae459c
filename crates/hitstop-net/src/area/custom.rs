//! The state of custom rules, which goes to every client on each tick that changes it.
//!
//! It travels as its length, and then for each eight bytes a mask of those that differ from the last state, and those.

use super::block::{put, take};
use hitstop_sim::Rules;
use hitstop_sim::custom::MAX_STATE_BYTES;
use hitstop_sim::track::Partial;

/// One tick's state, encoded once for all. Both are empty without custom rules.
#[derive(Default)]
pub(crate) struct CustomNews {
    state: Vec<u8>,
    /// Empty if nothing changed.
    change: Vec<u8>,
}

impl CustomNews {
    pub(crate) fn report(&mut self, state: &[u8]) {
        self.change.clear();
        if state != self.state {
            write_change(Some(&self.state), state, &mut self.change);
            self.state.clear();
            self.state.extend_from_slice(state);
        }
    }

    /// Appends what a client lacks, and tells how many bytes that is.
    pub(crate) fn write(&self, is_new: bool, block: &mut Vec<u8>) -> usize {
        let before = block.len();
        if is_new && !self.state.is_empty() {
            write_change(None, &self.state, block);
        } else {
            block.extend_from_slice(&self.change);
        }
        block.len() - before
    }
}

fn write_change(was: Option<&[u8]>, now: &[u8], bytes: &mut Vec<u8>) {
    put(&now.len(), bytes);
    for (start, chunk) in (0..).step_by(8).zip(now.chunks(8)) {
        let mask = bytes.len();
        bytes.push(0);
        for (bit, byte) in chunk.iter().enumerate() {
            if was.and_then(|was| was.get(start + bit)) != Some(byte) {
                bytes[mask] |= 1 << bit;
                bytes.push(*byte);
            }
        }
    }
}

pub(crate) fn read_change(bytes: &mut &[u8], world: &mut Partial, rules: &Rules) -> Option<()> {
    let (mut buffer, was) = ([0; MAX_STATE_BYTES], world.custom_state());
    buffer[..was.len()].copy_from_slice(was);
    let state = buffer.get_mut(..take::<usize>(bytes)?)?;
    for chunk in state.chunks_mut(8) {
        let mask: u8 = take(bytes)?;
        for (_, byte) in chunk.iter_mut().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1) {
            *byte = take(bytes)?;
        }
    }
    world.set_custom_state(state, rules)
}
