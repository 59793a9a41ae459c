//! `hitstop check`: every error in a pack.

use super::game::PackArgs;
use crate::output::Output;
use anyhow::bail;
use hitstop_pack::{Entry, Errors, Pack};
use serde::Serialize;
use std::fmt::{self, Display};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pack: PackArgs,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let checked = args.pack.open(output).and_then(|pack| pack.check().and_then(|()| pack.scenarios()).map(|_| pack));
    let report = match checked {
        Ok(pack) => Report {
            ok: true,
            errors: Errors::default(),
            hash: Some(pack.hash().into()),
            modes: modes(&pack),
            notes: pack.notes(),
        },
        Err(errors) => Report { ok: false, errors, hash: None, modes: Vec::new(), notes: Vec::new() },
    };
    output.report(&report)?;
    match report.errors.len() {
        0 => Ok(()),
        1 => bail!("the pack has 1 error"),
        count => bail!("the pack has {count} errors"),
    }
}

fn modes(pack: &Pack) -> Vec<Mode> {
    let names = |entries: Vec<&Entry>| entries.into_iter().map(|entry| entry.name.clone()).collect();
    let mode = |Entry { name, .. }: &Entry| Mode {
        name: name.clone(),
        characters: names(pack.characters(name)),
        arenas: names(pack.arenas(name)),
    };
    pack.modes().into_iter().map(mode).collect()
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    errors: Errors,
    hash: Option<String>,
    modes: Vec<Mode>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Mode {
    name: String,
    characters: Vec<String>,
    arenas: Vec<String>,
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.ok {
            return self.errors.fmt(f);
        }
        self.notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        writeln!(f, "The pack has no errors. It can be played as:")?;
        let width = self.modes.iter().map(|mode| mode.name.len()).max().unwrap_or(0);
        self.modes.iter().try_for_each(|Mode { name, characters, arenas }| {
            writeln!(f, "  {name:width$}  {} in {}", characters.join(", "), arenas.join(", "))
        })
    }
}
