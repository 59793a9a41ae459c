//! TOML values that know where they were written, even after files have been merged.

use crate::error::quoted;
use crate::report::Report;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const MAX_KEYS: usize = 1024;

/// A byte of one of the library's sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: usize,
    pub offset: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Node {
    /// In lower case. A list's entries have the list's key, and a file has none.
    pub key: Arc<str>,
    pub key_place: Place,
    pub place: Place,
    pub value: Value,
}

#[derive(Clone)]
pub(crate) enum Value {
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
    List(Arc<[Node]>),
    /// In the order written.
    Table(Arc<[Node]>),
}

impl Default for Value {
    fn default() -> Self {
        Self::Table(Arc::default())
    }
}

/// One spelling for keys that have two.
pub(crate) fn spelling(key: &str) -> &str {
    match key {
        "color" => "colour",
        "center" => "centre",
        "armored" => "armoured",
        key => key,
    }
}

impl Node {
    /// `None` if the syntax is wrong.
    pub(crate) fn parse(file: usize, text: &str, report: &mut Report) -> Option<Node> {
        // Only the first is sure: after it, the parser guesses where the designer meant to be.
        let table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            report.add(
                Place { file, offset },
                format!("this is not TOML: {}", error.message()),
                syntax_help(text, offset),
            );
        });
        let value = Parser { file, report: &mut *report }.table(table.ok()?.get_ref());
        let place = Place { file, offset: 0 };
        Some(Node { key: Arc::default(), key_place: place, place, value })
    }

    /// What a message calls it.
    pub(crate) fn label(&self) -> String {
        if self.key.is_empty() { "this file".into() } else { quoted(&self.key) }
    }

    /// A table's entries; none for any other value.
    pub(crate) fn entries(&self) -> &[Node] {
        if let Value::Table(entries) = &self.value { entries } else { &[] }
    }

    /// A list's entries; any other value stands for a list of one.
    pub(crate) fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    pub(crate) fn is_off(&self) -> bool {
        matches!(self.value, Value::Flag(false))
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    /// Text in lower case, or the digits of a number.
    pub(crate) fn word(&self) -> Option<String> {
        match &self.value {
            Value::Text(text) => Some(text.trim().to_ascii_lowercase()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        let key = spelling(key);
        self.entries().iter().find(|entry| spelling(&entry.key) == key)
    }

    /// Whether the table has this key, and has not turned it off.
    pub(crate) fn gives(&self, key: &str) -> bool {
        self.get(key).is_some_and(|entry| !entry.is_off())
    }

    /// Where a key's value is, or else the table.
    pub(crate) fn place_of(&self, key: &str) -> Place {
        self.get(key).map_or(self.place, |entry| entry.place)
    }

    pub(crate) fn key_place_of(&self, key: &str) -> Place {
        self.get(key).map_or(self.place, |entry| entry.key_place)
    }

    /// Another value in the same place.
    pub(crate) fn with(&self, value: Value) -> Node {
        Node { value, ..self.clone() }
    }

    /// The table with only some of its keys.
    pub(crate) fn filtered(&self, keeps: impl Fn(&str) -> bool) -> Node {
        self.with(Value::Table(self.entries().iter().filter(|entry| keeps(spelling(&entry.key))).cloned().collect()))
    }

    /// This laid over `base`. Tables merge key by key, and all else is replaced.
    pub(crate) fn over(&self, base: &Node) -> Node {
        if !self.is_table() || !base.is_table() {
            return self.clone();
        }
        // A move that lists its stages has no use for the keys of an inherited only stage.
        let has_stages = self.get("stages").is_some();
        let inherited = base.entries().iter().filter(|entry| !(has_stages && crate::format::is_stage_key(&entry.key)));
        let mut entries: Vec<_> = inherited.cloned().collect();
        let places: BTreeMap<_, _> =
            entries.iter().zip(0..).map(|(entry, at)| (spelling(&entry.key).to_owned(), at)).collect();
        for entry in self.entries() {
            match places.get(spelling(&entry.key)) {
                Some(&at) if &*self.key == "slots" => entries[at] = entry.clone(),
                Some(&at) => entries[at] = entry.over(&entries[at]),
                None => entries.push(entry.clone()),
            }
        }
        self.with(Value::Table(entries.into()))
    }
}

fn syntax_help(text: &str, offset: usize) -> &'static str {
    let line = text[..text.floor_char_boundary(offset)].matches('\n').count();
    match text.lines().nth(line).unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => "use straight quotes (\"), not curly ones",
        line if line.contains(['\u{a0}', '\u{200b}']) => {
            "type the line again: it holds a space that is not a plain one"
        }
        line if line.contains('\\') => "write paths with `/`, as `\\` starts an escape",
        _ => {
            "write each `key = value` once, with text in quotes, decimals as 0.5, and `true` and `false` in lower case"
        }
    }
}

struct Parser<'a> {
    file: usize,
    report: &'a mut Report,
}

impl Parser<'_> {
    fn table(&mut self, table: &DeTable) -> Value {
        let mut written: Vec<_> = table.iter().collect();
        written.sort_by_key(|(key, _)| key.span().start);
        let (mut entries, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        for (key, value) in written {
            let (place, key) = (self.place(key), key.get_ref().to_ascii_lowercase());
            if entries.len() == MAX_KEYS {
                self.report.add(place, format!("a table can have at most {MAX_KEYS} keys"), "use fewer");
                break;
            } else if seen.insert(spelling(&key).to_owned()) {
                entries.push(self.node(&key.into(), place, value, false));
            } else {
                let message = format!("{} is given twice, in different spellings", quoted(&key));
                self.report.add(place, message, "spell it one way, and give it once");
            }
        }
        Value::Table(entries.into())
    }

    fn node(&mut self, key: &Arc<str>, key_place: Place, written: &Spanned<DeValue>, in_list: bool) -> Node {
        let value = match written.get_ref() {
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::String(text) => Value::Text(text.as_ref().into()),
            DeValue::Datetime(date) => Value::Text(date.to_string().into()),
            DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Integer(number) => {
                Value::Number(i64::from_str_radix(number.as_str(), number.radix()).map_or(f64::INFINITY, |n| n as f64))
            }
            DeValue::Array(items) => {
                Value::List(items.iter().map(|item| self.node(key, key_place, item, true)).collect())
            }
            DeValue::Table(table) => self.table(table),
        };
        // A table that dotted keys make has no place of its own.
        let place = if written.get_ref().is_table() && !in_list { key_place } else { self.place(written) };
        Node { key: key.clone(), key_place, place, value }
    }

    fn place<T>(&self, written: &Spanned<T>) -> Place {
        Place { file: self.file, offset: written.span().start }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "`{flag}`"),
            Self::Number(number) => write!(f, "{}", format!("{number:?}").trim_end_matches(".0")),
            Self::Text(text) => write!(f, "the text {}", quoted(text)),
            Self::List(items) => write!(f, "a list of {}", items.len()),
            Self::Table(_) => write!(f, "a table"),
        }
    }
}
