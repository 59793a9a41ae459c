//! `hitstop test`: a pack's scenarios.

use super::game::PackArgs;
use crate::output::Output;
use anyhow::{Context, bail, ensure};
use hitstop_lab::scenario::{self, Outcome, ScenarioFile};
use serde::Serialize;
use std::fmt::{self, Display};
use std::path::Path;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pack: PackArgs,
    /// Run only the scenarios whose path has this in it
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Print each tick's state and events as JSON
    #[arg(long)]
    trace: bool,
}

#[derive(Serialize)]
struct Report {
    passed: usize,
    failed: usize,
    scenarios: Vec<Outcome>,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let mut scenarios = args.pack.open(output)?.scenarios()?;
    ensure!(!scenarios.is_empty(), "the pack has no scenarios; `hitstop frames --scenarios DIR/scenarios` writes some");
    if let Some(only) = &args.only {
        let wanted = only.to_lowercase().replace('\\', "/");
        scenarios.retain(|scenario| scenario.path.to_lowercase().contains(&wanted));
        ensure!(!scenarios.is_empty(), "no scenario has `{only}` in its path");
    }
    let scenarios = scenario::run(&scenarios, args.trace);
    let failed = scenarios.iter().filter(|outcome| !outcome.passed).count();
    output.report(&Report { passed: scenarios.len() - failed, failed, scenarios })?;
    match failed {
        0 => Ok(()),
        1 => bail!("1 scenario failed"),
        _ => bail!("{failed} scenarios failed"),
    }
}

/// Writes scenarios that a tool has made. If one is there already, none is written.
pub(super) fn write<'a>(folder: &Path, files: impl Iterator<Item = &'a ScenarioFile> + Clone) -> anyhow::Result<()> {
    if let Some(path) = files.clone().map(|file| folder.join(&file.name)).find(|path| path.symlink_metadata().is_ok()) {
        bail!("{} is there already, so no scenario was written; name another folder", path.display());
    }
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    files.into_iter().try_for_each(|file| create(&folder.join(&file.name), &file.text))
}

/// Writes a file that must not be there yet.
pub(super) fn create(path: &Path, text: &str) -> anyhow::Result<()> {
    use std::io::Write;
    let written = std::fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {}", path.display()))
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Outcome { file, description, passed, failures, timeline, trace } in &self.scenarios {
            trace.iter().flatten().try_for_each(|tick| writeln!(f, "{tick}"))?;
            let colon = if description.is_empty() { "" } else { ": " };
            writeln!(f, "{} {file}{colon}{description}", if *passed { "ok    " } else { "FAILED" })?;
            for failure in failures {
                let line = if failure.line == 0 { String::new() } else { format!(":{}", failure.line) };
                writeln!(f, "\n{file}{line}: {}", failure.message)?;
            }
            timeline.iter().try_for_each(|timeline| writeln!(f, "\n{timeline}\n"))?;
        }
        writeln!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}
