//! A whole online match in one process.

use crate::{Client, Conditions, Host, HostError, Link, PeerId, Played, Status};
use hitstop_sim::rules::KindId;
use hitstop_sim::{Bot, CharacterId, Input, Random, View};
use std::time::Duration;

/// How long [`LocalMatch::settle`] waits for clients to join.
const PATIENCE: Duration = Duration::from_secs(30);

/// A client with its connection.
struct Remote {
    client: Client,
    character: Option<CharacterId>,
    peer: PeerId,
    up: Link,
    down: Link,
    player: Option<Player>,
}

type Player = Box<dyn FnMut(&View, CharacterId) -> Input + Send + Sync>;

/// A [`Host`] and its [`Client`]s, joined by [`Link`]s, on a virtual clock: offline play, training, simulations and
/// tests. The same calls give the same match.
///
/// Time passes only when it is told to, so pausing, slow motion and frame stepping need nothing more. Clients are
/// numbered from 0 in the order that they were added; a method that is given another number panics.
pub struct LocalMatch {
    host: Host,
    remotes: Vec<Remote>,
    now: Duration,
    seeds: Random,
}

impl LocalMatch {
    /// A match with no clients yet. `seed` drives its links and its clients' bots.
    pub fn new(host: Host, seed: u64) -> Self {
        Self { now: host.next_tick_at(), host, remotes: Vec::new(), seeds: Random::new(seed) }
    }

    /// Adds a player with a client of its own, and returns that client's number.
    ///
    /// # Errors
    /// As [`Host::add_player`] and [`Host::connect`].
    pub fn join(&mut self, kind: KindId, team: Option<u8>, conditions: Conditions) -> Result<usize, HostError> {
        let id = self.host.add_player(kind, team)?;
        self.connect(Some(id), conditions).inspect_err(|_| self.host.remove_player(id))
    }

    /// Adds a client that takes over a character, or with `None` watches, and returns its number.
    ///
    /// # Errors
    /// As [`Host::connect`].
    pub fn connect(&mut self, character: Option<CharacterId>, conditions: Conditions) -> Result<usize, HostError> {
        let peer = self.host.connect(character)?;
        let [up, down] = [(); 2].map(|()| Link::new(conditions, self.seeds.next_u64()));
        self.remotes.push(Remote {
            client: Client::new(self.host.rules().clone()),
            character,
            peer,
            up,
            down,
            player: None,
        });
        Ok(self.remotes.len() - 1)
    }

    /// Has a bot of this level play a client from that client's own view, or with `None` stops it.
    pub fn set_bot(&mut self, client: usize, level: Option<u8>) {
        let Some(level) = level else { return self.remotes[client].player = None };
        let rules = self.host.rules().clone();
        let mut bot = Bot::new(&rules, level, self.seeds.next_u64());
        self.set_player(client, move |view, me| bot.input(view, &rules, me));
    }

    /// Has `player` give each of a client's inputs, as in [`Client::update_with`].
    pub fn set_player(
        &mut self,
        client: usize,
        player: impl FnMut(&View, CharacterId) -> Input + Send + Sync + 'static,
    ) {
        self.remotes[client].player = Some(Box::new(player));
    }

    /// Changes both directions of a client's path.
    pub fn set_conditions(&mut self, client: usize, conditions: Conditions) {
        self.links_mut(client).into_iter().for_each(|link| link.set_conditions(conditions));
    }

    /// A client's links: to the host, and from it.
    #[doc(hidden)]
    pub fn links_mut(&mut self, client: usize) -> [&mut Link; 2] {
        let Remote { up, down, .. } = &mut self.remotes[client];
        [up, down]
    }

    /// The host.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The host, to add bots and dummies, or give commands.
    pub fn host_mut(&mut self) -> &mut Host {
        &mut self.host
    }

    /// A client.
    pub fn client(&self, client: usize) -> &Client {
        &self.remotes[client].client
    }

    /// A client, to give it input, or read its view and events.
    pub fn client_mut(&mut self, client: usize) -> &mut Client {
        &mut self.remotes[client].client
    }

    /// Whom a client plays, even before it has heard so itself.
    pub fn character(&self, client: usize) -> Option<CharacterId> {
        self.remotes[client].character
    }

    /// A client's connection to the host.
    pub fn peer(&self, client: usize) -> PeerId {
        self.remotes[client].peer
    }

    /// The time on the virtual clock.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// Lets `time` pass, showing `observe` each tick that the host plays. Then every client is up to date.
    pub fn advance(&mut self, time: Duration, mut observe: impl FnMut(Played)) {
        let end = self.now + time;
        loop {
            let updates = self.remotes.iter().map(|remote| remote.client.next_update_at());
            self.now = updates.fold(self.host.next_tick_at(), Duration::min).clamp(self.now, end);
            let now = self.now;
            for remote in self.remotes.iter_mut().filter(|remote| remote.client.next_update_at() <= now) {
                remote.update(now);
            }
            self.run_host(&mut observe);
            if now == end {
                return self.remotes.iter_mut().for_each(|remote| remote.update(now));
            }
        }
    }

    /// Lets time pass until the host has played one more tick.
    pub fn step(&mut self, observe: impl FnMut(Played)) {
        self.advance(self.host.next_tick_at().saturating_sub(self.now), observe);
    }

    /// Steps until every client has joined, for at most 30 s, and says whether they have.
    pub fn settle(&mut self, mut observe: impl FnMut(Played)) -> bool {
        let end = self.now + PATIENCE;
        while self.remotes.iter().any(|remote| remote.client.status() == Status::Joining) {
            if self.now >= end {
                return false;
            }
            self.step(&mut observe);
        }
        true
    }

    fn run_host(&mut self, observe: &mut impl FnMut(Played)) {
        for Remote { up, peer, .. } in &mut self.remotes {
            deliver(up, self.now, |at, packet| self.host.handle_packet(at, *peer, packet));
        }
        while let Some(played) = self.host.poll_tick(self.now) {
            observe(played);
        }
        while let Some((peer, packet)) = self.host.poll_packet() {
            if let Ok(index) = self.remotes.binary_search_by_key(&peer, |remote| remote.peer) {
                self.remotes[index].down.send(self.now, packet);
            }
        }
    }
}

impl Remote {
    fn update(&mut self, now: Duration) {
        deliver(&mut self.down, now, |at, packet| self.client.handle_packet(at, packet));
        match &mut self.player {
            Some(player) => self.client.update_with(now, player),
            None => self.client.update(now),
        }
        if let Some(packet) = self.client.poll_packet() {
            self.up.send(now, packet);
        }
    }
}

/// Hands over each packet that has arrived by `now`, with the time that it did.
fn deliver(link: &mut Link, now: Duration, mut receive: impl FnMut(Duration, &[u8])) {
    while let Some((at, packet)) = link.next_arrival().zip(link.poll(now)) {
        receive(at, packet);
    }
}
