//! A host with real clients on a perfect wire, in which only the host is timed, and every view is checked.

use super::{cpu_time, median};
use hitstop_net::{Client, Host, PeerId};
use hitstop_sim::rules::KindId;
use hitstop_sim::shape::flat;
use hitstop_sim::{Bot, CharacterId, EventKind, Rules, State, Tick, Vec3};
use serde::Serialize;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const WARM_UP_S: u32 = 3;
const TIMED_S: u32 = 5;
/// On each tick, this many clients are searched for characters that they should see and do not.
const SEARCHED_CLIENTS: usize = 4;
/// How far within the view distance one must be, to have been so at the last refresh.
const EDGE_M: f32 = 12.0;

/// What a room under area sync costs, and how busy it was.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RoomCost {
    /// Milliseconds of the host's CPU for a tick: reading packets, the rules, and writing packets. The median of seconds.
    pub ms: f64,
    /// Payload to each client in a second.
    pub down_bytes_per_client_s: f64,
    /// Payload from each.
    pub up_bytes_per_client_s: f64,
    /// The furthest that any client showed a character from where the host had it at that moment.
    pub worst_error_m: f32,
    /// How often a client that was searched lacked a character well within its view.
    pub unseen: usize,
    /// Whether none did, and the error is within the mode's tolerance. It is not when the news outgrows a client's budget.
    pub within_tolerance: bool,
    /// How many there were.
    pub clients: usize,
    /// Players and monsters.
    pub characters: usize,
    /// How many others a client saw, on average.
    pub in_view: f64,
    /// The share of the monsters that were played on a tick, on average.
    pub awake_share: f64,
    /// Hits landed by each player in a minute.
    pub hits_per_player_min: f64,
    /// Shots fired by each player in a second.
    pub shots_per_player_s: f64,
}

pub(super) struct Seat {
    pub id: CharacterId,
    pub client: Client,
    bot: Option<Bot>,
    /// Whether its bot is off duty.
    pub roams: bool,
    peer: PeerId,
    up: Vec<u8>,
    in_view: usize,
    worst_error_m: f32,
}

/// Where each character was after one tick, by its id from 1; `None` for one that is out.
#[derive(Clone, Default)]
struct Places(Tick, Vec<Option<(Vec3, u8)>>);

pub(super) struct Room {
    pub host: Host,
    pub seats: Vec<Seat>,
    /// The last tick's packets, end to end, and each one's client and end.
    down: (Vec<u8>, Vec<(PeerId, usize)>),
    history: VecDeque<Places>,
    /// Sums over ticks, until they are divided at the end.
    sums: RoomCost,
}

impl Room {
    pub(crate) fn new(rules: Rules) -> Self {
        let (seats, down, history, sums) = Default::default();
        Self { host: Host::new(Arc::new(rules), 1), seats, down, history, sums }
    }

    pub(crate) fn add_player(&mut self, kind: KindId) -> CharacterId {
        self.host.add_player(kind, None).expect("the workload's rules have room for it")
    }

    pub(crate) fn add_client(&mut self, kind: KindId, bot: Option<Bot>) -> CharacterId {
        let id = self.add_player(kind);
        let (client, peer) =
            (Client::new(self.host.rules().clone()), self.host.connect(Some(id)).expect("it has a seat"));
        self.seats.push(Seat { id, client, bot, roams: false, peer, up: Vec::new(), in_view: 0, worst_error_m: 0.0 });
        id
    }

    /// Plays, calling `direct` before each tick.
    pub(crate) fn run(mut self, mut direct: impl FnMut(&mut Self)) -> RoomCost {
        let tick_hz = u32::from(self.host.rules().mode.tick_hz);
        let mut second = |room: &mut Self, searches: bool| {
            let tick = |_| {
                direct(room);
                room.play_clients();
                room.sums.unseen += if searches { room.search() } else { 0 };
                room.play_host()
            };
            (0..tick_hz).map(tick).sum::<Duration>().as_secs_f64() * 1e3 / f64::from(tick_hz)
        };
        (0..WARM_UP_S).for_each(|_| _ = second(&mut self, false));
        let before = self.host.stats();
        self.sums = RoomCost::default();
        self.seats.iter_mut().for_each(|seat| (seat.in_view, seat.worst_error_m) = (0, 0.0));
        let ms: Vec<_> = (0..TIMED_S).map(|_| second(&mut self, true)).collect();
        let (after, rules) = (self.host.stats(), self.host.rules());
        let (client_s, ticks) = (self.seats.len() as f64 * f64::from(TIMED_S), f64::from(TIMED_S * tick_hz));
        let worst_error_m = self.seats.iter().map(|seat| seat.worst_error_m).fold(0.0, f32::max);
        RoomCost {
            ms: median(&ms),
            down_bytes_per_client_s: (after.down_bytes - before.down_bytes) as f64 / client_s,
            up_bytes_per_client_s: (after.up_bytes - before.up_bytes) as f64 / client_s,
            worst_error_m,
            unseen: self.sums.unseen,
            // Places far from the origin are themselves a fraction of a millimetre coarse.
            within_tolerance: self.sums.unseen == 0
                && rules.mode.area().is_some_and(|area| worst_error_m <= area.tolerance_m + 0.001),
            clients: self.seats.len(),
            characters: self.host.world().tracks().len(),
            in_view: self.seats.iter().map(|seat| seat.in_view as f64).sum::<f64>() / ticks / self.seats.len() as f64,
            awake_share: self.sums.awake_share / ticks / rules.arena.monsters.len().max(1) as f64,
            hits_per_player_min: self.sums.hits_per_player_min * 60.0 / client_s,
            shots_per_player_s: self.sums.shots_per_player_s / client_s,
        }
    }

    fn play_host(&mut self) -> Duration {
        let (now, rules) = (self.host.next_tick_at(), self.host.rules().clone());
        let Self { host, seats, down: (bytes, ends), history, sums } = self;
        bytes.clear();
        ends.clear();
        let mut played = None;
        let mut time = cpu_time(|| {
            seats.iter().filter(|it| !it.up.is_empty()).for_each(|it| host.handle_packet(now, it.peer, &it.up))
        });
        time += cpu_time(|| played = timed_tick(host, now));
        let played = played.expect("the tick is due");
        let is_player = |id: CharacterId| id.get() as usize > rules.arena.monsters.len();
        for event in played.events.iter().filter(|event| event.source.owner.is_some_and(is_player)) {
            sums.hits_per_player_min += f64::from(u8::from(matches!(event.kind, EventKind::Hit { .. })));
            sums.shots_per_player_s += f64::from(u8::from(matches!(event.kind, EventKind::Shot { .. })));
        }
        let mut places = Places(played.world.tick, history.back().map(|last| last.1.clone()).unwrap_or_default());
        places.1.resize(played.world.tracks().len(), None);
        for it in played.scratch.active().filter_map(|id| played.world.character(id, &rules)) {
            places.1[it.id.get() as usize - 1] = (it.state != State::Out).then_some((it.position, it.teleports));
            sums.awake_share += f64::from(u8::from(it.monster.is_some()));
        }
        history.push_back(places);
        history.pop_front_if(|oldest| played.world.tick.since(oldest.0) > i32::from(rules.mode.tick_hz));
        time + cpu_time(|| {
            while let Some((peer, packet)) = host.poll_packet() {
                bytes.extend_from_slice(packet);
                ends.push((peer, bytes.len()));
            }
        })
    }

    fn play_clients(&mut self) {
        let Self { host, seats, down: (bytes, ends), history, .. } = self;
        let (now, rules) = (host.next_tick_at(), host.rules());
        let sent_at = now.saturating_sub(Duration::from_secs(1) / u32::from(rules.mode.tick_hz));
        let (mut start, mut seat) = (0, 0);
        for &(peer, end) in ends.iter() {
            seat += seats[seat..].iter().position(|seat| seat.peer == peer).unwrap_or(0);
            seats[seat].client.handle_packet(sent_at, &bytes[std::mem::replace(&mut start, end)..end]);
        }
        let (threads, history) = (std::thread::available_parallelism().map_or(1, usize::from), &*history);
        let share = seats.len().div_ceil(threads).max(500);
        std::thread::scope(|scope| {
            for seats in seats.chunks_mut(share) {
                scope.spawn(move || seats.iter_mut().for_each(|seat| seat.play(now, history, rules)));
            }
        });
    }

    /// How many characters a few clients do not see, though they are well within view.
    fn search(&mut self) -> usize {
        let mut unseen = 0;
        let (turn, rules) = (self.host.world().tick.0 as usize * SEARCHED_CLIENTS, self.host.rules());
        let within_m = rules.mode.area().map_or(0.0, |area| area.view_distance_m - EDGE_M);
        let (first, last) = (&self.history[self.history.len() / 2].1, &self.history[self.history.len() - 1].1);
        for index in (turn..turn + SEARCHED_CLIENTS).map(|turn| turn % self.seats.len()).collect::<Vec<_>>() {
            let Seat { id, client, .. } = &mut self.seats[index];
            let is_near = |places: &[Option<(Vec3, u8)>], other: usize| {
                places[other]
                    .zip(places[id.get() as usize - 1])
                    .is_some_and(|(a, b)| flat(a.0 - b.0).length() < within_m)
            };
            let (view, near) =
                (client.exact_view(), (0..last.len()).filter(|&it| is_near(last, it) && is_near(first, it)));
            unseen +=
                near.filter(|&it| CharacterId::new(it as u32 + 1).and_then(|id| view.character(id)).is_none()).count();
        }
        unseen
    }
}

/// Never inlined, so that a profiler can tell the host's tick from the clients'.
#[inline(never)]
fn timed_tick(host: &mut Host, now: Duration) -> Option<hitstop_net::Played<'_>> {
    host.poll_tick(now)
}

impl Seat {
    fn play(&mut self, now: Duration, history: &VecDeque<Places>, rules: &Rules) {
        match self.bot.as_mut().filter(|_| !self.roams) {
            Some(bot) => self.client.update_with(now, |view, me| bot.input(view, rules, me)),
            None => self.client.update(now),
        }
        self.up.clear();
        self.up.extend_from_slice(self.client.poll_packet().unwrap_or_default());
        while self.client.poll_event().is_some() {}
        self.compare(history);
    }

    fn compare(&mut self, history: &VecDeque<Places>) -> Option<()> {
        let moment = self.client.moment()?;
        let at = usize::try_from(moment.tick.since(history.front()?.0)).ok()?;
        let (before, after, share) = (history.get(at)?, history.get(at + 1)?, moment.since(moment.tick));
        for seen in self.client.exact_view().characters.iter().filter(|seen| seen.id != self.id) {
            let index = seen.id.get() as usize - 1;
            if let (Some(&Some((from, teleports))), Some(&Some((to, then)))) = (before.1.get(index), after.1.get(index))
            {
                let truth = if teleports == then { from.lerp(to, share) } else { from };
                self.worst_error_m = self.worst_error_m.max(seen.position.distance(truth));
            }
            self.in_view += 1;
        }
        Some(())
    }
}
