//! The pack itself.

use crate::error::{Error, Errors, quoted};
use crate::files::{Collector, Files};
use crate::library::{Item, Library};
use crate::report::{Report, suggest};
use crate::{Colour, Looks, Model, compile, folder, format};
use hitstop_sim::Rules;
use hitstop_sim::custom::{CustomRules, Recipe};
use sha2::{Digest, Sha256};
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

/// A game's characters, moves, arenas and modes, and the custom rules that its modes can name. It never changes, and a clone shares it.
#[derive(Clone)]
pub struct Pack(Arc<Contents>, Vec<Recipe>);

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
                return Ok(Self(Arc::new(Contents { files, library, hash: OnceLock::new() }), Vec::new()));
            }
            Ok(library) => compile::check(&library, &files, report),
            Err(errors) => errors,
        };
        Err(errors.into_iter().chain(refused).collect())
    }

    /// Gives it rules in Rust, in place of any of that name. They run in each mode whose `custom_rules` names them,
    /// wherever this pack is used: by a server, a session or the lab.
    #[must_use]
    pub fn with_rules<R: CustomRules>(mut self) -> Self {
        self.1.retain(|known| !known.name.eq_ignore_ascii_case(R::NAME));
        self.1.push(Recipe::of::<R>());
        self
    }

    /// Gives it the custom rules of `other` in place of its own, as for a pack that was read again or downloaded.
    #[must_use]
    pub fn with_rules_of(self, other: &Self) -> Self {
        Self(self.0, other.1.clone())
    }

    /// The custom rules that it has been given.
    pub fn custom_rules(&self) -> &[Recipe] {
        &self.1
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
        let library = &self.0.library;
        compile::check(library, &self.0.files, Report::default()).or(())?;
        let custom = library.modes.sound.iter().filter(|mode| matches!(self.recipe(mode), Some(Ok(_))));
        let games = custom.flat_map(|mode| library.arenas_for(mode).into_iter().map(move |arena| (mode, arena)));
        let errors = games.filter_map(|(mode, arena)| self.compile(&mode.name, Some(&arena.name)).err());
        errors.flatten().collect::<Errors>().or(())
    }

    /// What is odd, but no error: each level that has triangles with no area, and each mode whose custom rules it lacks.
    pub fn notes(&self) -> Vec<String> {
        let note = |arena: &Item<format::Arena>| {
            let model = Model::load(&self.0.files, arena.spec.level.as_ref()?, &mut Report::default())?;
            let count = model.layout().ok().map(|layout| layout.degenerate).filter(|&count| count > 0)?;
            Some(format!("{}: {count} of its triangles have no area, and are left out.", model.path()))
        };
        let library = &self.0.library;
        let lacks =
            library.modes.sound.iter().filter_map(|mode| Some(format!("{}.", self.recipe(mode)?.err()?.message)));
        library.arenas.sound.iter().filter_map(note).chain(lacks).collect()
    }

    /// The rules of a mode, in the named arena or else its default one. Names can be in any letter case.
    ///
    /// # Errors
    /// If there is no such mode or arena, or if what they use is broken; then with all that [`Pack::check`] finds.
    /// Also if the mode names custom rules that the pack was not [given](Self::with_rules), or that refuse it.
    pub fn compile(&self, mode: &str, arena: Option<&str>) -> Result<Rules, Errors> {
        self.recipe(self.choose(mode, arena)?.0).transpose()?;
        Ok(self.compile_to_draw(mode, arena)?.0)
    }

    /// What a game needs, beside `rules`, to draw them. It costs as much as [`Pack::compile`].
    ///
    /// # Errors
    /// If `rules` were not compiled from this pack.
    pub fn looks(&self, rules: &Rules) -> Result<Looks, Errors> {
        let (own, looks) = self.compile_to_draw(&rules.mode.name, Some(&rules.arena.name))?;
        if own.fingerprint != rules.fingerprint {
            return Err(
                Error::in_file("", "these rules come from another pack", "ask the pack that compiled them").into()
            );
        }
        Ok(looks)
    }

    /// The rules with their looks. Custom rules that the pack lacks are left out, so these serve to draw a replay.
    ///
    /// # Errors
    /// Otherwise as [`Pack::compile`].
    pub fn compile_to_draw(&self, mode: &str, arena: Option<&str>) -> Result<(Rules, Looks), Errors> {
        let Contents { files, library, .. } = &*self.0;
        let (mode, arena) = self.choose(mode, arena)?;
        let mut report = Report::default();
        match compile::game(library, files, mode, arena, &mut report) {
            Some((mut rules, looks)) if report.is_empty() => {
                let mut identity = format!("{} {} {}", self.hash(), mode.name, arena.name);
                if let Some(Ok(recipe)) = self.recipe(mode) {
                    let game = format!("the custom rules `{recipe}` cannot play `{}` in `{}`", mode.name, arena.name);
                    let refused = |why| Error::in_file("", format!("{game}: {why}"), "change the mode, or the rules");
                    recipe.add_to(&mut rules).map_err(refused)?;
                    identity += &format!(" {recipe}");
                }
                let digest = Sha256::digest(identity);
                let fingerprint = u64::from_le_bytes(std::array::from_fn(|at| digest[at]));
                Ok((Rules { fingerprint, ..rules }, looks))
            }
            _ => Err(compile::check(library, files, report)),
        }
    }

    /// The custom rules that a mode names, if it names any.
    fn recipe(&self, mode: &Item<format::Mode>) -> Option<Result<Recipe, Error>> {
        let name = &mode.spec.custom_rules.as_ref()?.text;
        Some(self.1.iter().copied().find(|recipe| recipe.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let message = format!("`{}` needs the custom rules {}, which this program lacks", mode.name, quoted(name));
            Error::in_file("", message, "run the game's own program, which gives them with `Pack::with_rules`")
        }))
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
