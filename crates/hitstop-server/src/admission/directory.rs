//! The rooms that are open, and the seats in them. A seat lasts from `/join` until its room frees it, through any
//! number of connections.

use super::wish::Wish;
use crate::room::{RoomHandle, RoomInfo};
use crate::{Limits, Member};
use hitstop_join::{Reason, Refusal, Secret};
use hitstop_sim::Rules;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SeatId(u64);

#[derive(Clone)]
pub(crate) struct Seat {
    pub room: Arc<RoomHandle>,
    pub member: Member,
    pub spectator: bool,
}

/// Leave to take a seat, for the first time or again.
#[derive(Clone)]
pub(crate) struct Claim {
    pub id: SeatId,
    pub seat: Seat,
    /// How many times the seat has been claimed before.
    pub visit: u32,
    pub resume: Secret,
    from: IpAddr,
}

#[derive(Default)]
pub(super) struct Directory {
    rooms: BTreeMap<String, Entry>,
    seats: HashMap<SeatId, Claim>,
    by_secret: HashMap<Secret, SeatId>,
    rooms_opened: u64,
    seats_given: u64,
}

struct Entry {
    handle: Arc<RoomHandle>,
    /// Whether quick match may send players here.
    public: bool,
    stays_open: bool,
    players: usize,
    spectators: usize,
}

/// One room in `GET /rooms`.
#[derive(Serialize)]
pub(crate) struct Listing {
    name: String,
    mode: String,
    arena: String,
    public: bool,
    players: usize,
    max_players: u16,
    spectators: usize,
    load: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    pub rooms: usize,
    pub players: usize,
    pub spectators: usize,
    pub seats_given: u64,
}

impl Entry {
    fn check_place(&self, spectator: bool, limits: &Limits) -> Result<(), Refusal> {
        let RoomInfo { name, rules } = &self.handle.info;
        let (taken, most, what) = match spectator {
            true => (self.spectators, limits.spectators, "spectators"),
            false => (self.players, rules.mode.limits.players.into(), "players"),
        };
        if taken >= most {
            Err(Reason::RoomFull.because(format!("room `{name}` is full: it takes {most} {what}")))
        } else if *self.handle.load.lock() > limits.load {
            Err(Reason::Overloaded
                .because(format!("room `{name}` is too busy to take another player; try again later")))
        } else {
            Ok(())
        }
    }

    fn count(&mut self, spectator: bool) -> &mut usize {
        if spectator { &mut self.spectators } else { &mut self.players }
    }
}

impl Directory {
    /// The room for a newcomer, or `None` if one must be opened with the rules `fresh`.
    pub(super) fn find_room(
        &self,
        wish: &Wish,
        fresh: &Rules,
        limits: &Limits,
    ) -> Result<Option<Arc<RoomHandle>>, Refusal> {
        let Some(name) = &wish.room else { return Ok(self.quick_match(wish, fresh, limits)) };
        let Some(entry) = self.rooms.get(name) else { return Ok(None) };
        let rules = &entry.handle.info.rules;
        if !wish.accepts(rules) {
            let message = format!("room `{name}` plays mode `{}` in arena `{}`", rules.mode.name, rules.arena.name);
            return Err(Reason::BadRequest.because(message));
        }
        entry.check_place(wish.spectate, limits).map(|()| Some(entry.handle.clone()))
    }

    /// The fullest public room that has a place, so that matches start soon; among equals, the oldest.
    fn quick_match(&self, wish: &Wish, fresh: &Rules, limits: &Limits) -> Option<Arc<RoomHandle>> {
        let suits = |entry: &&Entry| {
            let rules = &entry.handle.info.rules;
            entry.public
                && rules.mode.name == fresh.mode.name
                && wish.accepts(rules)
                && entry.check_place(wish.spectate, limits).is_ok()
        };
        let best = self.rooms.values().filter(suits).max_by_key(|entry| (entry.players, !entry.handle.id));
        best.map(|entry| entry.handle.clone())
    }

    pub(super) fn add_room(&mut self, name: Option<String>, public: bool, rules: Arc<Rules>) -> Arc<RoomHandle> {
        self.rooms_opened += 1;
        let mut made_up = (self.rooms_opened..).map(|number| format!("quick-{number}"));
        let name = name.or_else(|| made_up.find(|name| !self.rooms.contains_key(name))).unwrap_or_default();
        let handle = Arc::new(RoomHandle::new(self.rooms_opened, RoomInfo { name: name.clone(), rules }));
        self.rooms.insert(name, Entry { handle: handle.clone(), public, stays_open: false, players: 0, spectators: 0 });
        handle
    }

    pub(super) fn keep_open(&mut self, room: &RoomHandle) {
        self.entry(room).into_iter().for_each(|entry| entry.stays_open = true);
    }

    pub(super) fn add_seat(&mut self, seat: Seat, from: IpAddr) -> Claim {
        self.seats_given += 1;
        self.entry(&seat.room).into_iter().for_each(|entry| *entry.count(seat.spectator) += 1);
        let claim = Claim { id: SeatId(self.seats_given), seat, visit: 0, resume: Secret::random(), from };
        self.by_secret.insert(claim.resume.clone(), claim.id);
        self.seats.insert(claim.id, claim.clone());
        claim
    }

    pub(super) fn holds(&self, secret: &Secret) -> bool {
        self.by_secret.contains_key(secret)
    }

    pub(super) fn resume(&mut self, secret: &Secret) -> Option<Claim> {
        self.claim_again(*self.by_secret.get(secret)?)
    }

    /// The seat that a token's subject already has, if it is of the sort that the token asks for.
    pub(super) fn resume_subject(&mut self, wish: &Wish) -> Option<Claim> {
        let subject = wish.subject.as_ref()?;
        let is_theirs = |Seat { room, member, spectator }: &Seat| {
            member.subject.as_ref() == Some(subject)
                && *spectator == wish.spectate
                && wish.room.as_ref().is_none_or(|name| *name == room.info.name)
                && wish.accepts(&room.info.rules)
        };
        self.claim_again(self.seats.values().find(|claim| is_theirs(&claim.seat))?.id)
    }

    fn claim_again(&mut self, id: SeatId) -> Option<Claim> {
        let claim = self.seats.get_mut(&id)?;
        claim.visit = claim.visit.wrapping_add(1);
        Some(claim.clone())
    }

    pub(super) fn release(&mut self, id: SeatId, visit: u32) -> bool {
        if self.seats.get(&id).is_some_and(|claim| claim.visit != visit) {
            return false;
        }
        let Some(Claim { seat, resume, .. }) = self.seats.remove(&id) else { return true };
        self.by_secret.remove(&resume);
        let Some(entry) = self.entry(&seat.room) else { return true };
        *entry.count(seat.spectator) -= 1;
        if entry.players + entry.spectators == 0 && !entry.stays_open {
            self.rooms.remove(&seat.room.info.name);
            seat.room.closed.store(true, Relaxed);
        }
        true
    }

    pub(super) fn forget_room(&mut self, room: &RoomHandle) {
        if self.entry(room).is_some() {
            self.rooms.remove(&room.info.name);
            for (_, claim) in self.seats.extract_if(|_, claim| claim.seat.room.id == room.id) {
                self.by_secret.remove(&claim.resume);
            }
        }
    }

    /// A closed room's name can have gone to a newer one.
    fn entry(&mut self, room: &RoomHandle) -> Option<&mut Entry> {
        self.rooms.get_mut(&room.info.name).filter(|entry| entry.handle.id == room.id)
    }

    pub(super) fn rooms(&self) -> impl ExactSizeIterator<Item = &Arc<RoomHandle>> {
        self.rooms.values().map(|entry| &entry.handle)
    }

    /// How many seats there are, and how many of them were given to one address.
    pub(super) fn count_seats(&self, from: IpAddr) -> (usize, usize) {
        (self.seats.len(), self.seats.values().filter(|claim| claim.from == from).count())
    }

    pub(super) fn listings(&self) -> Vec<Listing> {
        let list = |entry: &Entry| {
            let RoomInfo { name, rules } = &entry.handle.info;
            Listing {
                name: name.clone(),
                mode: rules.mode.name.clone(),
                arena: rules.arena.name.clone(),
                public: entry.public,
                players: entry.players,
                max_players: rules.mode.limits.players,
                spectators: entry.spectators,
                load: *entry.handle.load.lock(),
            }
        };
        self.rooms.values().map(list).collect()
    }

    pub(super) fn census(&self) -> Census {
        let players = self.rooms.values().map(|entry| entry.players).sum();
        Census {
            rooms: self.rooms.len(),
            players,
            spectators: self.seats.len() - players,
            seats_given: self.seats_given,
        }
    }
}
