//! What a client shows.

use super::Client;
use crate::input::Precision;
use crate::smoothing::Smoothing;
use hitstop_sim::{Input, View};

/// The views that a client fills, and the corrections that it is hiding.
pub(crate) struct Picture {
    /// Corrections are worked out only for a game that draws.
    pub is_drawn: bool,
    pub smoothing: Smoothing,
    /// How far the moment to draw is from the predicted world to the tick after it.
    pub progress: f32,
    pub earlier: View,
    pub later: View,
}

impl Picture {
    pub(crate) fn new() -> Self {
        Self {
            is_drawn: false,
            smoothing: Smoothing::new(),
            progress: 0.0,
            earlier: View::default(),
            later: View::default(),
        }
    }
}

impl Client {
    /// What to draw at the time of the last update: between two ticks, with corrections smoothed. It is empty until the
    /// client has joined.
    ///
    /// The later of the two ticks is played ahead with the newest input, so interpolating adds no lag, and without input
    /// delay a press shows on the very next frame.
    pub fn view(&mut self) -> &View {
        self.exact_view();
        let unsent = self.latch.peek();
        let unsent = Precision::of(&self.rules).round(Input { seen: unsent.seen.or(self.seen()), ..unsent });
        let Picture { is_drawn, smoothing, progress, earlier, later } = &mut self.picture;
        *is_drawn = true;
        if self.replica.capture_next(unsent, later).is_some() {
            later.interpolate_from(earlier, &self.rules, *progress);
            smoothing.apply(later, &self.rules);
        }
        later
    }

    /// The predicted world as it is, for bots, frame stepping and tests. It is empty until the client has joined.
    pub fn exact_view(&mut self) -> &View {
        self.replica.capture(&mut self.picture.earlier);
        &self.picture.earlier
    }
}
