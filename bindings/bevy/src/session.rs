//! Starting, advancing and leaving a match.

use bevy_ecs::prelude::*;
use bevy_time::Time;
use hitstop_client::{Error, Invite, Join, Joining, Session, Status};
use hitstop_sim::custom::CustomRules;

/// The match that this game is in, if any. Starting another leaves it, and despawns its entities.
#[derive(Resource, Default)]
pub struct Hitstop {
    stage: Stage,
    /// Counts the matches, whose ids all start from 1, so that one's entities are never taken for another's.
    pub(crate) generation: u32,
}

#[derive(Default)]
enum Stage {
    #[default]
    Idle,
    Joining(Joining),
    Failed(Error),
    Started(Box<Session>),
}

impl Hitstop {
    /// Starts to join a server, on another thread. [`Connection`] tells how it goes.
    pub fn join(&mut self, invite: Invite, join: Join) {
        self.enter(Stage::Joining(Joining::start(invite, join)));
    }

    /// Plays this session, such as one from [`Session::offline`].
    pub fn play(&mut self, session: Session) {
        self.enter(Stage::Started(Box::new(session)));
    }

    /// Leaves the match, or gives up joining.
    pub fn leave(&mut self) {
        self.enter(Stage::Idle);
    }

    /// The session, for its whole view, its rules, its pack and its statistics.
    pub fn session(&self) -> Option<&Session> {
        if let Stage::Started(session) = &self.stage { Some(session) } else { None }
    }

    /// The same, for its settings. Leave updating it and polling its events to the plugin.
    pub fn session_mut(&mut self) -> Option<&mut Session> {
        if let Stage::Started(session) = &mut self.stage { Some(session) } else { None }
    }

    /// The state of the custom rules, as of the view, if the match has these ones.
    pub fn state<R: CustomRules>(&self) -> Option<R::State> {
        self.session().and_then(|session| session.view().state::<R>(session.rules()))
    }

    fn enter(&mut self, stage: Stage) {
        *self = Self { stage, generation: self.generation.wrapping_add(1) };
    }

    fn status(&self) -> Option<Status> {
        match &self.stage {
            Stage::Idle => None,
            Stage::Joining(_) => Some(Status::Connecting),
            Stage::Failed(error) => Some(Status::Ended(error.clone())),
            Stage::Started(session) => Some(session.status().clone()),
        }
    }
}

/// Where the match stands; `None` outside one. A join that fails is [`Status::Ended`], with the reason.
///
/// It is marked as changed only when it changes.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Connection(pub Option<Status>);

pub(crate) fn advance(mut hitstop: ResMut<Hitstop>, mut connection: ResMut<Connection>, time: Option<Res<Time>>) {
    if let Stage::Joining(joining) = &mut hitstop.stage
        && let Some(outcome) = joining.poll()
    {
        hitstop.stage = outcome.map(Box::new).map_or_else(Stage::Failed, Stage::Started);
    }
    if let Some(session) = hitstop.session_mut() {
        match time {
            // Offline, Bevy's clock pauses and slows the match. Online, `advance` ignores it.
            Some(time) if !session.is_paused() => session.advance(time.delta(), &mut ()),
            _ => session.update(),
        }
    }
    connection.set_if_neq(Connection(hitstop.status()));
}
