//! Who is in the room, and who gives each one's input.

use super::peer::Peer;
use super::{Host, HostError, PeerId};
use crate::input::Latch;
use hitstop_sim::lists::find_numbered;
use hitstop_sim::rules::KindId;
use hitstop_sim::{Bot, CharacterId, Command, Input};

/// The most commands that wait for a tick. A leave is always taken.
const MAX_WAITING_COMMANDS: usize = 64;

pub(crate) struct Seat {
    pub id: CharacterId,
    pub driver: Driver,
}

pub(crate) enum Driver {
    Local(Latch),
    Bot(Box<Bot>),
    Peer(PeerId),
}

/// Who gives a character's input, if it has a seat. `seats` are in order of id.
pub(crate) fn driver(seats: &mut [Seat], id: CharacterId) -> Option<&mut Driver> {
    Some(&mut seats[index_of(seats, id)?].driver)
}

fn index_of(seats: &[Seat], id: CharacterId) -> Option<usize> {
    find_numbered(seats, id.get().into(), |seat| seat.id.get().into())
}

impl Host {
    /// Adds a character, in a team from 1 or else the smallest. It stands still until it is given a connection with
    /// [`connect`](Self::connect), or input with [`set_input`](Self::set_input).
    ///
    /// # Errors
    /// If the room is full, the rules have no such kind, or too many commands wait.
    pub fn add_player(&mut self, kind: KindId, team: Option<u8>) -> Result<CharacterId, HostError> {
        let most = usize::from(self.rules.mode.limits.players).min(self.publisher.most_players());
        if self.seats.len() >= most {
            return Err(HostError::Full(most));
        }
        if !kind.is_in(&self.rules) {
            return Err(HostError::UnknownKind(kind.0));
        }
        let id = self.next_id.max(self.world.next_id());
        // Seats are bounded, and so are their joins, unless players come and go faster than ticks pass.
        if self.commands.len() >= MAX_WAITING_COMMANDS + most {
            return Err(HostError::Busy);
        }
        self.commands.push_back(Command::Join { id, kind, team });
        self.next_id = id.next();
        self.seats.push(Seat { id, driver: Driver::Local(Latch::default()) });
        Ok(id)
    }

    /// Adds a character that a bot of this level, from 1 to 9, plays on the host.
    ///
    /// # Errors
    /// As [`add_player`](Self::add_player).
    pub fn add_bot(&mut self, kind: KindId, team: Option<u8>, level: u8) -> Result<CharacterId, HostError> {
        let id = self.add_player(kind, team)?;
        self.set_bot(id, Some(level))?;
        Ok(id)
    }

    /// Hands a character to a bot of this level, or with `None` to [`set_input`](Self::set_input). Any connection that
    /// played it ends.
    ///
    /// # Errors
    /// If there is no such character.
    pub fn set_bot(&mut self, id: CharacterId, level: Option<u8>) -> Result<(), HostError> {
        let bot = level.map(|level| Bot::new(&self.rules, level, self.seed.wrapping_add(id.get().into())));
        self.hand_over(id, bot.map_or(Driver::Local(Latch::default()), |bot| Driver::Bot(Box::new(bot))))
    }

    /// Removes a character, if it is there, and ends its connection.
    pub fn remove_player(&mut self, id: CharacterId) {
        if self.set_bot(id, None).is_ok() {
            self.seats.retain(|seat| seat.id != id);
            self.commands.push_back(Command::Leave(id));
        }
    }

    /// Opens a connection for a new [`Client`](crate::Client) that plays this character, or with `None` watches. If the
    /// character has a connection, that one ends.
    ///
    /// # Errors
    /// If there is no such character, or the host has all the connections that it can hold: 256 under full sync.
    pub fn connect(&mut self, character: Option<CharacterId>) -> Result<PeerId, HostError> {
        let most = self.publisher.most_peers();
        if self.peers.len() >= most && !self.peers.iter().any(|it| character.is_some() && it.character == character) {
            return Err(HostError::TooManyConnections(most));
        }
        let peer = PeerId(self.connections);
        if let Some(id) = character {
            self.hand_over(id, Driver::Peer(peer))?;
        }
        self.connections += 1;
        self.peers.push(Peer::new(peer, character, &self.rules));
        self.publisher.subscribe(character);
        Ok(peer)
    }

    /// Ends a connection, if it is open. Its character stays, with its hands off the controls.
    pub fn disconnect(&mut self, peer: PeerId) {
        let Some(index) = self.peer_index(peer) else { return };
        self.peers[index].inbox.abandon();
        self.departed = self.departed + self.stats_at(index);
        self.publisher.unsubscribe(index);
        self.next_peer = 0;
        if let Some(driver) = self.peers.remove(index).character.and_then(|id| driver(&mut self.seats, id)) {
            *driver = Driver::Local(Latch::default());
        }
    }

    /// Gives input to a character that has neither a connection nor a bot. Each press is played once; the rest holds
    /// until the next call.
    pub fn set_input(&mut self, id: CharacterId, input: Input) {
        if let Some(Driver::Local(latch)) = driver(&mut self.seats, id) {
            latch.set(input, None);
        }
    }

    /// Queues a command. They are played in order, under full sync up to eight per tick.
    ///
    /// # Errors
    /// If it is a join or a leave, which have methods of their own, or a claim, which only a client makes; or if 64 commands wait.
    pub fn command(&mut self, command: Command) -> Result<(), HostError> {
        match command {
            Command::Join { .. } | Command::Leave(_) => Err(HostError::NeedsSeat),
            Command::Claim { .. } => Err(HostError::NeedsClient),
            _ if self.commands.len() >= MAX_WAITING_COMMANDS => Err(HostError::Busy),
            _ => {
                self.commands.push_back(command);
                Ok(())
            }
        }
    }

    fn hand_over(&mut self, id: CharacterId, to: Driver) -> Result<(), HostError> {
        let index = index_of(&self.seats, id).ok_or(HostError::UnknownCharacter(id))?;
        if let Driver::Peer(peer) = self.seats[index].driver {
            self.disconnect(peer);
        }
        self.seats[index].driver = to;
        Ok(())
    }
}
