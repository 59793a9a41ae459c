//! A client's inputs on their way to the host.

use super::{Delta, Precision, expiry_ticks, presses};
use crate::wire::{Reader, Writer};
use hitstop_sim::{Input, Rules, Tick};
use std::collections::VecDeque;

/// The most inputs in a packet: 0.5 s at 128 Hz, and some that are early.
const MAX_BATCH: usize = 80;

/// The inputs that the host has not acknowledged, in rising order of tick. A stall leaves a gap.
pub(crate) struct Outbox {
    precision: Precision,
    inputs: VecDeque<(Tick, Input)>,
    newest: Option<Tick>,
    /// Older inputs would expire on arrival, so they are not kept.
    most: usize,
    /// How many presses have left the front, wrapping. It lets the host count those that it never saw.
    presses_before: u16,
}

impl Outbox {
    pub(crate) fn new(rules: &Rules) -> Self {
        let most = (expiry_ticks(rules) as usize + 10).min(MAX_BATCH);
        Self {
            precision: Precision::of(rules),
            inputs: VecDeque::with_capacity(most),
            newest: None,
            most,
            presses_before: 0,
        }
    }

    /// The tick of the last input that was pushed.
    pub(crate) fn newest(&self) -> Option<Tick> {
        self.newest
    }

    pub(crate) fn push(&mut self, tick: Tick, input: Input) {
        if self.inputs.len() == self.most {
            self.drop_oldest();
        }
        self.inputs.push_back((tick, input));
        self.newest = Some(tick);
    }

    pub(crate) fn acknowledge(&mut self, newest: Tick) {
        while self.inputs.front().is_some_and(|(tick, _)| tick.since(newest) <= 0) {
            self.drop_oldest();
        }
    }

    pub(crate) fn drop_oldest(&mut self) {
        if let Some((_, input)) = self.inputs.pop_front() {
            self.presses_before = self.presses_before.wrapping_add(presses(input) as u16);
        }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.small(self.inputs.len() as u32, 3);
        let Some(&(mut next, _)) = self.inputs.front() else { return };
        writer.bits(next.0, 32);
        writer.bits(self.presses_before, 16);
        let mut last = Input::default();
        for &(tick, input) in &self.inputs {
            writer.small(tick.since(next) as u32, 0);
            Delta::between(last, input, self.precision).write(writer);
            (next, last) = (tick + 1, input);
        }
    }
}

/// An [`Outbox`] as the host reads it.
pub(crate) struct Batch {
    precision: Precision,
    pub presses_before: u16,
    pub inputs: Vec<(Tick, Input)>,
}

impl Batch {
    pub(crate) fn new(rules: &Rules) -> Self {
        Self { precision: Precision::of(rules), presses_before: 0, inputs: Vec::with_capacity(MAX_BATCH) }
    }

    pub(crate) fn read(&mut self, reader: &mut Reader) -> Option<()> {
        self.inputs.clear();
        let count = reader.small(3).filter(|&count| count as usize <= MAX_BATCH)?;
        if count == 0 {
            return Some(());
        }
        let (mut next, mut input) = (Tick(reader.bits(32)?), Input::default());
        self.presses_before = reader.bits(16)?;
        for _ in 0..count {
            let tick = next + reader.small(0).filter(|&gap| gap < 1 << 24)?;
            input = Delta::read(reader)?.apply(input, self.precision);
            self.inputs.push((tick, self.precision.round(input)));
            next = tick + 1;
        }
        Some(())
    }
}
