//! The pack itself.

use crate::error::{Error, Errors, quoted};
use crate::files::{Collector, Files};
use crate::library::{Item, Library};
use crate::report::{Report, suggest};
use crate::{Colour, Looks, Model, compile, folder, format};
use hitstop_sim::Rules;
use sha2::{Digest, Sha256};
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

/// A game's characters, moves, arenas and modes. It never changes, and a clone shares it.
#[derive(Clone)]
pub struct Pack(Arc<Contents>);

struct Contents {
    files: Arc<Files>,
    library: Library,
    hash: OnceLock<String>,
}

/// A mode, arena or character, as a menu shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What commands and [`Pack::compile`] call it, in lower case.
    pub name: String,
    /// What players see.
    pub title: String,
    /// It may be empty.
    pub description: String,
    /// A character's own colour; grey for all else.
    pub colour: Colour,
}

impl Pack {
    /// The default pack, which is part of the program.
    pub fn embedded() -> Self {
        static PACK: LazyLock<Pack> = LazyLock::new(|| {
            let mut collector = Collector::default();
            let added = collector.add_default(|_| true).map_err(Errors::from);
            added.and_then(|()| Pack::load(collector)).expect("the default pack is tested")
        });
        PACK.clone()
    }

    /// Reads the pack in a folder. Nothing outside the folder is read, whatever its links and files say.
    ///
    /// # Errors
    /// If a file cannot be read or understood, or is past a limit; then with all that [`Pack::check`] finds too.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Errors> {
        Self::load(folder::read(folder.as_ref())?)
    }

    /// [`Pack::open`] with a folder, and [`Pack::embedded`] without.
    ///
    /// # Errors
    /// As [`Pack::open`].
    pub fn open_or_embedded(folder: Option<&Path>) -> Result<Self, Errors> {
        folder.map_or_else(|| Ok(Self::embedded()), Self::open)
    }

    /// A pack from each file's path and contents, as [`Pack::files`] gives them. They need not be trusted.
    ///
    /// # Errors
    /// As [`Pack::open`], and if a path is not one inside a pack.
    pub fn from_files(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Result<Self, Errors> {
        let mut collector = Collector::default();
        for (path, bytes) in files {
            let bytes = bytes.as_ref();
            collector.add(path.as_ref(), bytes.len() as u64, || Ok(bytes.to_vec().into()))?;
        }
        Self::load(collector)
    }

    fn load(mut collector: Collector) -> Result<Self, Errors> {
        if crate::library::wants_default_characters(&collector.files) {
            collector.add_default(|path| ["characters/", "moves/", "rigs/"].iter().any(|it| path.starts_with(it)))?;
        }
        let (files, refused, mut report) = (Arc::new(collector.files), collector.errors, Report::default());
        let errors = match Library::load(&files, &mut report) {
            Ok(library) if report.is_empty() && refused.is_empty() => {
                return Ok(Self(Arc::new(Contents { files, library, hash: OnceLock::new() })));
            }
            Ok(library) => compile::check(&library, &files, report),
            Err(errors) => errors,
        };
        Err(errors.into_iter().chain(refused).collect())
    }

    /// Each file's path, with `/` between its parts, and its contents; in order of path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.0.files.iter().map(|file| (file.path.as_str(), &*file.bytes))
    }

    /// The contents of one file, by its path in any letter case.
    pub fn file(&self, path: &str) -> Option<&[u8]> {
        self.0.files.get(path).map(|file| &*file.bytes)
    }

    /// The SHA-256 of all its paths and contents, in hexadecimal. Line endings and byte order marks do not count.
    pub fn hash(&self) -> &str {
        self.0.hash.get_or_init(|| self.0.files.hash())
    }

    /// What players see. It may be empty.
    pub fn title(&self) -> &str {
        &self.0.library.shared.title
    }

    /// The modes that have an arena, in menu order.
    pub fn modes(&self) -> Vec<&Entry> {
        let library = &self.0.library;
        library.modes.sound.iter().filter(|mode| !library.arenas_for(mode).is_empty()).map(|mode| &mode.menu).collect()
    }

    /// The name of the first of [`Pack::modes`].
    pub fn default_mode(&self) -> &str {
        self.modes().first().map_or("arena", |mode| &mode.name)
    }

    /// The arenas that suit a mode, its default first. An unknown mode has none.
    pub fn arenas(&self, mode: &str) -> Vec<&Entry> {
        let library = &self.0.library;
        library.modes.get(mode).iter().flat_map(|mode| library.arenas_for(mode)).map(|arena| &arena.menu).collect()
    }

    /// The characters that players can choose in a mode, the default first. An unknown mode has none.
    pub fn characters(&self, mode: &str) -> Vec<&Entry> {
        let Some(mode) = self.0.library.modes.get(mode) else { return Vec::new() };
        let characters = self.0.library.characters.sound.iter();
        characters
            .filter(|character| character.spec.is_playable(mode.spec.kit.as_ref()))
            .map(|item| &item.menu)
            .collect()
    }

    /// Checks all of the pack: every mode in every arena that suits it, and what no mode uses.
    ///
    /// # Errors
    /// Every error that the pack has.
    pub fn check(&self) -> Result<(), Errors> {
        compile::check(&self.0.library, &self.0.files, Report::default()).or(())
    }

    /// What is odd, but no error: each level that has triangles with no area.
    pub fn notes(&self) -> Vec<String> {
        let note = |arena: &Item<format::Arena>| {
            let model = Model::load(&self.0.files, arena.spec.level.as_ref()?, &mut Report::default())?;
            let count = model.layout().ok().map(|layout| layout.degenerate).filter(|&count| count > 0)?;
            Some(format!("{}: {count} of its triangles have no area, and are left out.", model.path()))
        };
        self.0.library.arenas.sound.iter().filter_map(note).collect()
    }

    /// The rules of a mode, in the named arena or else its default one. Names can be in any letter case.
    ///
    /// # Errors
    /// If there is no such mode or arena, or if what they use is broken; then with all that [`Pack::check`] finds.
    pub fn compile(&self, mode: &str, arena: Option<&str>) -> Result<Rules, Errors> {
        Ok(self.build(mode, arena)?.0)
    }

    /// What a game needs, beside `rules`, to draw them. It costs as much as [`Pack::compile`].
    ///
    /// # Errors
    /// If `rules` were not compiled from this pack.
    pub fn looks(&self, rules: &Rules) -> Result<Looks, Errors> {
        let (own, looks) = self.build(&rules.mode.name, Some(&rules.arena.name))?;
        if own.fingerprint != rules.fingerprint {
            return Err(
                Error::in_file("", "these rules come from another pack", "ask the pack that compiled them").into()
            );
        }
        Ok(looks)
    }

    fn build(&self, mode: &str, arena: Option<&str>) -> Result<(Rules, Looks), Errors> {
        let Contents { files, library, .. } = &*self.0;
        let (mode, arena) = self.choose(mode, arena)?;
        let mut report = Report::default();
        match compile::game(library, files, mode, arena, &mut report) {
            Some((rules, looks)) if report.is_empty() => {
                let digest = Sha256::digest(format!("{} {} {}", self.hash(), mode.name, arena.name));
                let fingerprint = u64::from_le_bytes(std::array::from_fn(|at| digest[at]));
                Ok((Rules { fingerprint, ..rules }, looks))
            }
            _ => Err(compile::check(library, files, report)),
        }
    }

    fn choose(&self, mode: &str, arena: Option<&str>) -> Result<(&Item<format::Mode>, &Item<format::Arena>), Errors> {
        let library = &self.0.library;
        let Some(mode) = library.modes.get(mode) else {
            let help = suggest(mode, self.modes().iter().map(|mode| mode.name.as_str()));
            return Err(Error::in_file("", format!("the pack has no mode {}", quoted(mode)), help).into());
        };
        let arenas = library.arenas_for(mode);
        let is_wanted = |item: &&&Item<_>| arena.is_none_or(|name| item.name.eq_ignore_ascii_case(name));
        match (arenas.iter().find(is_wanted), arena) {
            (Some(arena), _) => Ok((mode, arena)),
            (None, Some(name)) if !arenas.is_empty() => {
                let message = format!("the pack has no arena {} that suits `{}`", quoted(name), mode.name);
                Err(Error::in_file("", message, suggest(name, arenas.iter().map(|arena| arena.name.as_str()))).into())
            }
            _ => {
                let error = Error::in_file("", format!("no arena suits `{}`", mode.name), compile::SUITING_HELP);
                Err(self.check().err().unwrap_or_else(|| error.into()))
            }
        }
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Pack").field("title", &self.title()).field("files", &self.files().count()).finish()
    }
}
