//! A room's guests: the clients of the event API and of plain UDP, who run no Hitstop code.
//!
//! Nothing here touches a socket. Each guest has a [`Pipe`], whose other end is served on the HTTP thread.

mod debug;
mod describe;
mod events;
mod gazette;
mod pipe;
mod plain;
mod request;
mod sight;

pub use pipe::{Pipe, RoomEnd};
pub use plain::Packet;
pub use request::{Incoming, Request};

use events::EventGuest;
use gazette::Gazette;
use hitstop_net::{Host, Played};
use hitstop_sim::{CharacterId, Rules};
use pipe::Frames;
use plain::PlainGuest;
use sight::Sight;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The guests of one room.
pub struct Gateway {
    rules: Arc<Rules>,
    room: String,
    debug: bool,
    guests: BTreeMap<CharacterId, Guest>,
    /// The numbers that plain clients chose for their characters.
    entities: BTreeMap<CharacterId, u64>,
    gazette: Gazette,
    requests: Vec<Request>,
    out: Frames,
}

struct Guest {
    pipe: RoomEnd,
    sight: Sight,
    protocol: Protocol,
}

enum Protocol {
    Events(EventGuest),
    Plain(PlainGuest),
}

/// What a guest's report on one tick is made from.
struct Scene<'a> {
    me: CharacterId,
    played: Played<'a>,
    rules: &'a Rules,
    gazette: &'a Gazette,
    sight: &'a Sight,
}

impl Gateway {
    /// One without guests. With `debug`, it also sends the debug messages.
    pub fn new(rules: Arc<Rules>, room: String, debug: bool) -> Self {
        let (guests, entities, gazette, requests, out) = Default::default();
        Self { rules, room, debug, guests, entities, gazette, requests, out }
    }

    /// Gives a character to a guest: a plain one if it has an entity number.
    pub fn add(&mut self, id: CharacterId, pipe: RoomEnd, entity: Option<u64>) {
        self.entities.extend(entity.map(|entity| (id, entity)));
        let protocol =
            entity.map_or(Protocol::Events(EventGuest::default()), |_| Protocol::Plain(PlainGuest::default()));
        self.guests.insert(id, Guest { pipe, sight: Sight::default(), protocol });
    }

    pub(crate) fn remove(&mut self, id: CharacterId) {
        self.entities.remove(&id);
        self.guests.remove(&id);
    }

    /// Turns what the guests have asked for into their input for the next tick, and counts the gaps in their sequences.
    pub fn obey(&mut self, host: &mut Host) -> u64 {
        let mut gaps = 0;
        for (&id, guest) in &mut self.guests {
            let Some(me) = host.world().character(id, &self.rules).filter(|_| guest.sight.sees(id)) else { continue };
            guest.pipe.take_requests(&mut self.requests);
            for request in self.requests.drain(..) {
                match (&mut guest.protocol, request) {
                    (Protocol::Events(guest), Request::Action(action)) => {
                        guest.act(action);
                        self.gazette.ask_for_movement(id);
                    }
                    (Protocol::Events(guest), Request::Attack(attack)) => {
                        gaps += u64::from(guest.attack(attack, &me, host, &mut self.out));
                    }
                    (Protocol::Plain(guest), Request::Plain(packet)) => host.set_input(id, guest.input(packet, &me)),
                    _ => {}
                }
            }
            if let Protocol::Events(guest) = &mut guest.protocol {
                host.set_input(id, guest.input(&me, &self.rules));
            }
            guest.pipe.send(&mut self.out);
        }
        gaps
    }

    /// Tells each guest what it saw of a tick.
    pub fn report(&mut self, played: Played) {
        let Self { rules, gazette, out, .. } = self;
        gazette.write(played, rules, self.debug);
        for (&me, Guest { pipe, sight, protocol }) in &mut self.guests {
            if !played.world.contains(me) {
                continue;
            }
            let is_new = !sight.sees(me);
            if let Protocol::Events(guest) = protocol {
                gazette.copy_for(sight, out);
                guest.follow(&Scene { me, played, rules, gazette, sight }, self.debug, out);
            }
            sight.update(me, played, rules, gazette);
            let scene = &Scene { me, played, rules, gazette, sight };
            match protocol {
                Protocol::Events(_) if is_new => events::welcome(scene, &self.room, out),
                Protocol::Events(_) => events::tell_comings_and_goings(scene, out),
                Protocol::Plain(guest) => guest.report(scene, &self.entities, out),
            }
            pipe.send(out);
        }
    }
}
