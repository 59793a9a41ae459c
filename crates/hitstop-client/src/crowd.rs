//! Many bots, each with a real session, on one thread: for demos, soak tests and load tests.

use crate::{Certainty, ClientStats, Error, Event, EventKind, Invite, Join, Joining, Session, Status};
use hitstop_sim::Tick;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Sessions that are due within this of each other share a wake-up.
const SHORTEST_SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(50);

/// Sessions that are kept up to date together, and what they have seen.
#[derive(Default)]
pub struct Crowd {
    members: Vec<Member>,
}

/// What a [`Crowd`] has seen, over all of its sessions and their connections.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Sessions.
    pub clients: usize,
    /// Rooms that they are in.
    pub rooms: usize,
    /// The most of the server's ticks that one of them has followed.
    pub ticks: u64,
    /// Hits by their characters that the server confirmed.
    pub hits: u64,
    /// Sessions that have landed a hit.
    pub clients_that_hit: usize,
    /// Matches that they saw end.
    pub matches: u64,
    /// Desyncs found.
    pub desyncs: u64,
    /// Connections that dropped, or that the server ended.
    pub disconnects: u64,
    /// Rollbacks.
    pub rollbacks: u64,
    /// Ticks on which the server played something other than the input sent for them.
    pub late_inputs: u64,
    /// Payload received, per client and second.
    pub down_bytes_per_client_s: f64,
    /// Payload sent, likewise.
    pub up_bytes_per_client_s: f64,
}

struct Member {
    session: Session,
    since: Instant,
    due: Instant,
    tick: Option<Tick>,
    ticks: u64,
    hits: u64,
    matches: u64,
    /// The last counts of each connection that has dropped.
    earlier: Vec<ClientStats>,
}

impl Crowd {
    /// Joins one session after another, and returns when all are playing. Those that are in play meanwhile. A pack is
    /// downloaded only once.
    ///
    /// # Errors
    /// The first that any of them meets.
    pub fn join(&mut self, invite: &Invite, joins: impl IntoIterator<Item = Join>) -> Result<(), Error> {
        for join in joins {
            let pack = self.members.last().map(|member| member.session.pack().clone()).or(join.pack);
            let mut joining = Joining::start(invite.clone(), Join { pack, ..join });
            let session = loop {
                self.run(SHORTEST_SLEEP, |_, _, _| {});
                if let Some(outcome) = joining.poll() {
                    break outcome?;
                }
            };
            self.add(session);
        }
        while self.sessions().any(|session| *session.status() == Status::Connecting) {
            self.run(LONGEST_SLEEP, |_, _, _| {});
        }
        self.failure().map_or(Ok(()), |error| Err(error.clone()))
    }

    /// Adds a session, and makes it headless.
    pub fn add(&mut self, mut session: Session) {
        session.set_headless(true);
        let (since, earlier) = (Instant::now(), Vec::new());
        self.members.push(Member { session, since, due: since, tick: None, ticks: 0, hits: 0, matches: 0, earlier });
    }

    /// The sessions, in the order that they were added.
    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.members.iter().map(|member| &member.session)
    }

    /// One of them.
    pub fn session_mut(&mut self, index: usize) -> Option<&mut Session> {
        self.members.get_mut(index).map(|member| &mut member.session)
    }

    /// Why the first session that has ended did.
    pub fn failure(&self) -> Option<&Error> {
        self.sessions().find_map(|session| if let Status::Ended(error) = session.status() { Some(error) } else { None })
    }

    /// Plays for this long, showing `each` every confirmed event with the session that got it, and its index.
    pub fn run(&mut self, time: Duration, mut each: impl FnMut(usize, &Session, &Event)) {
        let start = Instant::now();
        while let Some(left) = time.checked_sub(start.elapsed()) {
            let now = Instant::now();
            for (index, member) in self.members.iter_mut().enumerate().filter(|(_, member)| member.due <= now) {
                member.update(|session, event| each(index, session, event));
            }
            let next = self.members.iter().map(|member| member.due).fold(now + left.min(LONGEST_SLEEP), Instant::min);
            std::thread::sleep(next.max(now + SHORTEST_SLEEP).saturating_duration_since(Instant::now()));
        }
    }

    /// What it has seen so far.
    pub fn tally(&self) -> Tally {
        let sum = |count: fn(&Member) -> u64| self.members.iter().map(count).sum::<u64>();
        let total = |count: fn(&ClientStats) -> u64| self.members.iter().map(|member| member.total(count)).sum::<u64>();
        let seconds = self.members.iter().map(|member| member.since.elapsed().as_secs_f64()).sum::<f64>().max(1e-9);
        let mut matches = BTreeMap::new();
        for member in &self.members {
            let seen = matches.entry(member.session.room()).or_insert(0);
            *seen = member.matches.max(*seen);
        }
        Tally {
            clients: self.members.len(),
            rooms: matches.len(),
            ticks: self.members.iter().map(|member| member.ticks).max().unwrap_or_default(),
            hits: sum(|member| member.hits),
            clients_that_hit: self.members.iter().filter(|member| member.hits > 0).count(),
            matches: matches.values().sum(),
            desyncs: total(|stats| stats.desyncs),
            disconnects: sum(|member| {
                let is_closed = matches!(member.session.status(), Status::Ended(Error::Closed(_)));
                u64::from(member.session.disconnects()) + u64::from(is_closed)
            }),
            rollbacks: total(|stats| stats.rollbacks),
            late_inputs: total(|stats| stats.late_inputs),
            down_bytes_per_client_s: total(|stats| stats.down_bytes) as f64 / seconds,
            up_bytes_per_client_s: total(|stats| stats.up_bytes) as f64 / seconds,
        }
    }
}

impl Member {
    fn update(&mut self, mut each: impl FnMut(&Session, &Event)) {
        let before = self.session.stats();
        self.session.update();
        self.due = Instant::now() + self.session.next_update_in();
        if self.session.stats().up_bytes < before.up_bytes {
            self.earlier.push(before);
        }
        let tick = self.session.confirmed_tick();
        self.ticks += tick.zip(self.tick).map_or(0, |(now, before)| now.since(before).max(0) as u64);
        self.tick = tick;
        while let Some(notice) = self.session.poll_event() {
            if notice.status == Certainty::Confirmed {
                let is_own = notice.event.source.owner.is_some_and(|owner| Some(owner) == self.session.character());
                self.hits += u64::from(is_own && matches!(notice.event.kind, EventKind::Hit { .. }));
                self.matches += u64::from(matches!(notice.event.kind, EventKind::MatchEnded(_)));
                each(&self.session, &notice.event);
            }
        }
    }

    fn total(&self, count: fn(&ClientStats) -> u64) -> u64 {
        self.earlier.iter().chain([&self.session.stats()]).map(count).sum()
    }
}
