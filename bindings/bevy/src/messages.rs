//! The match's events, as messages.

use crate::space::to_bevy;
use crate::{Characters, Hitstop};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use hitstop_client::Certainty;

/// An event of the match, with the entities that it names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatchEvent {
    /// The event. Its [`key`](hitstop_sim::Event::key) is the same in each message about it.
    pub event: hitstop_sim::Event,
    /// Who did it, if that character is in view.
    pub owner: Option<Entity>,
    /// To whom, likewise.
    pub victim: Option<Entity>,
    /// Where.
    pub position: Vec3,
}

/// Written once for an event, as soon as it is known, however often rollback plays it again: for sounds and sparks.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Happened(pub MatchEvent);

/// Written once for an event, when the server has played it: for what cannot be taken back.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Confirmed(pub MatchEvent);

/// Written when a [`Happened`] was a wrong prediction.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Cancelled(pub MatchEvent);

pub(crate) fn write(
    mut hitstop: ResMut<Hitstop>,
    characters: Res<Characters>,
    mut happened: MessageWriter<Happened>,
    mut confirmed: MessageWriter<Confirmed>,
    mut cancelled: MessageWriter<Cancelled>,
) {
    let Some(session) = hitstop.session_mut() else { return };
    while let Some(notice) = session.poll_event() {
        let event = MatchEvent {
            event: notice.event,
            owner: notice.event.source.owner.and_then(|id| characters.get(id)),
            victim: notice.event.victim.and_then(|id| characters.get(id)),
            position: to_bevy(notice.event.position),
        };
        if notice.first {
            happened.write(Happened(event));
        }
        match notice.status {
            Certainty::Predicted => {}
            Certainty::Confirmed => _ = confirmed.write(Confirmed(event)),
            Certainty::Cancelled => _ = cancelled.write(Cancelled(event)),
        }
    }
}
