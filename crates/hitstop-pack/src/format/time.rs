//! Durations, moments and ranges, in frames of 1/60 s whatever the mode's tick rate.

use super::{Definitions, Format};
use crate::node::{Node, Place};
use crate::report::Report;
use serde_json::{Value as Json, json};

/// Short enough for a `u8` of ticks at the highest tick rate.
pub(crate) type Brief<const POSITIVE: bool = false> = Span<119, POSITIVE>;
/// Short enough for a `u16` of ticks.
pub(crate) type Duration<const POSITIVE: bool = false> = Span<30_000, POSITIVE>;
/// Up to a day.
pub(crate) type Long<const POSITIVE: bool = false> = Span<5_184_000, POSITIVE>;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Time {
    pub frames: f64,
}

impl Time {
    pub(crate) fn seconds(self) -> f64 {
        self.frames / 60.0
    }

    /// The nearest whole number of ticks, which is 0 only for no time at all.
    pub(crate) fn ticks(self, tick_hz: u16) -> u32 {
        self.nearest_tick(tick_hz).max(u32::from(self.frames > 0.0))
    }

    pub(crate) fn nearest_tick(self, tick_hz: u16) -> u32 {
        libm::round(self.frames * f64::from(tick_hz) / 60.0) as u32
    }
}

/// A number of frames, and whether it was written in seconds.
fn parse(word: &str) -> Option<(f64, bool)> {
    let word = word.trim();
    let (digits, unit) = word.split_at(word.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(word.len()));
    let number = digits.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0)?;
    match unit {
        // A fraction of a frame is most likely seconds without their unit.
        "" | "f" => (number.fract() == 0.0).then_some((number, false)),
        "s" => Some((number * 60.0, true)),
        "ms" => Some((number * 60.0 / 1000.0, true)),
        _ => None,
    }
}

fn schema(pattern: &str) -> Json {
    json!({ "type": ["integer", "string"], "minimum": 0, "pattern": pattern })
}

const PATTERN: &str = "^[0-9.]+ ?(f|s|ms)?$";

/// A duration of at most `MAX` frames.
pub(crate) struct Span<const MAX: u32, const POSITIVE: bool>;

impl<const MAX: u32, const POSITIVE: bool> Format for Span<MAX, POSITIVE> {
    type Value = Time;

    fn read(node: &Node, report: &mut Report) -> Option<Time> {
        let Some((frames, _)) = node.word().as_deref().and_then(parse) else {
            return report.expected(node, "a duration", "write whole frames, as in 12, or seconds, as in \"0.2s\"");
        };
        if frames > MAX.into() {
            return report.expected(node, &format!("at most {MAX} frames ({} s)", MAX as f32 / 60.0), "shorten it");
        }
        if POSITIVE && frames == 0.0 {
            return report.expected(node, "above 0", "give it at least 1 frame");
        }
        Some(Time { frames })
    }

    fn schema(_: &mut Definitions) -> Json {
        schema(PATTERN)
    }
}

/// Where a frame starts and ends. A moment in seconds is a point.
fn edges(word: &str) -> Option<(Time, Time)> {
    let (frames, in_seconds) = parse(word)?;
    let start = if in_seconds { frames } else { frames - 1.0 };
    (start >= 0.0).then_some((Time { frames: start }, Time { frames }))
}

/// One frame of a stage.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    /// From the stage's start.
    pub time: Time,
    pub place: Place,
}

impl Format for Moment {
    type Value = Moment;

    fn read(node: &Node, report: &mut Report) -> Option<Moment> {
        let moment = node.word().as_deref().and_then(edges).map(|(time, _)| Moment { time, place: node.place });
        moment.or_else(|| report.expected(node, "a frame", "frames count from 1; or write seconds, as in \"0.2s\""))
    }

    fn schema(_: &mut Definitions) -> Json {
        schema(PATTERN)
    }
}

/// A range of a stage's frames.
#[derive(Clone, Copy)]
pub(crate) struct Frames {
    /// From the stage's start.
    pub start: Time,
    /// With `None`, the stage's end.
    pub end: Option<Time>,
    pub place: Place,
}

fn range(node: &Node) -> Option<(Time, Option<Time>)> {
    let text = match node.items() {
        [first, last] => format!("{}-{}", first.word()?, last.word()?),
        [only] => only.word()?,
        _ => return None,
    };
    match text.split_once(['-', '–']) {
        None if text == "all" => Some((Time::default(), None)),
        None => edges(&text).map(|(start, _)| (start, Some(Time { frames: start.frames + 1.0 }))),
        Some((first, "")) => Some((edges(first)?.0, None)),
        Some((first, last)) => Some((edges(first)?.0, Some(edges(last)?.1))),
    }
}

impl Format for Frames {
    type Value = Frames;

    fn read(node: &Node, report: &mut Report) -> Option<Frames> {
        let help = "frames count from 1: write \"4-6\", 4, \"4-\" or \"all\"";
        let (start, end) = range(node).or_else(|| report.expected(node, "a range of frames", help))?;
        if end.is_some_and(|end| end.frames <= start.frames) {
            report.add(node.place, format!("{} ends before it starts", node.label()), "put the earlier frame first");
            return None;
        }
        Some(Frames { start, end, place: node.place })
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({ "anyOf": [schema("^(all|[0-9].*)$"), super::numbers_schema(schema(PATTERN), 2)] })
    }

    fn is_one(list: &[Node]) -> bool {
        list.len() == 2 && list.iter().all(|item| item.number().is_some())
    }
}
