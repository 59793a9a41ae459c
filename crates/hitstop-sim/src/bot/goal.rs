//! Taking and holding the place that custom rules name.

use super::Mind;
use super::sight::{Foe, Scene};

/// A foe this near is fought first, wherever it stands.
const THREAT_M: f32 = 1.6;

impl Mind {
    /// Says whether the goal decided this tick. It leaves the bot to fight one who shares the zone, or is in its face.
    pub(super) fn seek_goal(&mut self, scene: &Scene, foe: Option<&Foe>) -> bool {
        let goal = scene.rules.custom.as_ref().and_then(|custom| custom.hooks.bot_goal(scene.view, scene.me));
        let Some(goal) = goal.filter(|goal| crate::world::is_tame(&goal.centre)) else { return false };
        let is_there = goal.contains(scene.me.position);
        let is_rival = |foe: &Foe| goal.contains(foe.position) && (is_there || foe.range_m < 2.0 * THREAT_M);
        if foe.is_some_and(|foe| is_rival(foe) || foe.range_m < THREAT_M) {
            return false;
        }
        if foe.is_some_and(|foe| self.hands.are_free(scene) && self.take_a_chance(scene, foe)) {
            return true;
        }
        if !is_there || scene.bearing(goal.centre).1 > 0.4 * goal.radius_m {
            self.go_to(scene, goal.centre, true);
        }
        true
    }
}
