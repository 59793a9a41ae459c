//! A pack's TOML files, parsed and with `extends` resolved: all that does not depend on the mode.

use crate::error::{Error, Errors, quoted};
use crate::files::Files;
use crate::format::{self, Format, Name, Table};
use crate::node::{Node, Place};
use crate::report::{MAX_ERRORS, Report};
use std::collections::BTreeMap;

const MAX_MODES: usize = 64;
const MAX_EXTENDS: usize = 16;

const BUILTIN_SHARED: &str = include_str!("../builtin/pack.toml");
const BUILTIN_MODES: [(&str, &str); 7] = [
    ("arena", include_str!("../builtin/modes/arena.toml")),
    ("duel", include_str!("../builtin/modes/duel.toml")),
    ("world", include_str!("../builtin/modes/world.toml")),
    ("sidescroll", include_str!("../builtin/modes/sidescroll.toml")),
    ("shootout", include_str!("../builtin/modes/shootout.toml")),
    ("training", include_str!("../builtin/modes/training.toml")),
    ("duel-training", include_str!("../builtin/modes/duel-training.toml")),
];

/// Tables by name. One that could not be parsed is `None`, so that naming it is no second error.
pub(crate) type Shelf = BTreeMap<String, Option<Node>>;

/// A character, arena or mode.
pub(crate) struct Item<T> {
    pub name: String,
    pub spec: T,
    /// Its own name, and those of all that it extends.
    pub lineage: Vec<String>,
    pub is_builtin: bool,
    pub menu: crate::Entry,
}

/// The items of one kind, in menu order.
pub(crate) struct Items<T> {
    pub sound: Vec<Item<T>>,
    /// Of the broken ones too.
    pub names: Vec<String>,
}

impl<T> Items<T> {
    pub(crate) fn get(&self, name: &str) -> Option<&Item<T>> {
        self.sound.iter().find(|item| item.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.sound.len() == self.names.len()
    }

    /// Reports a name that no file has.
    pub(crate) fn find(&self, kind: &str, name: &Name, report: &mut Report) -> Option<&Item<T>> {
        if !self.names.contains(&name.text) {
            report.unknown(name.place, kind, &name.text, self.names.iter().map(String::as_str));
        }
        self.get(&name.text)
    }
}

pub(crate) struct Library {
    pub sources: Sources,
    pub shared: format::Shared,
    pub moves: Shelf,
    /// Those of `pack.toml` and of the move files.
    pub projectiles: Shelf,
    pub characters: Items<format::Character>,
    pub arenas: Items<format::Arena>,
    pub modes: Items<format::Mode>,
}

impl Library {
    /// An `Err` means that nothing more can be checked.
    pub(crate) fn load(files: &Files, report: &mut Report) -> Result<Self, Errors> {
        let mut sources = Sources::default();
        let shared = load_shared(files, &mut sources, report)?;
        let builtin = |(name, text): (&str, &str)| {
            (name.to_owned(), sources.parse(&format!("builtin/modes/{name}.toml"), text.as_bytes(), report))
        };
        let builtin_modes = Shelf::from(BUILTIN_MODES.map(builtin));
        let [characters, arenas, modes, mut moves] =
            ["characters", "arenas", "modes", "moves"].map(|folder| sources.shelve(files, folder, report));
        if let Some(node) = modes.values().flatten().nth(MAX_MODES) {
            report.add(node.place, format!("a pack can have at most {MAX_MODES} modes"), "remove some");
            return Err(sources.errors(report));
        }
        Ok(Self {
            projectiles: take_projectiles(&shared.source, &mut moves, report),
            characters: read_items("character", &characters, &Shelf::new(), report),
            arenas: read_items("arena", &arenas, &Shelf::new(), report),
            modes: read_items("mode", &modes, &builtin_modes, report),
            sources,
            shared,
            moves,
        })
    }

    /// The arenas that a mode can be played in, its default first.
    pub(crate) fn arenas_for(&self, mode: &Item<format::Mode>) -> Vec<&Item<format::Arena>> {
        let mut arenas: Vec<_> = self.arenas.sound.iter().filter(|arena| arena.spec.suits(mode)).collect();
        // Those that were made for the mode come before those that suit any.
        arenas.sort_by_key(|arena| arena.spec.modes.is_none());
        arenas.sort_by_key(|arena| mode.spec.arena.as_ref().is_none_or(|default| default.text != arena.name));
        arenas
    }
}

/// The path and text of each file that a [`Place`] can be in.
#[derive(Default)]
pub(crate) struct Sources(Vec<(String, String)>);

impl Sources {
    pub(crate) fn path(&self, place: Place) -> &str {
        &self.0[place.file].0
    }

    pub(crate) fn errors(&self, report: &Report) -> Errors {
        let located = report.problems().map(|(place, message, help)| {
            let (path, text) = &self.0[place.file];
            Error::at(path, text, place.offset, message, help)
        });
        let more = || {
            Error::in_file("", format!("only the first {MAX_ERRORS} errors are shown"), "mend them, and check again")
        };
        located.chain(report.is_full().then(more)).collect()
    }

    pub(crate) fn parse(&mut self, path: &str, bytes: &[u8], report: &mut Report) -> Option<Node> {
        let file = self.0.len();
        self.0.push((path.into(), String::from_utf8_lossy(bytes).into()));
        match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => return Node::parse(file, text, report),
            not_text => {
                let offset = not_text.err().map_or(0, |error| error.valid_up_to());
                report.add(Place { file, offset }, "this is not UTF-8 text", "save the file with the encoding UTF-8");
            }
        }
        None
    }

    fn shelve(&mut self, files: &Files, folder: &str, report: &mut Report) -> Shelf {
        let mut shelf = Shelf::new();
        for file in files.iter() {
            let path = file.path.to_ascii_lowercase();
            let name = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')?.strip_suffix(".toml"));
            let Some(name) = name else { continue };
            let node = self.parse(&file.path, &file.bytes, report);
            Name::checked(name, Place { file: self.0.len() - 1, offset: 0 }, report);
            shelf.insert(name.into(), node);
        }
        shelf
    }
}

pub(crate) fn wants_default_characters(files: &Files) -> bool {
    load_shared(files, &mut Sources::default(), &mut Report::default()).is_ok_and(|shared| shared.default_characters)
}

fn load_shared(files: &Files, sources: &mut Sources, report: &mut Report) -> Result<format::Shared, Errors> {
    let missing = || Error::in_file("pack.toml", "the pack needs this file", "add it, with the line `format = 1`");
    let file = files.get("pack.toml").ok_or_else(missing)?;
    let own = sources.parse(&file.path, &file.bytes, report);
    let builtin = sources.parse("builtin/pack.toml", BUILTIN_SHARED.as_bytes(), report);
    // Without its statuses and counters, or in a later format, every other file would seem wrong.
    let (Some(own), Some(builtin)) = (own, builtin) else { return Err(sources.errors(report)) };
    if let Some(number) = own.get("format").and_then(Node::number).filter(|&number| number > crate::FORMAT.into()) {
        let message = format!("the pack has format {number}, and this Hitstop reads up to {}", crate::FORMAT);
        report.add(own.place_of("format"), message, "use a later Hitstop");
        return Err(sources.errors(report));
    }
    let mut shared = format::Shared::read(&own.over(&builtin), report).ok_or_else(|| sources.errors(report))?;
    if shared.default_characters
        && let Some((_, bytes)) = crate::files::DEFAULT_FILES.iter().find(|(path, _)| *path == "pack.toml")
        && let Some(default) = sources.parse("default/pack.toml", bytes, report)
    {
        let base = default.filtered(|key| !matches!(key, "title" | "description")).over(&builtin);
        shared = format::Shared::read(&own.over(&base), report).ok_or_else(|| sources.errors(report))?;
    }
    if shared.format.is_none() {
        report.lacks(&own, "format", "add the line `format = 1` at the top");
    }
    Ok(shared)
}

fn take_projectiles(shared: &Node, moves: &mut Shelf, report: &mut Report) -> Shelf {
    let mut projectiles = Shelf::new();
    let tables = [shared].into_iter().chain(moves.values().flatten()).filter_map(|file| file.get("projectiles"));
    for table in tables {
        for (name, node) in
            format::Named::<format::Later<format::Projectile>>::read(table, report).unwrap_or_default().iter()
        {
            if projectiles.insert(name.text.clone(), Some(node.clone())).is_some() {
                let message = format!("another shared projectile is named {}", quoted(&name.text));
                report.add(name.place, message, "rename one of them");
            }
        }
    }
    moves.values_mut().flatten().for_each(|file| *file = file.filtered(|key| key != "projectiles"));
    projectiles
}

fn read_items<T: Table>(kind: &str, own: &Shelf, builtin: &Shelf, report: &mut Report) -> Items<T> {
    let mut names: Vec<_> = own.keys().chain(builtin.keys()).cloned().collect();
    names.sort();
    names.dedup();
    let read = |name: &String| {
        let (node, lineage) = inherit(kind, name, [own, builtin], report)?;
        let (spec, header) = (T::read(&node, report), format::Header::read_keys(&node, report)?);
        let menu = header.entry(name);
        Some((
            header.order,
            Item { name: name.clone(), spec: spec?, lineage, is_builtin: !own.contains_key(name), menu },
        ))
    };
    let mut sound: Vec<_> = names.iter().filter_map(read).collect();
    sound.sort_by_key(|(order, _)| *order);
    Items { sound: sound.into_iter().map(|(_, item)| item).collect(), names }
}

/// The table called `name` laid over all that it extends, and their names.
///
/// The first shelf hides the second, but a table that extends its own name means the one that it hides.
pub(crate) fn inherit(
    kind: &str,
    name: &str,
    shelves: [&Shelf; 2],
    report: &mut Report,
) -> Option<(Node, Vec<String>)> {
    let find = |name: &str, from: usize| (from..2).find_map(|at| Some((at, shelves[at].get(name)?.as_ref())));
    let (mut shelf, first) = find(name, 0)?;
    let (mut chain, mut names) = (vec![first?], vec![name.to_owned()]);
    while let Some(extends) = chain[chain.len() - 1].get("extends") {
        let parent = Name::read(extends, report)?;
        let is_own_name = names.last() == Some(&parent.text);
        let Some((at, node)) = find(&parent.text, if is_own_name { shelf + 1 } else { 0 }).or(find(&parent.text, 0))
        else {
            report.unknown(
                parent.place,
                kind,
                &parent.text,
                shelves.iter().flat_map(|shelf| shelf.keys()).map(String::as_str),
            );
            return None;
        };
        let node = node?;
        if chain.iter().any(|&earlier| std::ptr::eq(earlier, node)) || chain.len() > MAX_EXTENDS {
            let message = format!("`extends` goes round in a ring, or more than {MAX_EXTENDS} deep");
            report.add(parent.place, message, format!("end the chain at a {kind} that extends nothing"));
            return None;
        }
        shelf = at;
        chain.push(node);
        names.push(parent.text);
    }
    let mut merged = chain[chain.len() - 1].clone();
    for (node, pair) in chain.iter().zip(names.windows(2)).rev() {
        let is_renamed = pair[0] != pair[1];
        merged = node.over(&merged.filtered(|key| !(is_renamed && matches!(key, "title" | "description" | "order"))));
    }
    Some((merged, names))
}
