//! Finding bones and clips by what a designer calls them.

use crate::error::{Error, quoted};
use crate::{Clip, Node, Rig};

const MAX_LISTED: usize = 8;

impl Rig {
    /// Finds a node by its exact name; failing that, by the part of its name after the last `:`; failing that, by
    /// its index.
    ///
    /// # Errors
    /// If two nodes match, listing them, or if none does, suggesting names that are near.
    pub fn find_bone(&self, query: &str) -> Result<usize, Error> {
        self.bone_names().find(query)
    }

    /// Finds a clip as [`Rig::find_bone`] finds a node. A prefix may also end in `|`, as in `Armature|Punch`.
    ///
    /// # Errors
    /// If two clips match, or none does.
    pub fn find_clip(&self, query: &str) -> Result<usize, Error> {
        self.clip_names().find(query)
    }

    /// Checks a node's index.
    ///
    /// # Errors
    /// If the rig has no such node.
    pub fn bone_at(&self, index: usize) -> Result<usize, Error> {
        self.bone_names().at(index)
    }

    /// Checks a clip's index.
    ///
    /// # Errors
    /// If the rig has no such clip.
    pub fn clip_at(&self, index: usize) -> Result<usize, Error> {
        self.clip_names().at(index)
    }

    fn bone_names(&self) -> Names<'_, Node> {
        Names { kind: "bone", prefix_ends: &[':'], items: self.nodes(), name: |node| node.name.as_deref() }
    }

    fn clip_names(&self) -> Names<'_, Clip> {
        Names { kind: "clip", prefix_ends: &[':', '|'], items: self.clips(), name: |clip| clip.name.as_deref() }
    }
}

struct Names<'a, T> {
    kind: &'static str,
    prefix_ends: &'static [char],
    items: &'a [T],
    name: fn(&T) -> Option<&str>,
}

impl<T> Names<'_, T> {
    fn find(&self, query: &str) -> Result<usize, Error> {
        let mut matches: Vec<_> = self.named().filter(|&(_, name)| name == query).collect();
        if matches.is_empty() {
            matches.extend(self.named().filter(|&(_, name)| self.short(name) == query));
        }
        match matches[..] {
            [(index, _)] => Ok(index),
            [] => query.parse().map_or_else(|_| Err(self.unknown(query)), |index| self.at(index)),
            _ => Err(self.ambiguous(query, &matches)),
        }
    }

    fn at(&self, index: usize) -> Result<usize, Error> {
        let help = match self.items.len() {
            count if index < count => return Ok(index),
            0 => self.none_at_all(),
            count => format!("use an index from 0 to {}; `hitstop rig FILE` lists them", count - 1),
        };
        Err(Error::new("", format!("the rig has no {} {index}", self.kind), help))
    }

    fn named(&self) -> impl Iterator<Item = (usize, &str)> {
        self.items.iter().enumerate().filter_map(|(index, item)| Some((index, (self.name)(item)?)))
    }

    fn short<'n>(&self, name: &'n str) -> &'n str {
        name.rsplit(self.prefix_ends).next().unwrap_or(name)
    }

    fn ambiguous(&self, query: &str, matches: &[(usize, &str)]) -> Error {
        let listed = matches.iter().take(MAX_LISTED).map(|(index, name)| format!("{} (index {index})", quoted(name)));
        let listed = listed.chain((matches.len() > MAX_LISTED).then(|| "...".into())).collect::<Vec<_>>().join(", ");
        let message = format!("{} matches {} {}s: {listed}", quoted(query), matches.len(), self.kind);
        Error::new("", message, "use the index of the one that you mean, or its whole name if that differs")
    }

    fn unknown(&self, query: &str) -> Error {
        let near = self.near(query);
        let help = if self.items.is_empty() {
            self.none_at_all()
        } else if near.is_empty() {
            format!("`hitstop rig FILE` lists the {}s", self.kind)
        } else {
            format!("did you mean {}?", near.join(" or "))
        };
        Error::new("", format!("the rig has no {} named {}", self.kind, quoted(query)), help)
    }

    fn none_at_all(&self) -> String {
        format!("it has no {0}s at all: export it again with its {0}s", self.kind)
    }

    /// Up to three names, the nearest first.
    fn near(&self, query: &str) -> Vec<String> {
        let plain = |name: &str| -> String {
            self.short(name).chars().filter(|c| c.is_alphanumeric()).take(40).flat_map(char::to_lowercase).collect()
        };
        let query = plain(query);
        let mut scored: Vec<_> = self.named().map(|(_, name)| (likeness(&query, &plain(name)), name)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        scored.dedup();
        scored.iter().take(3).filter(|(score, _)| *score >= 0.6).map(|(_, name)| quoted(name)).collect()
    }
}

fn likeness(query: &str, name: &str) -> f64 {
    let spelling = strsim::normalized_damerau_levenshtein(query, name);
    if query.len() > 2 && name.contains(query) { 0.6 + 0.4 * spelling } else { spelling }
}
