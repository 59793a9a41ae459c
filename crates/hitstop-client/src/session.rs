//! The one type that a game needs.

use crate::offline::Local;
use crate::online::Online;
use crate::{Director, Error, Invite, Join, Offline, Player, Secret, Status};
use hitstop_join::Reason;
use hitstop_net::{Client, ClientStats, Conditions, Desync, Host, Notice};
use hitstop_pack::Pack;
use hitstop_sim::{CharacterId, Input, Rules, Tick, View};
use std::sync::Arc;
use std::time::Duration;

/// One machine's part in a match, online or offline.
///
/// On each frame: [`set_input`](Self::set_input), [`update`](Self::update), drain [`poll_event`](Self::poll_event), and
/// draw [`view`](Self::view). A connection that drops is made again by itself. Dropping the session leaves the match.
pub struct Session {
    pack: Pack,
    way: Way,
    status: Status,
    view: View,
    headless: bool,
}

enum Way {
    Online(Box<Online>),
    Offline(Box<Local>),
}

/// Starting.
impl Session {
    /// Asks a server for a place, and downloads its pack if need be. This blocks until the server answers; in a frame
    /// loop use [`Joining`](crate::Joining). The session is then [`Connecting`](Status::Connecting).
    ///
    /// # Errors
    /// If the server cannot be reached or trusted, or refuses.
    pub fn join(invite: &Invite, join: Join) -> Result<Self, Error> {
        check_level(&join.player)?;
        let (online, pack) = Online::join(invite, join)?;
        Ok(Self::new(pack, Way::Online(Box::new(online))))
    }

    /// Starts a match on this machine. It runs the same host and prediction as an online one, over a simulated link.
    ///
    /// # Errors
    /// If the pack has no such mode, arena, character or team, or the mode holds fewer players.
    pub fn offline(options: Offline) -> Result<Self, Error> {
        Self::offline_with(options, &mut ())
    }

    /// The same, showing `director` the first ticks, on which everybody joins. A recorder needs them.
    ///
    /// # Errors
    /// As [`offline`](Self::offline).
    pub fn offline_with(options: Offline, director: &mut impl Director) -> Result<Self, Error> {
        options.players.iter().chain(&options.bots).try_for_each(check_level)?;
        let pack = options.pack.clone().unwrap_or_else(Pack::embedded);
        let rules = pack.compile(options.mode.as_deref().unwrap_or(pack.default_mode()), options.arena.as_deref());
        let rules = rules.map_err(|error| Error::Pack(error.to_string()))?;
        let local = Local::new(Arc::new(rules), &pack, &options, director)?;
        Ok(Self::new(pack, Way::Offline(Box::new(local))))
    }

    fn new(pack: Pack, way: Way) -> Self {
        let mut session = Self { pack, way, status: Status::Connecting, view: View::default(), headless: false };
        session.refresh();
        session
    }
}

/// Each frame.
impl Session {
    /// Gives this frame's input, at any frame rate. Each press is played once; the rest holds until the next call.
    pub fn set_input(&mut self, input: Input) {
        self.set_player_input(0, input);
    }

    /// The same, for one of several local players, from 0. Input for a player who is not there is ignored.
    pub fn set_player_input(&mut self, player: usize, input: Input) {
        if let Some(client) = self.way.client_mut(player) {
            client.set_input(input);
        }
    }

    /// Brings the match up to the present: reads the network, predicts, and sends input.
    pub fn update(&mut self) {
        self.update_with(&mut ());
    }

    /// The next news of an event. Up to 4,096 are kept.
    pub fn poll_event(&mut self) -> Option<Notice> {
        self.way.client_mut(0)?.poll_event()
    }

    /// What to draw, as of the last update: between two ticks, with corrections smoothed. It is empty until the session
    /// has connected.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The predicted tick as it is, neither interpolated nor smoothed: for frame stepping, meters and tests.
    pub fn exact_view(&mut self) -> &View {
        self.way.client_mut(0).map_or(&self.view, |client| client.exact_view())
    }

    /// Where it stood at the last update.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// How long a loop that draws nothing can sleep before the next update.
    pub fn next_update_in(&self) -> Duration {
        match &self.way {
            Way::Online(online) => online.next_update_in(),
            Way::Offline(local) => local.next_update_in(),
        }
    }
}

/// About the match and the connection.
impl Session {
    /// The rules, which the ids in a view and in events index. They name the mode and the arena.
    pub fn rules(&self) -> &Arc<Rules> {
        self.way.client().rules()
    }

    /// The pack in play, which can be one from the server.
    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// Whom this session plays; `None` for a spectator, and until it has connected.
    pub fn character(&self) -> Option<CharacterId> {
        self.player_character(0)
    }

    /// How many local players there are. Online it is 1, even for a spectator, whose input is ignored.
    pub fn player_count(&self) -> usize {
        match &self.way {
            Way::Online(_) => 1,
            Way::Offline(local) => local.players,
        }
    }

    /// Whom one of several local players plays.
    pub fn player_character(&self, player: usize) -> Option<CharacterId> {
        match &self.way {
            Way::Online(online) => online.character.filter(|_| player == 0),
            Way::Offline(local) => (player < local.players).then(|| local.game.character(player))?,
        }
    }

    /// The name that a character's player gave, if any. Online it comes a round trip after the character is first seen.
    pub fn name(&self, id: CharacterId) -> Option<&str> {
        match &self.way {
            Way::Online(online) => online.names.get(id),
            Way::Offline(local) => local.names.get(&id).map(String::as_str),
        }
    }

    /// The room's name, which others can join by; `None` offline.
    pub fn room(&self) -> Option<&str> {
        self.online().map(|online| online.room.as_str())
    }

    /// This player's own secret, with which [`Join::resume`] takes over the character; `None` offline.
    pub fn resume_secret(&self) -> Option<&Secret> {
        self.online().map(|online| &online.resume)
    }

    /// How the connection is doing. Its counts start again when it is made again.
    pub fn stats(&self) -> ClientStats {
        self.way.client().stats()
    }

    /// How far the server has confirmed the match; `None` while connecting.
    pub fn confirmed_tick(&self) -> Option<Tick> {
        self.way.client().confirmed_tick()
    }

    /// How many times the connection has dropped.
    pub fn disconnects(&self) -> u32 {
        self.online().map_or(0, |online| online.disconnects)
    }

    /// The next desync that was found and healed. Each is a fault in the engine, and worth a line in a log.
    pub fn poll_desync(&mut self) -> Option<Desync> {
        self.way.client_mut(0)?.poll_desync()
    }

    fn online(&self) -> Option<&Online> {
        if let Way::Online(online) = &self.way { Some(online) } else { None }
    }
}

/// Tuning.
impl Session {
    /// Changes the simulated delay and loss, in each direction. Online they add to the real network's.
    pub fn set_link(&mut self, link: Conditions) {
        match &mut self.way {
            Way::Online(online) => online.set_link(link),
            Way::Offline(local) => local.set_link(link),
        }
    }

    /// Fixes the input delay, at up to 15 ticks. With `None`, the default, it adapts to latency.
    pub fn set_input_delay(&mut self, ticks: Option<u8>) {
        match &mut self.way {
            Way::Online(online) => online.set_input_delay(ticks),
            Way::Offline(local) => (0..local.clients()).for_each(|n| local.game.client_mut(n).set_input_delay(ticks)),
        }
    }

    /// Hands the first player to a bot of this level, from 1 to 9, or with `None` takes it back.
    pub fn set_bot(&mut self, level: Option<u8>) {
        let level = level.map(|level| level.clamp(1, 9));
        match &mut self.way {
            Way::Online(online) => online.set_bot(level),
            Way::Offline(local) => local.game.set_bot(0, level),
        }
    }

    /// Stops updates from filling the view, which is most of their cost. For bots and load tests.
    pub fn set_headless(&mut self, headless: bool) {
        self.headless = headless;
    }
}

/// Training. Online, time belongs to the server, and the director is never called.
impl Session {
    /// [`update`](Self::update), with `director` taking part in each tick.
    pub fn update_with(&mut self, director: &mut impl Director) {
        self.run(|local| local.update(director));
    }

    /// Plays exactly one tick, paused or not.
    pub fn step(&mut self, director: &mut impl Director) {
        self.run(|local| local.step(director));
    }

    /// Plays exactly this much time, as fast as it can, paused or not.
    pub fn advance(&mut self, time: Duration, director: &mut impl Director) {
        self.run(|local| local.advance(time, director));
    }

    /// Stops or starts the clock that [`update`](Self::update) follows.
    pub fn set_paused(&mut self, paused: bool) {
        self.local_mut().into_iter().for_each(|local| local.paused = paused);
    }

    /// Whether that clock is stopped.
    pub fn is_paused(&self) -> bool {
        matches!(&self.way, Way::Offline(local) if local.paused)
    }

    /// Sets how fast that clock runs: 0.25 is slow motion, and 16 the most.
    pub fn set_speed(&mut self, speed: f32) {
        self.local_mut().into_iter().for_each(|local| local.set_speed(speed));
    }

    /// The host, to add bots and dummies or to give commands; `None` online.
    pub fn host_mut(&mut self) -> Option<&mut Host> {
        self.local_mut().map(|local| local.game.host_mut())
    }

    /// The file of the replay that [`Offline::record`] asked for.
    pub fn replay_path(&self) -> Option<&std::path::Path> {
        let Way::Offline(local) = &self.way else { return None };
        Some(&local.recording.as_ref()?.path)
    }

    /// Why that recording has stopped, once. The match goes on.
    pub fn poll_recording_error(&mut self) -> Option<Error> {
        self.local_mut()?.recording.as_mut()?.error.take()
    }

    fn local_mut(&mut self) -> Option<&mut Local> {
        if let Way::Offline(local) = &mut self.way { Some(local) } else { None }
    }

    fn run(&mut self, offline: impl FnOnce(&mut Local)) {
        match &mut self.way {
            Way::Online(online) => online.update(),
            Way::Offline(local) => offline(local),
        }
        self.refresh();
    }

    fn refresh(&mut self) {
        self.status = match &self.way {
            Way::Online(online) => online.status(),
            Way::Offline(local) => Status::of(local.game.client(0), Status::Connecting),
        };
        let is_live = matches!(self.status, Status::Playing | Status::Stalled);
        let Some(client) = self.way.client_mut(0).filter(|_| is_live && !self.headless) else { return };
        self.view.clone_from(client.view());
        if let Way::Online(online) = &mut self.way {
            online.ask_names(&self.view);
        }
    }
}

impl Way {
    fn client(&self) -> &Client {
        match self {
            Self::Online(online) => &online.client,
            Self::Offline(local) => local.game.client(0),
        }
    }

    fn client_mut(&mut self, player: usize) -> Option<&mut Client> {
        match self {
            Self::Online(online) => (player == 0).then_some(&mut online.client),
            Self::Offline(local) => (player < local.clients()).then(|| local.game.client_mut(player)),
        }
    }
}

fn check_level(player: &Player) -> Result<(), Error> {
    match player.bot_level {
        None | Some(1..=9) => Ok(()),
        Some(level) => Err(Reason::BadRequest.because(format!("a bot's level is from 1 to 9, not {level}")).into()),
    }
}
