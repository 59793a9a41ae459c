//! The HTTP side of joining: `POST /join`, and `POST /pack` when the server plays another pack. It all blocks.

use crate::{Error, Invite, Join, Secret};
use hitstop_join::http::{Request, Response};
use hitstop_join::{Admitted, JoinRequest, PackOffer, Reason, Refusal, bundle, is_room_name, printable};
use hitstop_net::PROTOCOL_VERSION;
use hitstop_pack::Pack;
use hitstop_sim::Rules;
use std::io::Read;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

const MAX_ANSWER_BYTES: u64 = 64 << 10;
const RETRY: Duration = Duration::from_secs(1);

/// Leave to connect.
pub(super) struct Ticket {
    pub admitted: Admitted,
    pub server: SocketAddr,
}

/// `kept` is a secret from an earlier run, which is tried first.
pub(super) fn enter(invite: &Invite, join: &Join, kept: Option<Secret>) -> Result<(Ticket, Pack), Error> {
    let mut pack = join.pack.clone().unwrap_or_else(Pack::embedded);
    let mut may_start_afresh = join.resume.is_none();
    let mut may_download = true;
    let custom_rules = Some(pack.custom_rules().iter().map(ToString::to_string).collect());
    let mut request = JoinRequest { resume: join.resume.clone().or(kept), custom_rules, ..request_for(invite, join) };
    loop {
        request.pack = Some(pack.hash().to_string());
        match ask(invite, &request)? {
            Ok(ticket) => return Ok((ticket, pack)),
            Err(Refusal { pack: Some(offer), .. }) if std::mem::take(&mut may_download) => {
                pack = download(invite, &request, &offer)?.with_rules_of(&pack);
            }
            Err(Refusal { reason: Reason::SeatGone, .. }) if std::mem::take(&mut may_start_afresh) => {
                request.resume = None
            }
            Err(refusal) => return Err(refusal.into()),
        }
    }
}

/// Asks for a dropped player's place, again and again while the network is down.
pub(super) fn come_back(invite: &Invite, secret: Secret, until: Instant) -> Result<Ticket, Error> {
    let request = JoinRequest { resume: Some(secret), ..JoinRequest::default() };
    loop {
        match ask(invite, &request).and_then(|answer| Ok(answer?)) {
            Err(Error::Unreachable(_) | Error::Refused { reason: Reason::TooMany, .. }) if Instant::now() < until => {
                std::thread::sleep(RETRY);
            }
            outcome => return outcome,
        }
    }
}

/// The room's rules. Sessions in one process share them, so that a thousand bots compile once.
pub(super) fn rules(pack: &Pack, admitted: &Admitted) -> Result<Arc<Rules>, Error> {
    static IN_USE: Mutex<Vec<(String, Weak<Rules>)>> = Mutex::new(Vec::new());
    let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
    in_use.retain(|(_, rules)| rules.strong_count() > 0);
    let key = format!("{} {} {} {:?}", pack.hash(), admitted.mode, admitted.arena, pack.custom_rules());
    let rules = match in_use.iter().filter(|(known, _)| *known == key).find_map(|(_, rules)| rules.upgrade()) {
        Some(rules) => rules,
        None => {
            let rules = Arc::new(pack.compile(&admitted.mode, Some(&admitted.arena)).map_err(unusable)?);
            in_use.push((key, Arc::downgrade(&rules)));
            rules
        }
    };
    if format!("{:016x}", rules.fingerprint) == admitted.rules { Ok(rules) } else { Err(Error::other_rules()) }
}

fn request_for(invite: &Invite, join: &Join) -> JoinRequest {
    JoinRequest {
        protocol: Some(PROTOCOL_VERSION),
        token: invite.secret.clone(),
        room: join.room.clone().or_else(|| invite.room.clone()),
        mode: join.mode.clone(),
        arena: join.arena.clone(),
        character: join.player.character.clone(),
        team: join.player.team,
        name: join.player.name.clone(),
        spectate: join.spectate,
        ..JoinRequest::default()
    }
}

fn ask(invite: &Invite, request: &JoinRequest) -> Result<Result<Ticket, Refusal>, Error> {
    let response = post(invite, "/join", request)?;
    if response.status != 200 {
        return refusal(invite, response).map(Err);
    }
    let server = response.peer;
    let admitted = serde_json::from_slice::<Admitted>(&read(response, MAX_ANSWER_BYTES)?).ok();
    let admitted = admitted.filter(|admitted| is_room_name(&admitted.room)).ok_or_else(|| stranger(invite, 200))?;
    Ok(Ok(Ticket { admitted, server }))
}

fn download(invite: &Invite, request: &JoinRequest, offer: &PackOffer) -> Result<Pack, Error> {
    if offer.bytes > bundle::MAX_BYTES {
        return Err(unusable(format_args!("it is above the limit of {} MiB", bundle::MAX_BYTES >> 20)));
    }
    let response = post(invite, "/pack", request)?;
    if response.status != 200 {
        return Err(refusal(invite, response)?.into());
    }
    let bytes = read(response, offer.bytes)?;
    let files = bundle::decode(&bytes).ok_or_else(|| unusable("the download is damaged"))?;
    let pack = Pack::from_files(files).map_err(unusable)?;
    if pack.hash() == offer.hash { Ok(pack) } else { Err(unusable("the download does not match its hash")) }
}

fn post(invite: &Invite, path: &str, request: &JoinRequest) -> Result<Response, Error> {
    let body = serde_json::to_vec(request).expect("a request is plain data");
    Ok(Request { method: "POST", path, bearer: None, body: &body }.send(invite)?)
}

fn read(response: Response, most_bytes: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = response.body.take(most_bytes).read_to_end(&mut bytes);
    read.map(|_| bytes).map_err(|error| Error::Unreachable(format!("the server's answer broke off: {error}")))
}

fn refusal(invite: &Invite, response: Response) -> Result<Refusal, Error> {
    let status = response.status;
    serde_json::from_slice(&read(response, MAX_ANSWER_BYTES)?).map_err(|_| stranger(invite, status))
}

fn stranger(invite: &Invite, status: u16) -> Error {
    Error::Protocol(format!("{} does not answer as a Hitstop server does (HTTP {status})", invite.address()))
}

fn unusable(why: impl std::fmt::Display) -> Error {
    Error::Pack(format!("cannot use the server's pack: {}", printable(&why.to_string())))
}
