//! Errors that give a place, a cause and a fix.

use std::fmt;

/// A file may be wrong in millions of places; nobody reads past this many.
const MAX_ERRORS: usize = 20;
const MAX_NAME_CHARS: usize = 80;

/// One thing that is wrong with a rig, or with a request made of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Where in the glTF document, such as `nodes[3].children`. Empty if it concerns no one place.
    pub place: String,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
}

impl Error {
    pub(crate) fn new(place: impl Into<String>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), help: help.into() }
    }

    /// A breach of the glTF specification, which only the exporter can mend.
    pub(crate) fn invalid(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(place, message, "export the rig again as glTF 2.0; the Khronos glTF Validator can tell you more")
    }

    pub(crate) fn too_large(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self::new(place, message, "export only the character and the clips that it needs")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.place.is_empty() { "" } else { ": " };
        write!(f, "{}{separator}{}\nhelp: {}", self.place, self.message, self.help)
    }
}

impl std::error::Error for Error {}

/// Why a rig was refused.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoadError {
    /// The faults found, at most 20.
    pub errors: Vec<Error>,
}

impl LoadError {
    /// Keeps the error, if any, so that checking can go on.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub(crate) fn add(&mut self, error: Error) {
        if !self.is_full() && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.errors.len() >= MAX_ERRORS
    }

    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.errors.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Error> for LoadError {
    fn from(error: Error) -> Self {
        Self { errors: vec![error] }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.errors.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for LoadError {}

/// The entry of a document's list that `place` refers to.
pub(crate) fn entry<'a, T>(list: &'a [T], kind: &str, index: usize, place: impl fmt::Display) -> Result<&'a T, Error> {
    let missing = || format!("refers to {kind} {index}, but the file has {}", list.len());
    list.get(index).ok_or_else(|| Error::invalid(place.to_string(), missing()))
}

/// Text from a file, made short and safe for a message.
pub(crate) fn quoted(text: &str) -> String {
    let mut shown = String::from('`');
    for c in text.chars().take(MAX_NAME_CHARS) {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown + if text.chars().nth(MAX_NAME_CHARS).is_some() { "...`" } else { "`" }
}
