//! Target lock.

use crate::CharacterId;
use crate::rules::TargetLock;
use crate::shape::flat;
use glam::{Vec2, Vec3};

/// Picks the best of the opponents that it is shown, in any order.
pub(crate) struct Choice {
    lock: TargetLock,
    from: Vec3,
    facing: Vec2,
    current: Option<CharacterId>,
    /// The lowest cost so far. Place settles a tie, so that ids do not.
    best: Option<([f32; 3], CharacterId)>,
}

impl Choice {
    pub(crate) fn new(lock: TargetLock, from: Vec3, facing: Vec2, current: Option<CharacterId>) -> Self {
        Self { lock, from, facing, current, best: None }
    }

    pub(crate) fn consider(&mut self, id: CharacterId, position: Vec3) {
        let to = position - self.from;
        let distance_m = to.length();
        if distance_m > self.lock.range_m {
            return;
        }
        // One straight ahead costs its distance, one to the side twice that, and one behind three times.
        let cost = 2.0 * distance_m - flat(to).dot(self.facing);
        let kept = if self.current == Some(id) { 1.0 - self.lock.switch_margin } else { 1.0 };
        let rank = [cost * kept, self.facing.perp_dot(flat(to)), to.y];
        if self.best.is_none_or(|(best, _)| rank < best) {
            self.best = Some((rank, id));
        }
    }

    pub(crate) fn best(&self) -> Option<CharacterId> {
        self.best.map(|(_, id)| id)
    }
}
