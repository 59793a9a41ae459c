//! A place on a server, kept through any number of connections.

mod admission;
mod connection;
mod keepsake;
mod names;

use crate::joining::Errand;
use crate::{Error, Invite, Join, Secret, Status};
use admission::Ticket;
use connection::{Connection, Ending};
use hitstop_join::Envelope;
use hitstop_net::{Client, Conditions};
use hitstop_pack::Pack;
use hitstop_sim::{Bot, CharacterId, View};
use keepsake::Keepsake;
use names::Names;
use std::time::{Duration, Instant};

/// How often to look while there is no match to keep pace with.
const IDLE_UPDATE: Duration = Duration::from_millis(10);

pub(crate) struct Online {
    pub client: Client,
    /// Unlike the client's, it is not forgotten while reconnecting.
    pub character: Option<CharacterId>,
    pub names: Names,
    pub room: String,
    pub resume: Secret,
    pub disconnects: u32,
    invite: Invite,
    stage: Stage,
    /// When the server stops holding this player's place; `None` while the connection is good.
    held_until: Option<Instant>,
    hold: Duration,
    bot: Option<Bot>,
    link: Conditions,
    input_delay: Option<u8>,
    epoch: Instant,
    _keepsake: Option<Keepsake>,
}

enum Stage {
    Connected(Box<Connection>),
    Asking(Errand<Ticket>),
    Ended(Error),
}

impl Online {
    pub(crate) fn join(invite: &Invite, join: Join) -> Result<(Self, Pack), Error> {
        let mut keepsake = join.resume_file.as_deref().map(Keepsake::open).transpose()?.flatten();
        let kept = keepsake.as_ref().and_then(|keepsake| keepsake.read(invite));
        let (ticket, pack) = admission::enter(invite, &join, kept)?;
        let rules = admission::rules(&pack, &ticket.admitted)?;
        keepsake.iter_mut().try_for_each(|keepsake| keepsake.write(invite, &ticket.admitted.resume))?;
        let mut online = Self {
            client: Client::new(rules),
            character: None,
            names: Names::default(),
            disconnects: 0,
            invite: invite.clone(),
            stage: Stage::Connected(Box::new(Connection::open(&ticket, join.link)?)),
            held_until: None,
            hold: Duration::from_secs(ticket.admitted.hold_s.into()),
            room: ticket.admitted.room,
            resume: ticket.admitted.resume,
            bot: None,
            link: join.link,
            input_delay: None,
            epoch: Instant::now(),
            _keepsake: keepsake,
        };
        online.set_bot(join.player.bot_level);
        Ok((online, pack))
    }

    pub(crate) fn status(&self) -> Status {
        match &self.stage {
            Stage::Connected(_) if self.disconnects == 0 => Status::of(&self.client, Status::Connecting),
            Stage::Connected(_) => Status::of(&self.client, Status::Reconnecting),
            Stage::Asking(_) => Status::Reconnecting,
            Stage::Ended(error) => Status::Ended(error.clone()),
        }
    }

    pub(crate) fn set_link(&mut self, link: Conditions) {
        self.link = link;
        if let Stage::Connected(connection) = &mut self.stage {
            connection.set_link(link);
        }
    }

    pub(crate) fn set_input_delay(&mut self, ticks: Option<u8>) {
        self.input_delay = ticks;
        self.client.set_input_delay(ticks);
    }

    pub(crate) fn set_bot(&mut self, level: Option<u8>) {
        self.bot = level.map(|level| Bot::new(self.client.rules(), level, random_seed()));
    }

    pub(crate) fn next_update_in(&self) -> Duration {
        let Stage::Connected(connection) = &self.stage else { return IDLE_UPDATE };
        let next = connection.next_arrival().into_iter().fold(self.client.next_update_at(), Duration::min);
        let wait = next.saturating_sub(self.epoch.elapsed());
        if self.client.status() == hitstop_net::Status::Joining { wait.min(IDLE_UPDATE) } else { wait }
    }

    pub(crate) fn update(&mut self) {
        if let Stage::Asking(errand) = &mut self.stage
            && let Some(Err(error)) = errand.poll().map(|ticket| self.reconnect(&ticket?))
        {
            self.stage = Stage::Ended(Error::Lost(error.to_string()));
        }
        if let Err(ending) = self.exchange(self.epoch.elapsed()) {
            self.stage = self.after(ending);
        }
    }

    pub(crate) fn ask_names(&mut self, view: &View) {
        let (Stage::Connected(connection), now) = (&mut self.stage, self.epoch.elapsed()) else { return };
        for id in self.names.missing(now, view, self.client.rules()) {
            connection.send(now, Envelope::Who(id));
        }
    }

    fn exchange(&mut self, now: Duration) -> Result<(), Ending> {
        let Self { stage: Stage::Connected(connection), client, names, bot, .. } = self else { return Ok(()) };
        connection.receive(now, |at, envelope| match envelope {
            Envelope::Game(packet) => client.handle_packet(at, packet),
            Envelope::Name(id, name) => names.learn(id, name),
            _ => {}
        })?;
        match bot {
            Some(bot) => {
                let rules = client.rules().clone();
                client.update_with(now, |view, me| bot.input(view, &rules, me));
            }
            None => client.update(now),
        }
        if let Some(packet) = client.poll_packet() {
            connection.send(now, Envelope::Game(packet));
        }
        connection.flush(now);
        if client.status() == hitstop_net::Status::Playing {
            (self.character, self.held_until) = (client.character(), None);
        }
        Ok(())
    }

    fn after(&mut self, ending: Ending) -> Stage {
        let no_udp = || format!("{} does not answer over UDP; is that port open for UDP too?", self.invite.address());
        match ending {
            Ending::Told(farewell) => Stage::Ended(Error::Closed(farewell)),
            Ending::Unanswered if self.disconnects == 0 => Stage::Ended(Error::Unreachable(no_udp())),
            _ if self.held_until.is_some_and(|until| until <= Instant::now()) => Stage::Ended(Error::Lost(no_udp())),
            _ => {
                self.disconnects += u32::from(self.held_until.is_none());
                let until = *self.held_until.get_or_insert(Instant::now() + self.hold);
                let (invite, secret) = (self.invite.clone(), self.resume.clone());
                Stage::Asking(Errand::start(move || admission::come_back(&invite, secret, until)))
            }
        }
    }

    fn reconnect(&mut self, ticket: &Ticket) -> Result<(), Error> {
        self.stage = Stage::Connected(Box::new(Connection::open(ticket, self.link)?));
        self.client = Client::new(self.client.rules().clone());
        self.client.set_input_delay(self.input_delay);
        Ok(())
    }
}

fn random_seed() -> u64 {
    u64::from_le_bytes(renetcode2::generate_random_bytes())
}
