//! `hitstop frames`: each move's frame data, measured by running it.

use super::game::GameArgs;
use super::test::{create, write};
use crate::output::Output;
use anyhow::{Context, ensure};
use hitstop_lab::frames::{self, Options};
use hitstop_sim::Rules;
use hitstop_sim::rules::KindId;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Only this character's moves
    #[arg(long, value_name = "NAME")]
    character: Option<String>,
    /// Only this move
    #[arg(long = "move", value_name = "NAME")]
    only_move: Option<String>,
    /// The dummy's character [default: the attacker's]
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Also write a new page, with timelines and hitbox pictures
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write scenarios that pin every figure into this folder
    #[arg(long, value_name = "DIR")]
    scenarios: Option<PathBuf>,
}

pub(crate) fn run(args: Args, output: &Output) -> anyhow::Result<()> {
    let pack = args.game.pack()?;
    let rules = args.game.rules(&pack)?;
    let kind = |name: &Option<String>| name.as_deref().map(|name| kind_named(name, &rules)).transpose();
    let options =
        Options { character: kind(&args.character)?, against: kind(&args.against)?, only_move: args.only_move };
    let data = frames::measure(&rules, &options);
    let wanted = options.only_move.map_or("any move".into(), |name| format!("a move `{name}`"));
    ensure!(!data.characters.is_empty(), "no character has {wanted} in a slot, in `{}`", rules.mode.name);
    if let Some(path) = &args.html {
        create(path, &data.html(pack.title()))?;
    }
    if let Some(folder) = &args.scenarios {
        write(folder, data.characters.iter().flat_map(|it| &it.moves).flat_map(|row| &row.scenarios))?;
    }
    output.report(&data)
}

pub(super) fn kind_named(name: &str, rules: &Rules) -> anyhow::Result<KindId> {
    let known = || rules.kinds.iter().map(|kind| kind.name.as_str()).collect::<Vec<_>>().join(", ");
    rules
        .kind_named(name)
        .with_context(|| format!("`{}` has no character `{name}`; it has {}", rules.mode.name, known()))
}
