//! A new pack: the default one, and a fighter that is guessed from a rig. `docs/rigs.md` lists the guesses.

mod arena;
mod blow;
mod capsule;
mod clips;
mod editors;
mod figure;
mod flesh;
mod hurtboxes;
mod kits;
mod moves;
mod sheet;
mod source;
mod stance;
mod words;

pub use arena::NewArena;
pub use source::RigSource;

use crate::{Error, Errors, Pack};
use figure::Figure;
use serde::Serialize;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

const MAX_NAME_BYTES: usize = 32;
/// Every node is posed on every frame of every attack clip.
const MAX_NODES: usize = 4096;

/// A checked pack that is ready to be written.
#[derive(Clone, Debug)]
pub struct Scaffold {
    /// All of its files.
    pub pack: Pack,
    /// The character that was made from a rig.
    pub fighter: Option<Fighter>,
}

/// What was made of a rig.
#[derive(Clone, Debug, Serialize)]
pub struct Fighter {
    /// The character's name in the pack.
    pub name: String,
    /// The path of its TOML file in the pack.
    pub file: String,
    /// What was guessed.
    pub guesses: Vec<Guess>,
    /// What the rig lacks, and what was passed over.
    pub notes: Vec<String>,
}

/// One thing that was guessed from a rig.
#[derive(Clone, Debug, Serialize)]
pub struct Guess {
    /// Such as `facing`, `idle` or `slot 1`.
    pub about: String,
    /// What was chosen, and from what.
    pub choice: String,
}

impl Scaffold {
    /// The default pack as it is.
    pub fn plain() -> Self {
        Self { pack: Pack::embedded(), fighter: None }
    }

    /// The default pack, with a first character made from a rig.
    ///
    /// # Errors
    /// If the rig has no body to fight with, or does not fit in a pack.
    pub fn with_rig(source: &RigSource) -> Result<Self, Errors> {
        let (base, rig) = (Pack::embedded(), source.rig());
        if rig.nodes().len() > MAX_NODES {
            return Err(source
                .error(&format!("it has more than {MAX_NODES} nodes"), "export the character alone")
                .into());
        }
        let name = free_name(source.title(), "characters", "fighter", &base);
        let mut notes = source.notes().to_vec();
        let copy = source.copy_into(&format!("rigs/{name}"), &mut notes)?;
        let mut states = clips::for_states(rig);
        let figure = Figure::of(rig, &mut states).map_err(|(cause, help)| source.error(cause, help))?;
        let moves = moves::plan(&figure, &states);
        let hurtboxes = hurtboxes::fit(&figure, &states);
        let sheet = sheet::Sheet { figure: &figure, states: &states, hurtboxes: &hurtboxes, moves: &moves };
        notes.extend(sheet.gaps());

        let (file, toml) = (format!("characters/{name}.toml"), sheet.toml(source.title(), &copy.path));
        let added = copy.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_ref()));
        let pack = Pack::from_files(base.files().chain(added).chain([(file.as_str(), toml.as_bytes())]));
        // The files that these errors point into are never written, so they are told as the rig's.
        let unfit = |error: Error| {
            let help = "export the character alone, with its scale applied; `hitstop rig FILE` shows its size";
            source.error(&format!("it does not fit in a pack: {}", error.message), help)
        };
        let pack = pack.and_then(|pack| pack.check().map(|()| pack));
        let pack = pack.map_err(|errors| errors.into_iter().map(unfit).collect::<Errors>())?;
        Ok(Self { pack, fighter: Some(Fighter { name, file, guesses: sheet.guesses(), notes }) })
    }

    /// Adds files, each with its path in the pack.
    ///
    /// # Errors
    /// As [`Pack::from_files`].
    pub fn add(&mut self, files: &[(String, String)]) -> Result<(), Errors> {
        let added = files.iter().map(|(path, text)| (path.as_str(), text.as_bytes()));
        self.pack = Pack::from_files(self.pack.files().chain(added))?;
        Ok(())
    }

    /// Writes the pack, and the schemas that editors read, into a folder, which is made if need be.
    ///
    /// # Errors
    /// If a file cannot be written. If one is there already, nothing is written.
    pub fn write(&self, folder: &Path) -> Result<(), Errors> {
        let settings = editors::files();
        let settings = settings.iter().map(|(path, text)| (path.as_str(), text.as_bytes()));
        let paths = || self.pack.files().chain(settings.clone()).map(|(path, bytes)| (folder.join(path), bytes));
        let refuse = |path: &Path, cause: &str, help| Error::in_file(&path.display().to_string(), cause, help).into();
        if let Some((path, _)) = paths().find(|(path, _)| path.symlink_metadata().is_ok()) {
            return Err(refuse(&path, "this file is there already, so nothing was written", "name a new folder"));
        }
        paths().try_for_each(|(path, bytes)| {
            let made = fs::create_dir_all(path.parent().unwrap_or(folder));
            let written = made.and_then(|()| File::create_new(&path)?.write_all(bytes));
            written.map_err(|why| {
                refuse(&path, &format!("cannot write this: {why}"), "name a folder that you can write to")
            })
        })
    }
}

/// A name that is like `title`, or else `usual`, and that no file in the pack's `folder` has.
fn free_name(title: &str, folder: &str, usual: &str, pack: &Pack) -> String {
    let mut name = words::identifier(title).unwrap_or_else(|| usual.into());
    name.truncate(MAX_NAME_BYTES);
    if pack.file(&format!("{folder}/{name}.toml")).is_some() { format!("my_{name}") } else { name }
}
