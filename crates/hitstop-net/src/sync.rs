//! All that a sync style decides. [`Host`](crate::Host) and [`Client`](crate::Client) own the rest: seats, the input
//! channel, pacing, packet headers, the event ledger and smoothing.

use crate::ledger::Ledger;
use crate::wire::{Reader, Writer};
use crate::{ClientStats, Desync, Played, area, full};
use hitstop_sim::rules::SyncStyle;
use hitstop_sim::track::Moment;
use hitstop_sim::{CharacterId, Command, Input, Inputs, Rules, Tick, View, World};
use std::collections::VecDeque;
use std::sync::Arc;

/// Gives a player's input for a tick: always for the next one, and for a later one if it has come. Ask in order.
pub(crate) type InputFor<'a> = &'a mut dyn FnMut(CharacterId, Tick) -> Option<Input>;

/// Called once all of a packet has been checked. `None` refuses it; otherwise it says whether it is the newest yet.
pub(crate) type Admit<'a> = &'a mut dyn FnMut() -> Option<bool>;

pub(crate) fn publisher(rules: &Arc<Rules>) -> Box<dyn Publisher> {
    match rules.mode.sync {
        SyncStyle::Full => Box::new(full::FullPublisher::new(rules.clone())),
        SyncStyle::Area(_) => Box::new(area::AreaPublisher::new(rules.clone())),
    }
}

pub(crate) fn replica(rules: &Arc<Rules>) -> Box<dyn Replica> {
    match rules.mode.sync {
        SyncStyle::Full => Box::new(full::FullReplica::new(rules.clone())),
        SyncStyle::Area(_) => Box::new(area::AreaReplica::new(rules.clone())),
    }
}

/// The host's side. A `peer` is an index into the open connections, in the order that they were opened.
pub(crate) trait Publisher: Send + Sync {
    fn most_players(&self) -> usize;

    /// Spectators included.
    fn most_peers(&self) -> usize;

    /// Adds a peer after the last.
    fn subscribe(&mut self, character: Option<CharacterId>);

    /// Removes a peer; those after it move up.
    fn unsubscribe(&mut self, peer: usize);

    /// Fills in the `inputs` of `world`'s next tick, with as many of the waiting `commands` as a tick can take.
    fn fix_inputs(&mut self, world: &World, commands: &mut VecDeque<Command>, input_for: InputFor, inputs: &mut Inputs);

    /// Learns of the tick that was just played.
    fn publish(&mut self, played: Played);

    /// Takes in the rest of a peer's packet. `None` refuses it; the inner value is a desync that it newly reports.
    fn receive(&mut self, peer: usize, reader: &mut Reader, admit: Admit) -> Option<Option<Desync>>;

    /// Holds the inputs of the packet that was just taken in to what that peer can honestly say.
    fn limit_inputs(&self, _peer: usize, _inputs: &mut [(Tick, Input)]) {}

    /// Writes a packet that stands outside the sequence of ticks, if one is due. Asked at most once per tick.
    fn write_piece(&mut self, peer: usize, writer: &mut Writer) -> Option<()>;

    /// Writes the rest of a peer's packet for `tick`.
    fn write(&mut self, peer: usize, tick: Tick, writer: &mut Writer);

    /// How many whole states a peer has been sent.
    fn states_sent(&self, peer: usize) -> u64;
}

/// How far a [`Replica`] has got with joining.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    Joining,
    OtherRules,
    /// With the character that it plays, if any.
    Joined(Option<CharacterId>),
}

/// A client's side.
pub(crate) trait Replica: Send + Sync {
    fn standing(&self) -> Standing;

    /// The newest tick that the host is known to have reached. Packets carry only a tick's low bits, so none but a
    /// piece can be read until this is known.
    fn newest(&self) -> Option<Tick>;

    /// Takes in what [`Publisher::write_piece`] wrote. `None` refuses it.
    fn receive_piece(&mut self, reader: &mut Reader) -> Option<()>;

    /// Takes in what [`Publisher::write`] wrote. `None` refuses it.
    fn receive(&mut self, tick: Tick, reader: &mut Reader, admit: Admit) -> Option<()>;

    /// Writes the end of the client's packet, in at most [`ASKS_BYTES`].
    fn write(&mut self, sequence: u16, loss: f32, writer: &mut Writer);

    /// Learns of the input that the client sends for `tick`. Ticks only rise.
    fn push_input(&mut self, tick: Tick, input: Input);

    /// Applies what has come from the host to the ticks that were predicted, and says whether that changed them. If so,
    /// `before` is first filled as by [`Self::capture`]. The predicted tick stays, so the difference can be smoothed.
    fn correct(&mut self, ledger: &mut Ledger, before: Option<&mut View>) -> bool;

    /// Shows the others as they were at `moment`, or as near as it can, and says when. `None` if it predicts them.
    fn look_at(&mut self, _moment: Moment) -> Option<Moment> {
        None
    }

    /// Predicts up to `target`, as far as it may, and says which tick it has reached.
    fn advance(&mut self, target: Tick, ledger: &mut Ledger) -> Option<Tick>;

    /// Fills `view` with the prediction, once it has joined.
    fn capture(&mut self, view: &mut View);

    /// Fills `view` with the tick after the predicted one, if the client's next input is `unsent`. It changes nothing.
    fn capture_next(&mut self, unsent: Input, view: &mut View) -> Option<()>;

    /// How many ticks the host has confirmed, once it has joined.
    fn confirmed_tick(&self) -> Option<Tick>;

    /// Plays a command that the host never gave on the next confirmed tick.
    fn plant(&mut self, _command: Command) {}

    fn poll_desync(&mut self) -> Option<Desync> {
        None
    }

    /// Fills in the figures on prediction and whole states.
    fn fill_stats(&self, stats: &mut ClientStats);
}

/// The room that a client's packet keeps for [`Replica::write`].
pub(crate) const ASKS_BYTES: usize = 200;
