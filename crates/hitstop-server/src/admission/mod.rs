//! Who gets in, and to which room. It is all decided here, without waiting for any room.

mod catalog;
mod directory;
mod gate;
mod jwt;
mod wish;

pub(crate) use catalog::Catalog;
pub(crate) use directory::{Census, Claim, Listing, Seat, SeatId};
pub use jwt::{Claims, JoinKey};

use crate::gateway::{Pipe, RoomEnd};
use crate::room::{Order, Room, RoomHandle, RoomInfo};
use crate::shared::Shared;
use crate::udp::Udp;
use base64::prelude::{BASE64_STANDARD, Engine};
use directory::Directory;
use gate::Gate;
use hitstop_join::{Admitted, JoinRequest, PackOffer, Reason, Refusal};
use hitstop_net::PROTOCOL_VERSION;
use hitstop_sim::Rules;
use parking_lot::Mutex;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use wish::Wish;

pub(crate) struct Admission {
    pub catalog: Catalog,
    gate: Gate,
    directory: Mutex<Directory>,
}

/// `POST /join`: gives a native client a seat and a connect token for it. It may compile a mode, so it can block.
pub(crate) fn join(shared: &Shared, request: JoinRequest, from: IpAddr) -> Result<Admitted, Refusal> {
    check_version(&request)?;
    let claim = admit(shared, request, from)?;
    let token = Udp::mint(shared);
    let mut bytes = Vec::new();
    token.write(&mut bytes).expect("writing to memory does not fail");
    let RoomInfo { name, rules } = &claim.seat.room.info;
    let admitted = Admitted {
        connect_token: BASE64_STANDARD.encode(bytes).into(),
        resume: claim.resume.clone(),
        hold_s: shared.config.limits.reconnect.as_secs().try_into().unwrap_or(u16::MAX),
        room: name.clone(),
        mode: rules.mode.name.clone(),
        arena: rules.arena.name.clone(),
        rules: format!("{:016x}", rules.fingerprint),
    };
    claim.seat.room.clone().order(Order::Native { claim, client_id: token.client_id, nonce: token.xnonce });
    Ok(admitted)
}

/// Gives a seat to a client of the event API, or with an entity number, to one of plain UDP.
pub(crate) async fn join_guest(
    shared: &Arc<Shared>,
    request: JoinRequest,
    from: IpAddr,
    pipe: &Arc<Pipe>,
    entity: Option<u64>,
) -> Result<Arc<RoomHandle>, Refusal> {
    let (server, pipe) = (shared.clone(), pipe.clone());
    let join = move || {
        // Plain UDP has no authentication: the operator has opened it to this machine.
        let claim =
            if entity.is_some() { find_seat(&server, request, None, from) } else { admit(&server, request, from) }?;
        let room = claim.seat.room.clone();
        room.order(Order::Guest { claim, end: RoomEnd(pipe), entity });
        Ok(room)
    };
    let joined = tokio::task::spawn_blocking(join).await.unwrap_or(Err(Reason::Other.because("the server failed")));
    joined.inspect_err(|refusal| shared.metrics.count_refusal(refusal.reason))
}

/// Finds or makes a seat, for any way in. The caller must pass the claim on to its room, which alone frees seats.
fn admit(shared: &Shared, request: JoinRequest, from: IpAddr) -> Result<Claim, Refusal> {
    let admission = &shared.admission;
    let token = admission.authorize(shared, &request)?;
    admission.check_pack(&request)?;
    if let Some(secret) = &request.resume {
        return admission.directory.lock().resume(secret).ok_or_else(seat_gone);
    }
    find_seat(shared, request, token, from)
}

fn find_seat(
    shared: &Shared,
    request: JoinRequest,
    token: Option<jwt::Verified>,
    from: IpAddr,
) -> Result<Claim, Refusal> {
    let admission = &shared.admission;
    let wish = Wish::new(request, token.as_ref().map(|token| &token.claims), from)?;
    let rules = admission.catalog.rules(wish.mode.as_deref(), wish.arena.as_deref())?;
    admission.gate.spend(token, shared.now(), || admission.seat(shared, &wish, rules))
}

impl Admission {
    pub(crate) fn new(catalog: Catalog) -> Self {
        Self { catalog, gate: Gate::default(), directory: Mutex::default() }
    }

    /// Checks a request's secret or token, without using it up.
    pub(crate) fn authorize(&self, shared: &Shared, request: &JoinRequest) -> Result<Option<jwt::Verified>, Refusal> {
        match &request.resume {
            Some(secret) => self.directory.lock().holds(secret).then_some(None).ok_or_else(seat_gone),
            None => self.gate.check(&shared.config.access, request.token.as_ref()),
        }
    }

    fn check_pack(&self, request: &JoinRequest) -> Result<(), Refusal> {
        let hash = self.catalog.hash();
        if request.pack.as_ref().is_none_or(|held| *held == hash) {
            return Ok(());
        }
        let pack = Some(PackOffer { hash: hash.to_owned(), bytes: self.catalog.bundle().len() as u64 });
        Err(Refusal { pack, ..Reason::Pack.because("the server plays another pack, which `POST /pack` sends") })
    }

    fn seat(&self, shared: &Shared, wish: &Wish, rules: Arc<Rules>) -> Result<Claim, Refusal> {
        let mut directory = self.directory.lock();
        if let Some(claim) = directory.resume_subject(wish) {
            return Ok(claim);
        }
        check_capacity(shared, &directory, wish.from)?;
        let found = directory.find_room(wish, &rules, &shared.config.limits)?;
        let member = wish.member(found.as_ref().map_or(&rules, |room| &room.info.rules))?;
        let room = match found {
            Some(room) => room,
            None => open_room(shared, &mut directory, wish.room.clone(), wish.room.is_none(), rules)?,
        };
        Ok(directory.add_seat(Seat { room, member, spectator: wish.spectate }, wish.from))
    }

    /// Opens the room in which bots play whether or not anybody comes.
    pub(crate) fn open_main_room(&self, shared: &Shared) -> Result<(), Refusal> {
        let (rules, mut directory) = (self.catalog.usual().clone(), self.directory.lock());
        open_room(shared, &mut directory, Some("main".into()), true, rules).map(|room| directory.keep_open(&room))
    }

    /// Frees a seat, unless its player has claimed it again since `visit`. The last to leave closes the room.
    pub(crate) fn release(&self, seat: SeatId, visit: u32) -> bool {
        self.directory.lock().release(seat, visit)
    }

    pub(crate) fn forget_room(&self, room: &RoomHandle) {
        self.directory.lock().forget_room(room);
    }

    pub(crate) fn forget_expired(&self, now: Duration) {
        self.gate.forget_expired(now);
    }

    pub(crate) fn rooms(&self) -> Vec<Arc<RoomHandle>> {
        self.directory.lock().rooms().cloned().collect()
    }

    pub(crate) fn listings(&self) -> Vec<Listing> {
        self.directory.lock().listings()
    }

    pub(crate) fn census(&self) -> Census {
        self.directory.lock().census()
    }
}

fn seat_gone() -> Refusal {
    Reason::SeatGone.because("the server no longer holds this player's place")
}

fn check_version(request: &JoinRequest) -> Result<(), Refusal> {
    let Some(theirs) = request.protocol.filter(|theirs| *theirs != PROTOCOL_VERSION) else { return Ok(()) };
    let older = if theirs < PROTOCOL_VERSION { "this game" } else { "the server" };
    Err(Reason::Version.because(format!(
        "the server speaks version {PROTOCOL_VERSION} of the protocol, and this game version {theirs}: update {older}"
    )))
}

fn check_capacity(shared: &Shared, directory: &Directory, from: IpAddr) -> Result<(), Refusal> {
    let (limits, (clients, from_there)) = (&shared.config.limits, directory.count_seats(from));
    if shared.draining.load(Relaxed) {
        Err(Reason::Draining.because("the server is shutting down, and starts no new match"))
    } else if shared.metrics.load.get() > f64::from(limits.load) {
        Err(Reason::Overloaded.because("the server is too busy to take another player; try again later"))
    } else if clients >= limits.clients {
        Err(Reason::ServerFull.because(format!("the server is full: it takes {} clients", limits.clients)))
    } else if limits.per_address.is_some_and(|most| from_there >= most) {
        Err(Reason::TooMany
            .because(format!("the server takes {from_there} clients from one address (--max-per-address)")))
    } else {
        Ok(())
    }
}

fn open_room(
    shared: &Shared,
    directory: &mut Directory,
    name: Option<String>,
    public: bool,
    rules: Arc<Rules>,
) -> Result<Arc<RoomHandle>, Refusal> {
    let most = shared.config.limits.rooms;
    if directory.rooms().len() >= most {
        return Err(Reason::ServerFull.because(format!("the server is full: it runs {most} rooms")));
    }
    let handle = directory.add_room(name, public, rules);
    shared.scheduler.add(Room::new(handle.clone()));
    Ok(handle)
}
