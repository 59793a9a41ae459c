//! Tables with fixed keys, and keywords.

use super::{Definitions, Format};
use crate::node::{Node, Value, spelling};
use crate::report::{Report, suggest};
use serde_json::{Value as Json, json};

/// Declares tables. A key is `name: Format`, or `name: Format = default`, with the default as a designer would write
/// it. `with` adds the keys of other tables. Doc comments become the schema's descriptions.
macro_rules! tables {
    ($(
        $(#[doc = $doc:literal])+
        struct $name:ident {
            $($(#[doc = $key_doc:literal])+ $key:ident: $format:ty $(= $default:expr)?,)*
        } $(with { $($part:ident: $part_type:ty,)* })?
    )*) => {$(
        $(#[doc = $doc])+
        #[allow(dead_code, reason = "some keys are read before the table is")]
        pub(crate) struct $name {
            /// As written, for the places of errors.
            pub source: $crate::node::Node,
            $(pub $key: <$format as Format>::Value,)*
            $($(pub $part: $part_type,)*)?
        }

        impl Table for $name {
            const NAME: &str = stringify!($name);
            const DOC: &str = concat!($($doc),+);

            fn list_keys(keys: &mut Vec<Key>) {
                keys.extend([$(Key {
                    name: stringify!($key).trim_start_matches("r#"),
                    doc: concat!($($key_doc),+),
                    default: || None$(.or(Some($default.into())))?,
                    schema: <$format as Format>::schema,
                }),*]);
                $($(<$part_type>::list_keys(keys);)*)?
            }

            fn read_keys(node: &$crate::node::Node, report: &mut $crate::report::Report) -> Option<Self> {
                let mut keys = Self::keys().iter();
                $(let $key = keys.next()?.read::<$format>(node, report);)*
                $($(let $part = <$part_type>::read_keys(node, report);)*)?
                Some(Self { source: node.clone(), $($key: $key?,)* $($($part: $part?,)*)? })
            }

            fn keys() -> &'static [Key] {
                static KEYS: std::sync::OnceLock<Vec<Key>> = std::sync::OnceLock::new();
                KEYS.get_or_init(Key::all_of::<Self>)
            }
        }
    )*};
}

/// Makes types readable from keywords.
macro_rules! keywords {
    ($($type:ty { $($word:literal => $value:expr,)* })*) => {$(
        impl Format for $type {
            type Value = Self;

            fn read(node: &$crate::node::Node, report: &mut $crate::report::Report) -> Option<Self> {
                Some([$($value),*][keyword(node, &[$($word),*], report)?])
            }

            fn schema(_: &mut Definitions) -> serde_json::Value {
                keyword_schema(&[$($word),*])
            }
        }
    )*};
}

pub(crate) fn keyword(node: &Node, words: &[&str], report: &mut Report) -> Option<usize> {
    let word = node.word().unwrap_or_default();
    let found = words.iter().position(|known| *known == word);
    found.or_else(|| report.expected(node, "one of its keywords", suggest(&word, words.iter().copied())))
}

pub(crate) fn keyword_schema(words: &[&str]) -> Json {
    // The reader takes a number for its digits.
    let numbers = words.iter().filter_map(|word| word.parse::<u8>().ok()).map(Json::from);
    json!({ "enum": words.iter().map(|&word| Json::from(word)).chain(numbers).collect::<Vec<_>>() })
}

pub(crate) trait Table: Sized {
    const NAME: &str;
    const DOC: &str;

    fn list_keys(keys: &mut Vec<Key>);

    /// Its own keys, then those of its parts.
    fn keys() -> &'static [Key];

    /// Reads its keys, and ignores any others.
    fn read_keys(node: &Node, report: &mut Report) -> Option<Self>;
}

pub(crate) struct Key {
    pub name: &'static str,
    pub doc: &'static str,
    pub default: fn() -> Option<Value>,
    pub schema: fn(&mut Definitions) -> Json,
}

impl Key {
    pub(crate) fn all_of<T: Table>() -> Vec<Key> {
        let mut keys = Vec::new();
        T::list_keys(&mut keys);
        keys
    }

    /// After an error the default stands in, so that the rest of the table is still checked.
    pub(crate) fn read<F: Format>(&self, table: &Node, report: &mut Report) -> Option<F::Value> {
        let value = table.get(self.name).and_then(|node| F::read(node, report));
        let value =
            value.or_else(|| (self.default)().map_or_else(F::absent, |value| F::read(&table.with(value), report)));
        if value.is_none() && table.get(self.name).is_none() {
            report.lacks(
                table,
                self.name,
                format!("add `{} = ...`:{}", self.name, self.doc.to_lowercase().trim_end_matches('.')),
            );
        }
        value
    }
}

/// Reports a value that is no table, and keys that are none of `keys`. `true` is a table of defaults.
pub(crate) fn check_keys(node: &Node, keys: &[Key], report: &mut Report) -> Option<()> {
    if !matches!(node.value, Value::Table(_) | Value::Flag(true)) {
        return report.expected(
            node,
            "a table",
            format!("write it as in `{} = {{ {} = ... }}`", node.key, keys[0].name),
        );
    }
    report.spend(keys.len() + node.entries().len(), node.place)?;
    for entry in node.entries().iter().filter(|entry| keys.iter().all(|key| key.name != spelling(&entry.key))) {
        report.unknown_key(node, entry, &keys.iter().map(|key| key.name).collect::<Vec<_>>());
    }
    Some(())
}

pub(crate) fn table_schema<T: Table>(definitions: &mut Definitions) -> Json {
    describe(T::DOC, T::keys(), definitions)
}

fn describe(doc: &str, keys: &[Key], definitions: &mut Definitions) -> Json {
    let mut properties = Definitions::new();
    for key in keys {
        let mut schema = (key.schema)(definitions);
        if schema.get("$ref").is_some() {
            schema = json!({ "allOf": [schema] });
        }
        schema["description"] = key.doc.trim().into();
        if let Some(default) = (key.default)() {
            schema["default"] = to_json(&default);
        }
        let other_spelling = ["color", "center", "armored"].into_iter().find(|other| spelling(other) == key.name);
        properties.extend(other_spelling.into_iter().chain([key.name]).map(|name| (name.into(), schema.clone())));
    }
    json!({ "description": doc.trim(), "type": "object", "properties": properties, "additionalProperties": false })
}

fn to_json(default: &Value) -> Json {
    match default {
        Value::Flag(flag) => json!(flag),
        Value::Number(number) if number.fract() == 0.0 => json!(*number as i64),
        Value::Number(number) => json!(number),
        Value::Text(text) => json!(**text),
        Value::List(items) => items.iter().map(|item| to_json(&item.value)).collect(),
        Value::Table(_) => json!({}),
    }
}

impl<T: Table> Format for T {
    type Value = T;

    fn read(node: &Node, report: &mut Report) -> Option<T> {
        check_keys(node, T::keys(), report)?;
        T::read_keys(node, report)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        if !definitions.contains_key(T::NAME) {
            let schema = json!({ "anyOf": [table_schema::<T>(definitions), { "const": true }] });
            definitions.insert(T::NAME.into(), schema);
        }
        json!({ "$ref": format!("#/definitions/{}", T::NAME) })
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::List(items.map(|item| Node { value: item.into(), ..Node::default() }).into())
    }
}

/// A table with none of its keys written; `None` if it requires one.
pub(crate) fn defaults<T: Table>() -> Option<T> {
    T::read_keys(&Node::default(), &mut Report::default())
}
