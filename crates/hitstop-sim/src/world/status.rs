//! The statuses on a character.

use crate::Rules;
use crate::rules::{Inflict, Status, StatusId};
use serde::{Deserialize, Serialize};
use tinyvec::ArrayVec;

/// A status that has not worn off yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActiveStatus {
    /// Which.
    pub status: StatusId,
    /// Until it wears off.
    pub ticks_left: u16,
    /// How far it is into its period.
    pub(crate) period_ticks: u16,
}

/// Up to six different statuses, in the rules' order. One more replaces the one with the least time left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statuses(ArrayVec<[ActiveStatus; 6]>);

impl std::ops::Deref for Statuses {
    type Target = [ActiveStatus];
    fn deref(&self) -> &[ActiveStatus] {
        &self.0
    }
}

impl Statuses {
    /// Gives a status. One that is already on does not stack: it lasts for the longer of the two times.
    pub(crate) fn inflict(&mut self, Inflict { status, ticks }: Inflict) {
        if let Some(active) = self.0.iter_mut().find(|active| active.status == status) {
            active.ticks_left = active.ticks_left.max(ticks);
            return;
        }
        if self.len() == self.0.capacity() {
            self.0.remove((0..self.len()).min_by_key(|&index| self[index].ticks_left).unwrap_or(0));
        }
        let place = self.partition_point(|active| active.status < status);
        self.0.insert(place, ActiveStatus { status, ticks_left: ticks, period_ticks: 0 });
    }

    pub(crate) fn cure(&mut self, status: StatusId) {
        self.0.retain(|active| active.status != status);
    }

    /// The product of one factor of each.
    pub(crate) fn factor(&self, rules: &Rules, of: impl Fn(&Status) -> f32) -> f32 {
        self.iter().map(|active| of(&rules[active.status])).product()
    }

    /// Lets a tick pass, and calls `pulse` for each status whose period ends.
    pub(crate) fn wear(&mut self, rules: &Rules, mut pulse: impl FnMut(StatusId)) {
        for active in &mut self.0 {
            active.ticks_left = active.ticks_left.saturating_sub(1);
            active.period_ticks = active.period_ticks.saturating_add(1);
            if active.period_ticks >= rules[active.status].period_ticks {
                active.period_ticks = 0;
                pulse(active.status);
            }
        }
        self.0.retain(|active| active.ticks_left > 0);
    }
}
