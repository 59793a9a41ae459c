//! `hitstop new`: a pack to start from.

use crate::output::{Output, inline};
use hitstop_lab::frames::{self, Options};
use hitstop_pack::scaffold::{Fighter, Guess, NewArena, RigSource, Scaffold};
use serde::Serialize;
use std::fmt::{self, Display};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The folder to write the pack into
    dir: PathBuf,
    /// Make the default character from this .glb or .gltf file, or from a folder with a file for each clip
    #[arg(long, value_name = "FILE")]
    rig: Option<PathBuf>,
    /// Make the default arena from this .glb or .gltf file
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
}

#[derive(Serialize)]
struct Made {
    dir: String,
    character: Option<Fighter>,
    arena: Option<NewArena>,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let mut scaffold = match &args.rig {
        Some(rig) => Scaffold::with_rig(&RigSource::open(rig)?)?,
        None => Scaffold::plain(),
    };
    scaffold.add(&scenarios(&scaffold)?)?;
    let arena = args.level.map(|level| scaffold.add_level(&RigSource::open(&level)?)).transpose()?;
    scaffold.write(&args.dir)?;
    output.report(&Made { dir: args.dir.display().to_string(), character: scaffold.fighter, arena })
}

/// One for each move of the new fighter that hits.
fn scenarios(Scaffold { pack, fighter }: &Scaffold) -> anyhow::Result<Vec<(String, String)>> {
    let Some(fighter) = fighter else { return Ok(Vec::new()) };
    let rules = pack.compile(pack.default_mode(), None)?;
    let data = frames::measure(&rules, &Options { character: rules.kind_named(&fighter.name), ..Options::default() });
    let files = data.characters.into_iter().flat_map(|it| it.moves).flat_map(|row| row.scenarios);
    Ok(files
        .filter(|it| it.name.ends_with("-hit.toml"))
        .map(|it| (format!("scenarios/{}", it.name), it.text))
        .collect())
}

impl Display for Made {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let dir = inline(&self.dir);
        writeln!(f, "Made a pack in {dir}.")?;
        if let Some(Fighter { name, file, guesses, notes }) = &self.character {
            writeln!(f, "Its default character is {name}. These guesses are in {file}, and yours to change:")?;
            guesses.iter().try_for_each(|Guess { about, choice }| writeln!(f, "  {about:10} {choice}"))?;
            notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        }
        if let Some(NewArena { name, file, triangles, spawns, notes }) = &self.arena {
            writeln!(f, "Its default arena is {name}, in {file}: {triangles} triangles and {spawns} spawn points.")?;
            notes.iter().try_for_each(|note| writeln!(f, "note: {note}"))?;
        }
        let command = if cfg!(feature = "view") { "play" } else { "serve" };
        let quote = if dir.contains(' ') { "\"" } else { "" };
        writeln!(f, "Try it: hitstop {command} --pack {quote}{dir}{quote}")
    }
}
