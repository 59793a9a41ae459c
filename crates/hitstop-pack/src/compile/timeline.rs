//! Fits a stage's frames to its ticks. Whether they fit is judged in frames, so that it is the same in every mode.

use super::Context;
use crate::format::{self, Frames, Moment, Time};
use crate::report::Report;
use hitstop_sim::rules::Window;

/// A persisting hitbox ends by this frame, which keeps its ticks in a `u16`.
const MAX_FRAME: u32 = 30_000;

pub(crate) struct Timeline<'a> {
    /// The move's.
    pub name: &'a str,
    pub ticks: u16,
    length: Time,
    tick_hz: u16,
}

impl<'a> Timeline<'a> {
    pub(crate) fn new(name: &'a str, stage: &format::Stage, cx: &Context) -> Self {
        Self { name, ticks: cx.ticks(stage.length), length: stage.length, tick_hz: cx.tick_hz }
    }

    pub(crate) fn all(&self) -> Window {
        Window { start: 0, end: self.ticks }
    }

    /// How far through the stage a tick is, from 0 to 1.
    pub(crate) fn progress(&self, tick: u16) -> f64 {
        f64::from(tick.min(self.ticks)) / f64::from(self.ticks)
    }

    /// `does` completes "`jab` ... on frame 15".
    pub(crate) fn tick(&self, moment: Moment, does: &str, report: &mut Report) -> u16 {
        let (frame, last) = (moment.time.nearest_tick(60).saturating_add(1), self.length.ticks(60));
        if frame > last {
            let message = format!("`{}` {does} on frame {frame}, but ends on frame {last}", self.name);
            report.add(moment.place, message, format!("use a frame up to {last}, or {}", longer_by(frame - last)));
        }
        moment.time.nearest_tick(self.tick_hz).min(u32::from(self.ticks) - 1) as u16
    }

    pub(crate) fn window(&self, frames: Frames, does: &str, report: &mut Report) -> Window {
        let last = self.length.ticks(60);
        let until = frames.end.map_or(last, |end| end.nearest_tick(60));
        if until > last && frames.start.nearest_tick(60) < last {
            let message = format!("`{}` {does} until frame {until}, but ends on frame {last}", self.name);
            report.add(
                frames.place,
                message,
                format!("close the window by frame {last}, or {}", longer_by(until - last)),
            );
        }
        let window = self.outlasting(frames, does, report);
        Window { end: window.end.min(self.ticks), ..window }
    }

    /// A window that need only start within the stage.
    pub(crate) fn outlasting(&self, frames: Frames, does: &str, report: &mut Report) -> Window {
        let start = self.tick(Moment { time: frames.start, place: frames.place }, does, report);
        let end = frames.end.unwrap_or(self.length);
        if end.nearest_tick(60) > MAX_FRAME {
            report.add(frames.place, format!("a window must close by frame {MAX_FRAME}"), "shorten it");
        }
        Window { start, end: (end.nearest_tick(self.tick_hz).min(u16::MAX.into()) as u16).max(start + 1) }
    }
}

fn longer_by(frames: u32) -> String {
    format!("make the stage {frames} frame{} longer", if frames == 1 { "" } else { "s" })
}
