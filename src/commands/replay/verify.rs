//! `hitstop replay verify`.

use crate::output::{Output, inline};
use anyhow::{Context, ensure};
use hitstop_replay::{Difference, Replay};
use serde::Serialize;
use std::fmt;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The replay
    file: PathBuf,
    /// The pack's folder [default: the embedded pack]
    #[arg(long, value_name = "DIR")]
    pack: Option<PathBuf>,
}

pub(super) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let file = || inline(args.file.display());
    let mut replay = Replay::open(&args.file).with_context(file)?;
    let (pack, needed) = (crate::packs::open(args.pack.as_deref())?, &replay.header().custom_rules);
    let held: Vec<_> = pack.custom_rules().iter().map(ToString::to_string).collect();
    ensure!(
        needed.is_empty() || held.contains(needed),
        "it was recorded with the custom rules {}, and this program has {}: verify it with a build that has them",
        inline(needed),
        if held.is_empty() { "none".into() } else { held.join(", ") }
    );
    let rules = pack
        .compile(&replay.header().mode, Some(super::arena(&replay)))
        .context("it was recorded under other rules; give its pack with --pack")?;
    let found = replay.verify(&rules).with_context(file)?;
    let report = Report {
        ticks: replay.ticks(),
        hash: format!("{:016x}", found.hash),
        verified: found.is_exact(),
        closed: replay.is_closed(),
        same_pack: found.same_pack,
        release: replay.header().release.clone(),
        wrong_hash_at: found.wrong_hash_at,
        difference: found.difference,
    };
    output.report(&report)?;
    ensure!(report.verified, "today's rules do not give the recorded match");
    Ok(())
}

#[derive(Serialize)]
struct Report {
    ticks: u32,
    hash: String,
    verified: bool,
    closed: bool,
    same_pack: bool,
    release: String,
    wrong_hash_at: Option<u32>,
    difference: Option<Difference>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.closed {
            writeln!(f, "It was cut off, or is still being written.")?;
        }
        if !self.same_pack {
            writeln!(f, "It was recorded under other rules: its pack is not this one. Give that with --pack.")?;
        } else if !self.verified {
            writeln!(
                f,
                "It was recorded under other rules: this pack, in a build of Hitstop {}.",
                inline(&self.release)
            )?;
        }
        match (&self.difference, self.wrong_hash_at) {
            (Some(Difference { tick, what }), _) => {
                write!(f, "The first difference is on tick {tick}: {}.", inline(what))
            }
            (None, Some(tick)) => write!(
                f,
                "Every place, state and damage is as recorded, but the world's hash differs from tick {tick} on."
            ),
            (None, None) => write!(f, "Verified {} ticks; the last hash is {}.", self.ticks, self.hash),
        }
    }
}
