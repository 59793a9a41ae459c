//! Collects errors while the work goes on, so that a designer gets them all at once.

use crate::error::quoted;
use crate::node::{Node, Place};
use std::collections::{BTreeMap, BTreeSet};

/// Nobody reads past this many.
pub(crate) const MAX_ERRORS: usize = 200;
/// The most values read in one go. `extends` and shared moves can multiply a small pack into a huge one.
const MAX_VALUES: usize = 8_000_000;
const MAX_LISTED: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct Report {
    /// The fix for each place and cause. What several modes or characters share is found again, and listed once.
    problems: BTreeMap<(Place, String), String>,
    /// Keys that a table seems to misspell, and so is not told to add.
    misspelt: BTreeSet<(Place, String)>,
    values: usize,
}

impl Report {
    pub(crate) fn add(&mut self, place: Place, message: impl Into<String>, help: impl Into<String>) {
        if !self.is_full() {
            self.problems.entry((place, message.into())).or_insert_with(|| help.into());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.problems.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.problems.len() >= MAX_ERRORS
    }

    /// Each error's place, cause and fix.
    pub(crate) fn problems(&self) -> impl Iterator<Item = (Place, &str, &str)> {
        self.problems.iter().map(|((place, message), help)| (*place, message.as_str(), help.as_str()))
    }

    /// Counts values read; `None` once there have been too many.
    pub(crate) fn spend(&mut self, values: usize, place: Place) -> Option<()> {
        let before = self.values;
        self.values = before.saturating_add(values);
        if before <= MAX_VALUES && self.values > MAX_VALUES {
            let message = format!("with all that is inherited and shared, the pack has over {MAX_VALUES} values");
            self.add(place, message, "use fewer or smaller files");
        }
        (self.values <= MAX_VALUES).then_some(())
    }

    /// A value of the wrong type, or out of range.
    pub(crate) fn expected<T>(&mut self, node: &Node, wanted: &str, help: impl Into<String>) -> Option<T> {
        self.add(node.place, format!("{} must be {wanted}, but is {}", node.label(), node.value), help);
        None
    }

    /// A name that is none of those known.
    pub(crate) fn unknown<'a>(
        &mut self,
        place: Place,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) {
        let message = format!("there is no {kind} {}", quoted(name));
        if !self.is_full() && !self.problems.contains_key(&(place, message.clone())) {
            self.add(place, message, suggest(name, known));
        }
    }

    pub(crate) fn unknown_key(&mut self, table: &Node, entry: &Node, keys: &[&str]) {
        if self.is_full() {
            return;
        }
        self.misspelt.extend(nearest(&entry.key, keys.iter().copied()).map(|key| (table.place, key.into())));
        let message = format!("{} has no key {}", table.label(), quoted(&entry.key));
        self.add(entry.key_place, message, suggest(&entry.key, keys.iter().copied()));
    }

    /// A table that needs `key`. Nothing is added if the key is there but wrong, as that has been said.
    pub(crate) fn lacks(&mut self, table: &Node, key: &str, help: impl Into<String>) {
        if !table.gives(key) && !self.misspelt.contains(&(table.place, key.into())) {
            self.add(table.place, format!("{} needs `{key}`", table.label()), help);
        }
    }

    /// Keys that would do nothing here, each of which is an error.
    pub(crate) fn forbid(&mut self, table: &Node, keys: &[&str], reason: &str) {
        for key in keys.iter().filter(|key| table.gives(key)) {
            self.add(table.key_place_of(key), format!("`{key}` does not apply: {reason}"), format!("remove `{key}`"));
        }
    }

    /// Keys that rule each other out.
    pub(crate) fn at_most_one(&mut self, table: &Node, keys: &[&str]) {
        let mut given = keys.iter().filter(|key| table.gives(key));
        if let (Some(first), Some(second)) = (given.next(), given.next()) {
            let help = "keep one of them; if the other is inherited, set it to `false`";
            self.add(table.key_place_of(second), format!("`{first}` and `{second}` cannot go together"), help);
        }
    }
}

/// The known name that `name` is probably a slip for.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = &name[..name.floor_char_boundary(64)];
    let scored = known.into_iter().map(|known| (strsim::normalized_damerau_levenshtein(name, known), known));
    scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}

/// The fix for a name that is none of those known.
pub(crate) fn suggest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let mut known: Vec<_> = known.into_iter().collect();
    if let Some(meant) = nearest(name, known.iter().copied()) {
        return format!("did you mean `{meant}`?");
    }
    known.sort_unstable();
    known.dedup();
    let listed: Vec<_> = known.iter().take(MAX_LISTED).map(|name| quoted(name)).collect();
    match known.len() {
        0 => "there are none yet: add it".into(),
        1..=MAX_LISTED => format!("use {}", listed.join(", ")),
        _ => format!("use {}, or another that docs/packs.md or the pack has", listed.join(", ")),
    }
}
