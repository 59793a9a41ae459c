//! From a player's hands to an [`Input`].

use super::sight;
use crate::camera::{Camera, aims};
use crate::controls::{Action, Hands};
use hitstop_net::MAX_ROLLBACK_TICKS;
use hitstop_sim::rules::{PhaseId, Plane};
use hitstop_sim::{Aim, Buttons, CharacterId, Input, Rules, Stick, Tick, View};

/// What a player's input remembers between frames.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pilot {
    pub locked: Option<CharacterId>,
    /// The phase in which the player said that they are ready. It holds until that ends.
    ready_in: Option<(PhaseId, Tick)>,
}

impl Pilot {
    /// With no hands, as while a menu is open, the character stands still.
    pub(crate) fn input(
        &mut self,
        hands: Option<&Hands>,
        camera: &Camera,
        rules: &Rules,
        view: &View,
        me: CharacterId,
    ) -> Input {
        let pressed = |action| hands.is_some_and(|hands| hands.pressed(action));
        let aim = match view.character(me).filter(|_| rules.mode.plane == Plane::Free) {
            // The camera is about to take its direction from the character, who must not turn to the camera's first.
            Some(me) if !camera.follows(me) => Aim::new(me.facing.x.atan2(me.facing.y), 0.0),
            Some(me) if aims(rules) => sight::aim(&camera.steady_eye(), rules, view, me).unwrap_or(camera.aim()),
            _ => camera.aim(),
        };
        if self.locked.is_some() != pressed(Action::Lock) && rules.mode.plane == Plane::Free && !aims(rules) {
            self.locked = view.pick_target(rules, me, aim, self.locked);
        } else {
            self.locked = None;
        }
        // The last vote ends the phase in the prediction first, so it stands until that can no longer be rolled back.
        let vote = self.ready_in.filter(|(_, seen)| view.tick.since(*seen).unsigned_abs() <= MAX_ROLLBACK_TICKS);
        let stands = self.ready_in.is_some_and(|(phase, _)| phase == view.phase);
        self.ready_in = match (stands, pressed(Action::Ready)) {
            (true, true) => None,
            (false, false) => vote,
            _ => Some((view.phase, view.tick)),
        };

        let (mut held, pressed) = hands.map(Hands::buttons).unwrap_or_default();
        held.set(Buttons::READY, self.ready_in.is_some());
        let stick = Stick::new(camera.to_world(rules.mode.plane, hands.map(Hands::stick).unwrap_or_default()));
        Input { stick, aim, target: self.locked, held, pressed, seen: None }
    }
}
