//! `hitstop replay explain`.

use crate::output::{Output, inline};
use anyhow::Context;
use hitstop_replay::schema::Rewind;
use hitstop_replay::{Error, Explanation, Replay};
use hitstop_sim::Vec3;
use hitstop_sim::shape::{Shape, Solid};
use serde::Serialize;
use serde_json::Value;
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The replay
    file: PathBuf,
    /// The tick whose hits and near misses to explain [default: list every attack that landed]
    #[arg(long, value_name = "T")]
    tick: Option<u32>,
}

pub(super) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    match args.tick {
        Some(tick) => output.report(&super::with_replay(&args.file, |replay| one_tick(replay, tick))?),
        None => all_hits(&args.file, output),
    }
}

#[derive(Serialize)]
struct Contact<'a> {
    tick: u32,
    #[serde(flatten)]
    explanation: &'a Explanation<'a>,
}

impl fmt::Display for Contact<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "tick {}: {}", self.tick, self.explanation.sentence)
    }
}

#[derive(Default, Serialize)]
struct Report {
    contacts: Vec<Value>,
    #[serde(skip)]
    text: String,
}

impl Report {
    fn add(&mut self, tick: u32, explanation: &Explanation) {
        let contact = Contact { tick, explanation };
        // Through text, so that a number keeps its short form.
        let json = serde_json::to_string(&contact).and_then(|text| serde_json::from_str(&text));
        self.contacts.push(json.expect("an explanation is plain data"));
        self.say(contact);
    }

    fn say(&mut self, line: impl fmt::Display) {
        let _ = writeln!(self.text, "{}", inline(line));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn one_tick(replay: &mut Replay, tick: u32) -> Result<Report, Error> {
    let mut report = Report::default();
    for it in replay.seek(tick)?.explanations() {
        report.add(tick, &it);
        report.say(format_args!("  hitbox   {}: {}", it.hitbox, describe(it.hitbox_shape)));
        report.say(format_args!("  hurtbox  {}: {}", it.hurtbox, describe(it.hurtbox_shape)));
        let gap = if it.gap_m > 0.0 { format!("{:.3} m", it.gap_m) } else { "none".into() };
        report.say(format_args!("  gap      {gap}, at {}", place(it.point)));
        report.say(format_args!("  rewind   {}", it.rewind.map_or("none".into(), rewind)));
        report.say(format_args!("  rule     {}", it.verdict));
    }
    if report.contacts.is_empty() {
        report.say(format_args!("Nothing hit or nearly hit on tick {tick}."));
        for (backward, which) in [(true, "last"), (false, "next")] {
            if let Some(other) = replay.find_contact(tick, backward, |_| true)? {
                report.say(format_args!("The {which} to do so is on tick {other}."));
            }
        }
    }
    Ok(report)
}

/// Prints as it goes, since an hour of a world has very many.
fn all_hits(path: &Path, output: &Output) -> anyhow::Result<()> {
    let file = || inline(path.display());
    let mut replay = Replay::open(path).with_context(file)?;
    output.records("contacts", |print| {
        let mut has_landed = false;
        for elapsed in 0..replay.ticks() {
            let moment = replay.seek(replay.tick_at(elapsed)).with_context(file)?;
            for explanation in moment.explanations().filter(|it| it.landed) {
                let contact = Contact { tick: moment.tick, explanation: &explanation };
                print(if output.is_json() { serde_json::to_string(&contact)? } else { inline(contact) })?;
                has_landed = true;
            }
        }
        if has_landed || output.is_json() { Ok(()) } else { print("No attack landed.".into()) }
    })
}

fn describe(Solid { shape, at }: Solid) -> String {
    let what = match shape {
        Shape::Capsule { radius_m } if at.a == at.b => {
            return format!("a sphere of radius {radius_m:.2} m at {}", place(at.a));
        }
        Shape::Capsule { radius_m } => format!("a capsule of radius {radius_m:.2} m"),
        Shape::Box { half_width_m, half_height_m } => {
            format!("a box {:.2} m wide and {:.2} m high", 2.0 * half_width_m, 2.0 * half_height_m)
        }
        Shape::Cone { spread } => format!("a cone that widens to a radius of {:.2} m", spread * at.a.distance(at.b)),
        Shape::Ray => "a shot".into(),
    };
    format!("{what} from {} to {}", place(at.a), place(at.b))
}

fn rewind(rewind: &Rewind) -> String {
    let fate = if rewind.claim_used { "used" } else { "refused" };
    let claim =
        rewind.claim_delta.map_or("no claim".into(), |delta| format!("a claim with a delta of {delta:.3}, {fate}"));
    format!("{:.2} ticks; {claim}", rewind.ticks)
}

fn place(Vec3 { x, y, z }: Vec3) -> String {
    format!("({x:.2}, {y:.2}, {z:.2})")
}
