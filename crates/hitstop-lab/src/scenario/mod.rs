//! Runs a pack's scenarios, and says which expectations did not hold.

mod check;
mod online;
mod record;
mod show;
mod write;

pub(crate) use write::Draft;
pub use write::ScenarioFile;

use crate::ring::Ring;
use crate::trace::Moment;
use hitstop_pack::scenario::Scenario;
use record::Recorder;
use serde::Serialize;
use serde_json::Value;

/// How a scenario went.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// Its file, from the pack's folder.
    pub file: String,
    /// What it shows.
    pub description: String,
    /// Whether there are no failures.
    pub passed: bool,
    /// Each expectation that did not hold.
    pub failures: Vec<Failure>,
    /// After a failure, each fighter's timeline and the events around the first one, as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeline: Option<String>,
    /// If it was asked for, an object for each tick, with its `frame`, `phase`, `fighters` and `events`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<Value>>,
}

/// Something that did not hold.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    /// The expectation's line in the file; 0 if the scenario as a whole failed.
    pub line: u32,
    /// What was expected, and what happened.
    pub message: String,
    #[serde(skip)]
    tick: usize,
}

/// Runs scenarios on all cores. With `trace`, each outcome has every tick's state and events.
pub fn run(scenarios: &[Scenario], trace: bool) -> Vec<Outcome> {
    crate::parallel::map(scenarios, || (), |(), scenario| run_one(scenario, trace))
}

fn run_one(scenario: &Scenario, keeps_trace: bool) -> Outcome {
    let mut ring = Ring::new(&scenario.rules, scenario.venue, scenario.setup.fighters.len());
    let played = match scenario.latency {
        _ if !ring.reaches_fight() => Err("with these fighters, the mode's phases never reach a fight".into()),
        Some(latency) => online::play(scenario, latency, &ring),
        None => Ok(play(scenario, &mut ring)),
    };
    let recorder = Recorder { setup: &scenario.setup, rules: &ring.rules };
    let trace = played.as_deref().unwrap_or_default();
    let failures = match &played {
        Ok(_) => scenario.expectations.iter().filter_map(|it| check::failure(it, trace, recorder)).collect(),
        Err(message) => vec![Failure { line: 0, message: message.clone(), tick: 0 }],
    };
    Outcome {
        file: scenario.path.clone(),
        description: scenario.description.clone(),
        passed: failures.is_empty(),
        timeline: failures.first().filter(|_| played.is_ok()).map(|first| show::timeline(trace, first.tick, recorder)),
        trace: keeps_trace.then(|| (0..).zip(trace).map(|(tick, moment)| recorder.moment(tick, moment)).collect()),
        failures,
    }
}

fn play(scenario: &Scenario, ring: &mut Ring) -> Vec<Moment> {
    let (mut run, mut bots) = (ring.start(&scenario.setup), ring.bots(&scenario.setup));
    let step = |_| {
        ring.step(&scenario.setup, &mut bots, &mut run);
        Moment::of(&run, scenario.setup.fighters.len())
    };
    (0..scenario.ticks).map(step).collect()
}
