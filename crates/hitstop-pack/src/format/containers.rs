//! Formats that are made of other formats.

use super::{Definitions, Format, Name, Table};
use crate::node::{Node, Value};
use crate::report::Report;
use serde_json::{Value as Json, json};
use std::marker::PhantomData;

/// It can be left out, and `false` turns it off.
impl<F: Format> Format for Option<F> {
    type Value = Option<F::Value>;

    fn read(node: &Node, report: &mut Report) -> Option<Self::Value> {
        if node.is_off() { Some(None) } else { F::read(node, report).map(Some) }
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [F::schema(definitions), { "const": false }] })
    }

    fn absent() -> Option<Self::Value> {
        Some(None)
    }
}

/// A list, or one entry without the brackets. Entries that are wrong are left out.
impl<F: Format> Format for Vec<F> {
    type Value = Vec<F::Value>;

    fn read(node: &Node, report: &mut Report) -> Option<Self::Value> {
        let items = match &node.value {
            Value::Flag(false) => &[],
            Value::List(items) if F::is_one(items) => std::slice::from_ref(node),
            _ => node.items(),
        };
        report.spend(items.len(), node.place)?;
        Some(items.iter().filter_map(|item| F::read(item, report)).collect())
    }

    fn schema(definitions: &mut Definitions) -> Json {
        let one = F::schema(definitions);
        json!({ "anyOf": [{ "type": "array", "items": one }, one, { "const": false }] })
    }

    fn absent() -> Option<Self::Value> {
        Some(Vec::new())
    }
}

/// A table whose keys are the designer's own names. `false` removes an inherited entry.
pub(crate) struct Named<F>(PhantomData<F>);

/// The entries of a [`Named`], in the order written. One that is wrong keeps its name.
pub(crate) struct ByName<V>(Vec<(Name, Option<V>)>);

impl<V> Default for ByName<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> ByName<V> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&Name, &V)> {
        self.0.iter().filter_map(|(name, value)| Some((name, value.as_ref()?)))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.text.as_str())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&V> {
        self.iter().find(|(known, _)| known.text == name).map(|(_, value)| value)
    }

    /// Reports a name that is not there.
    pub(crate) fn find(&self, kind: &str, name: &Name, report: &mut Report) -> Option<&V> {
        if self.names().all(|known| known != name.text) {
            report.unknown(name.place, kind, &name.text, self.names());
        }
        self.get(&name.text)
    }
}

impl<F: Format> Format for Named<F> {
    type Value = ByName<F::Value>;

    fn read(node: &Node, report: &mut Report) -> Option<Self::Value> {
        if !node.is_table() && !node.is_off() {
            let help = format!("give each entry a name, as in `{}.NAME = ...`", node.key);
            return report.expected(node, "a table of names", help);
        }
        report.spend(node.entries().len(), node.place)?;
        let read = |entry: &Node| Some((Name::checked(&entry.key, entry.key_place, report)?, F::read(entry, report)));
        Some(ByName(node.entries().iter().filter(|entry| !entry.is_off()).filter_map(read).collect()))
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [{ "type": "object", "additionalProperties": Option::<F>::schema(definitions) }, { "const": false }] })
    }

    fn absent() -> Option<Self::Value> {
        Some(ByName::default())
    }
}

/// A table that is read later, once all that it inherits is known.
pub(crate) struct Later<T>(PhantomData<T>);

impl<T: Table> Format for Later<T> {
    type Value = Node;

    fn read(node: &Node, _: &mut Report) -> Option<Node> {
        Some(node.clone())
    }

    fn schema(definitions: &mut Definitions) -> Json {
        T::schema(definitions)
    }

    fn absent() -> Option<Node> {
        Some(Node::default())
    }
}

/// A table, or only the value of its first key, whose format is `F`.
pub(crate) struct Short<T, F>(PhantomData<(T, F)>);

impl<T: Table, F: Format> Format for Short<T, F> {
    type Value = T;

    fn read(node: &Node, report: &mut Report) -> Option<T> {
        if matches!(node.value, Value::Table(_) | Value::Flag(true)) {
            return T::read(node, report);
        }
        F::read(node, report)?;
        let first = Node { key: T::keys()[0].name.into(), ..node.clone() };
        T::read(&node.with(Value::Table([first].into())), report)
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({ "anyOf": [F::schema(definitions), T::schema(definitions)] })
    }

    fn is_one(list: &[Node]) -> bool {
        F::is_one(list)
    }
}
