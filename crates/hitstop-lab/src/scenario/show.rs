//! The picture of a run that comes with a failure.

use super::check::shown;
use super::record::Recorder;
use crate::trace::{self, Moment, frame_of};
use hitstop_pack::scenario::TIMELINE_LETTERS;
use serde_json::Value;

const WIDTH: usize = 100;
const MOST_EVENTS: usize = 30;

/// A ruler, a line for each fighter, a key, and the events, for the ticks around `focus`.
pub(super) fn timeline(trace: &[Moment], focus: usize, recorder: Recorder) -> String {
    let start = focus.saturating_sub(WIDTH * 3 / 4) / 10 * 10;
    let ticks = start..trace.len().min(start + WIDTH);
    let frame = |tick: usize| frame_of(tick as i32, recorder.rules);
    let letters = |who| (recorder.name(who), trace::timeline(trace, who, recorder.rules)[ticks.clone()].to_owned());
    let fighters: Vec<_> = (0..recorder.setup.fighters.len()).map(letters).collect();
    let margin = fighters.iter().map(|(name, _)| name.len()).fold("frame".len(), usize::max);

    let ruler: String = ticks.clone().step_by(10).map(|tick| format!("{:<10}", frame(tick))).collect();
    let mut lines = vec![format!("{:margin$}  {}", "frame", ruler.trim_end())];
    lines.extend(fighters.iter().map(|(name, letters)| format!("{name:margin$}  {letters}")));
    let used = TIMELINE_LETTERS.iter().filter(|(letter, _)| fighters.iter().any(|(_, it)| it.contains(*letter)));
    let key: Vec<_> = used.map(|(letter, meaning)| format!("{letter} {meaning}")).collect();
    lines.push(format!("{:margin$}  ({})", "", key.join(", ")));

    let events = ticks.flat_map(|tick| recorder.events(&trace[tick]).map(move |event| (tick, event)));
    let events = events.filter(|(_, event)| event["event"] != "cue").take(MOST_EVENTS);
    lines.extend(events.map(|(tick, event)| format!("{:>margin$}  {}", frame(tick), sentence(&event))));
    lines.join("\n")
}

fn sentence(event: &Value) -> String {
    let keys = ["name", "stage", "by", "on", "team", "hurtbox", "impact", "damage", "stun"];
    let facts = keys.into_iter().filter_map(|key| Some(format!("{key} {}", shown(event.get(key)?))));
    format!("{} ({})", shown(&event["event"]), facts.collect::<Vec<_>>().join(", "))
}
