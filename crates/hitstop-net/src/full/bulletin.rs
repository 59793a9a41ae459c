//! What the host publishes on each tick, and the state that it is coded against.
//!
//! Each player has a lane of inputs that the host has fixed. A bulletin adds to the lanes, and the tick then takes one
//! input from each. An input that came early is added early, so forwarding it costs no extra bytes.

use crate::input::{Delta, Precision};
use crate::wire::{Reader, Writer};
use hitstop_sim::{CharacterId, Command, Input, Inputs};
use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

/// The most players in a room under full sync.
pub(crate) const MAX_PLAYERS: usize = 16;
/// The most commands on one tick. With the other limits, it keeps any bulletin within one packet.
pub(crate) const MAX_COMMANDS: usize = 8;
/// The most inputs that a lane holds: the next tick's, and those that came early.
pub(crate) const LANE_TICKS: usize = 5;
const MAX_COMMAND_BYTES: usize = 31;

/// One tick's news.
pub(crate) struct Bulletin {
    /// The low bits of the world's hash before this tick.
    pub hash: Option<u32>,
    pub commands: Vec<Command>,
    /// The inputs to add to each lane, once the commands have opened and closed lanes.
    pub additions: Vec<ArrayVec<[Delta; 2]>>,
}

impl Bulletin {
    pub(crate) fn new() -> Self {
        Self { hash: None, commands: Vec::with_capacity(MAX_COMMANDS), additions: Vec::with_capacity(MAX_PLAYERS) }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        if writer.flag(self.hash.is_some() || !self.commands.is_empty()) {
            writer.option(self.hash, |writer, hash| writer.bits(hash, 32));
            writer.small(self.commands.len() as u32, 0);
            for command in &self.commands {
                let mut buffer = [0; MAX_COMMAND_BYTES];
                let bytes = postcard::to_slice(command, &mut buffer).expect("every command fits");
                writer.bits(bytes.len() as u8, 5);
                writer.bytes(bytes);
            }
        }
        writer.small(self.additions.len() as u32, 2);
        for deltas in &self.additions {
            if writer.flag(deltas.len() != 1) {
                writer.flag(deltas.len() == 2);
            }
            deltas.iter().for_each(|delta| delta.write(writer));
        }
    }

    /// Reads the bulletin that `bytes` start with, and returns what follows it.
    pub(crate) fn read<'a>(&mut self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let reader = &mut Reader::new(bytes);
        self.hash = None;
        self.commands.clear();
        self.additions.clear();
        if reader.flag()? {
            self.hash = reader.option(|reader| reader.bits(32))?;
            for _ in 0..reader.small(0).filter(|&count| count as usize <= MAX_COMMANDS)? {
                let length = reader.bits(5)?;
                self.commands.push(postcard::from_bytes(reader.bytes(length)?).ok()?);
            }
        }
        for _ in 0..reader.small(2).filter(|&count| count as usize <= MAX_PLAYERS)? {
            let count = reader.option(Reader::flag)?.map_or(1, |two| 2 * usize::from(two));
            self.additions.push((0..count).map(|_| Delta::read(reader)).collect::<Option<_>>()?);
        }
        reader.rest()
    }
}

/// One player's inputs that are fixed and not yet played.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Lane {
    pub id: CharacterId,
    /// The newest that was fixed, played or not.
    pub last: Input,
    /// The first is for the next tick.
    pub ahead: ArrayVec<[Input; LANE_TICKS]>,
}

impl Lane {
    pub(crate) fn push(&mut self, input: Input) -> Option<()> {
        self.last = input;
        self.ahead.try_push(input).is_none().then_some(())
    }
}

/// Every player's lane, in order of joining. A method that gives `None` was told something that does not fit them.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Lanes(pub ArrayVec<[Lane; MAX_PLAYERS]>);

impl Lanes {
    pub(crate) fn open_and_close(&mut self, commands: &[Command]) -> Option<()> {
        for command in commands {
            match *command {
                Command::Join { id, .. } => self.0.try_push(Lane { id, ..Lane::default() }).is_none().then_some(())?,
                Command::Leave(id) => self.0.retain(|lane| lane.id != id),
                _ => {}
            }
        }
        Some(())
    }

    /// Takes the next tick's inputs.
    pub(crate) fn pop(&mut self, commands: &[Command], inputs: &mut Inputs) -> Option<()> {
        inputs.clear();
        inputs.commands.extend_from_slice(commands);
        for lane in &mut self.0 {
            inputs.players.push((lane.id, *lane.ahead.first()?));
            lane.ahead.remove(0);
        }
        Some(())
    }

    /// Does as the host did when it wrote `bulletin`.
    pub(crate) fn follow(&mut self, bulletin: &Bulletin, precision: Precision, inputs: &mut Inputs) -> Option<()> {
        self.open_and_close(&bulletin.commands)?;
        (self.0.len() == bulletin.additions.len()).then_some(())?;
        for (lane, deltas) in self.0.iter_mut().zip(&bulletin.additions) {
            deltas.iter().try_for_each(|delta| lane.push(delta.apply(lane.last, precision)))?;
        }
        self.pop(&bulletin.commands, inputs)
    }
}
