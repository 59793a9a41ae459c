//! A room's clients of the event API and of plain UDP.

use super::game::{Game, Turn};
use super::seats::Way;
use crate::admission::Claim;
use crate::gateway::RoomEnd;
use hitstop_join::Farewell;

impl Game {
    pub(super) fn welcome_guest(&mut self, turn: &mut Turn, claim: Claim, end: RoomEnd, entity: Option<u64>) {
        let id = claim.id;
        if claim.seat.spectator {
            end.close("a spectator needs the native protocol");
        }
        match self.honour(claim) {
            Some(_) => self.arrive(turn, id, Way::Guest { pipe: end.0.clone(), waiting: Some(end), entity }),
            None => end.close(Farewell::Replaced),
        }
    }

    /// A guest has no way to come back, so its character leaves with it.
    pub(super) fn see_guests_off(&mut self, turn: &mut Turn) {
        let has_left = |way: &Way| matches!(way, Way::Guest { pipe, .. } if pipe.why_closed().is_some());
        for id in self.seats.iter().filter(|(_, seat)| has_left(&seat.way)).map(|(id, _)| *id).collect::<Vec<_>>() {
            self.hang_up(turn, id, None);
            self.vacate(turn, id);
        }
    }

    pub(super) fn dismiss_guests(&self, farewell: Farewell) {
        for seat in self.seats.values() {
            if let Way::Guest { pipe, .. } = &seat.way {
                pipe.close(farewell);
            }
        }
    }
}
