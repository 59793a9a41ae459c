//! Giving out characters, keeping them for players who drop, and filling up with bots.

use super::Member;
use super::game::{Game, Turn};
use crate::admission::{Claim, SeatId};
use crate::gateway::{Pipe, RoomEnd};
use crate::shared::Shared;
use crate::udp::Line;
use hitstop_join::Farewell;
use hitstop_net::{HostError, PeerId};
use hitstop_sim::CharacterId;
use hitstop_sim::rules::KindId;
use std::sync::Arc;
use std::time::Duration;

/// The holder of a seat.
pub(super) struct Occupant {
    visit: u32,
    member: Member,
    spectator: bool,
    pub character: Option<CharacterId>,
    pub way: Way,
    /// A connect token that is out and not yet used.
    pub expected: Option<Line>,
}

/// How an occupant is connected.
pub(super) enum Way {
    Away {
        until: Duration,
    },
    /// It has no peer while it waits for the host.
    Native {
        line: Line,
        peer: Option<PeerId>,
    },
    /// The gateway takes the room's end of the pipe once there is a character.
    Guest {
        pipe: Arc<Pipe>,
        waiting: Option<RoomEnd>,
        entity: Option<u64>,
    },
}

impl Occupant {
    pub(super) fn peer(&self) -> Option<PeerId> {
        if let Way::Native { peer, .. } = self.way { peer } else { None }
    }
}

impl Game {
    /// The seat that a claim is for, unless a later claim has overtaken it.
    pub(super) fn honour(&mut self, Claim { id, seat, visit, .. }: Claim) -> Option<&mut Occupant> {
        let (member, spectator, way) = (seat.member, seat.spectator, Way::Away { until: Duration::ZERO });
        let new = Occupant { visit, member, spectator, character: None, way, expected: None };
        let occupant = Some(self.seats.entry(id).or_insert(new)).filter(|occupant| occupant.visit <= visit)?;
        occupant.visit = visit;
        Some(occupant)
    }

    /// Gives a seat a new connection, in place of any that it has.
    pub(super) fn arrive(&mut self, turn: &mut Turn, id: SeatId, way: Way) {
        self.hang_up(turn, id, Some(Farewell::Replaced));
        if let Some(occupant) = self.seats.get_mut(&id) {
            occupant.way = way;
            self.arriving.push_back(id);
        }
    }

    /// Ends a seat's connection, and holds the seat. With no farewell, the connection has ended already.
    pub(super) fn hang_up(&mut self, turn: &mut Turn, id: SeatId, farewell: Option<Farewell>) {
        let Some(occupant) = self.seats.get_mut(&id) else { return };
        self.arriving.retain(|waiting| *waiting != id);
        let until = turn.now.saturating_add(turn.shared.config.limits.reconnect);
        match std::mem::replace(&mut occupant.way, Way::Away { until }) {
            Way::Away { .. } => {}
            Way::Guest { pipe, .. } => {
                farewell.into_iter().for_each(|farewell| pipe.close(farewell));
                occupant.character.into_iter().for_each(|character| self.gateway.remove(character));
            }
            Way::Native { line, peer } => {
                farewell.into_iter().for_each(|farewell| turn.connections.close(&turn.shared.udp, line, farewell));
                if let Some(peer) = peer {
                    self.lines.remove(&peer);
                    self.host.disconnect(peer);
                }
            }
        }
    }

    /// Frees a seat whose connection has ended, unless its player is on the way back.
    pub(super) fn vacate(&mut self, turn: &mut Turn, id: SeatId) {
        let is_free = |seat: &Occupant| seat.expected.is_none() && turn.shared.admission.release(id, seat.visit);
        if self.seats.get(&id).is_some_and(is_free)
            && let Some(Occupant { character: Some(character), .. }) = self.seats.remove(&id)
        {
            tracing::info!(room = self.room.info.name, character = character.get(), "player left");
            self.host.remove_player(character);
            self.roster.remove(&character).into_iter().for_each(|member| self.course.note_leaver(character, member));
        }
    }

    pub(super) fn free_lapsed_seats(&mut self, turn: &mut Turn) {
        let lapsed = self.seats.iter().filter(|(_, seat)| matches!(seat.way, Way::Away { until } if until <= turn.now));
        for id in lapsed.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.vacate(turn, id);
        }
    }

    pub(super) fn seat_arrivals(&mut self, turn: &mut Turn) {
        while let Some(id) = self.arriving.pop_front() {
            match self.seat(turn.shared, id) {
                Ok(()) => {}
                Err(HostError::Busy) => return self.arriving.push_front(id),
                Err(error) => {
                    tracing::warn!(room = self.room.info.name, %error, "no place for one who was admitted");
                    self.hang_up(turn, id, Some(Farewell::NoPlace));
                    self.vacate(turn, id);
                }
            }
        }
    }

    fn seat(&mut self, shared: &Shared, id: SeatId) -> Result<(), HostError> {
        let Some(Occupant { member, spectator, character, .. }) = self.seats.get(&id) else { return Ok(()) };
        let character = match (*character, spectator) {
            (None, true) => None,
            (None, false) => Some(self.add_player(member.clone())?),
            (Some(character), _) => {
                tracing::info!(room = self.room.info.name, character = character.get(), "player came back");
                shared.metrics.reconnects.inc();
                Some(character)
            }
        };
        let Some(occupant) = self.seats.get_mut(&id) else { return Ok(()) };
        occupant.character = character;
        match &mut occupant.way {
            Way::Away { .. } => {}
            Way::Guest { waiting, entity, .. } => {
                character.zip(waiting.take()).into_iter().for_each(|(id, end)| self.gateway.add(id, end, *entity));
            }
            Way::Native { line, peer } => drop(self.lines.insert(*peer.insert(self.host.connect(character)?), *line)),
        }
        Ok(())
    }

    /// A bot gives way if the room is full.
    fn add_player(&mut self, member: Member) -> Result<CharacterId, HostError> {
        let id = loop {
            match self.host.add_player(member.kind, member.team) {
                Err(full @ HostError::Full(_)) => {
                    let bot = self.bots.pop().ok_or(full)?;
                    self.host.remove_player(bot);
                    self.roster.remove(&bot);
                }
                outcome => break outcome?,
            }
        };
        let (room, name, sub) = (&self.room.info.name, &member.name, &member.subject);
        tracing::info!(room, character = id.get(), name, sub, "player joined");
        self.roster.insert(id, member);
        Ok(id)
    }

    /// Bots take the playable characters in turn, and leave a place for each player who has been admitted.
    pub(super) fn fill_with_bots(&mut self, shared: &Shared) {
        let rules = &self.room.info.rules;
        let players = self.seats.values().filter(|seat| !seat.spectator).count();
        let wanted = usize::from(rules.mode.limits.players).saturating_sub(players).min(shared.config.bots.into());
        let kinds = (0..rules.kinds.len() as u16).map(KindId).filter(|kind| rules[*kind].playable).cycle();
        for kind in kinds.take(wanted).skip(self.bots.len()) {
            let Ok(id) = self.host.add_bot(kind, None, shared.config.bot_level) else { return };
            self.bots.push(id);
            self.roster.insert(id, Member { kind, name: Some(format!("Bot {id}")), bot: true, ..Member::default() });
        }
    }
}
