//! Errors that give a place, a cause and a fix.

use serde::Serialize;
use std::fmt;

/// One thing that is wrong with a pack. Its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Error {
    /// The path from the pack's folder. Empty if it concerns no one file.
    pub file: String,
    /// From 1; 0 if it concerns the whole file.
    pub line: u32,
    /// In characters, from 1; 0 if it concerns the whole file.
    pub column: u32,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
}

impl Error {
    /// An error `offset` bytes into `text`, the contents of `file`.
    pub(crate) fn at(file: &str, text: &str, offset: usize, message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() as u32 + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() as u32 + 1;
        Self { line, column, ..Self::in_file(file, message, help) }
    }

    /// An error that concerns a whole file.
    pub(crate) fn in_file(file: &str, message: impl AsRef<str>, help: impl AsRef<str>) -> Self {
        let [file, message, help] = [file, message.as_ref(), help.as_ref()].map(printable);
        Self { file, line: 0, column: 0, message, help }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.file.as_str(), self.line) {
            ("", _) => {}
            (file, 0) => write!(f, "{file}: ")?,
            (file, line) => write!(f, "{file}:{line}:{}: ", self.column)?,
        }
        write!(f, "{}\nhelp: {}", self.message, self.help)
    }
}

impl std::error::Error for Error {}

/// Everything that is wrong with a pack, in order of file and line.
#[derive(Clone, Default, PartialEq, Eq, Serialize)]
pub struct Errors(Vec<Error>);

impl Errors {
    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl std::ops::Deref for Errors {
    type Target = [Error];
    fn deref(&self) -> &[Error] {
        &self.0
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl FromIterator<Error> for Errors {
    fn from_iter<I: IntoIterator<Item = Error>>(errors: I) -> Self {
        let mut errors: Vec<_> = errors.into_iter().collect();
        errors.sort();
        errors.dedup();
        Self(errors)
    }
}

impl IntoIterator for Errors {
    type Item = Error;
    type IntoIter = std::vec::IntoIter<Error>;
    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(Error::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` and a `main` that returns one stay readable.
impl fmt::Debug for Errors {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Errors {}

/// Whether a character could steer a terminal, or reorder the text around it.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn printable(text: &str) -> String {
    text.chars().map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Text from a file, cut short for a message.
pub(crate) fn quoted(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(80)];
    format!("`{shown}{}`", if shown.len() < text.len() { "..." } else { "" })
}
