//! The pack format: every key with its type, range, default and meaning.
//!
//! One declaration gives both the reader and the JSON Schema. Unlike serde, the reader goes on after an error.

#[macro_use]
mod table;

mod arena;
mod character;
mod containers;
mod hitbox;
mod mode;
mod monster;
mod moves;
pub(crate) mod scenario;
mod shared;
mod time;
mod values;

pub(crate) use {
    arena::*, character::*, containers::*, hitbox::*, mode::*, monster::*, moves::*, shared::*, table::*, time::*,
    values::*,
};

use crate::node::Node;
use crate::report::Report;
use serde_json::{Value as Json, json};

/// The schemas of tables, by name.
pub(crate) type Definitions = serde_json::Map<String, Json>;

/// One way to write a value.
pub(crate) trait Format {
    type Value;

    /// `None` once an error has been reported.
    fn read(node: &Node, report: &mut Report) -> Option<Self::Value>;

    fn schema(definitions: &mut Definitions) -> Json;

    /// The value of a key that is not written and has no default. With `None`, it is required.
    fn absent() -> Option<Self::Value> {
        None
    }

    /// Whether a list is one value, as a point is, and not several.
    fn is_one(_list: &[Node]) -> bool {
        false
    }
}

/// A JSON Schema for each kind of file in a pack: `pack`, `character`, `move`, `arena`, `mode` and `scenario`.
///
/// They require no key, since any can be inherited.
pub fn schemas() -> Vec<(&'static str, String)> {
    fn of<T: Table>() -> String {
        let mut definitions = Definitions::new();
        let mut schema = table_schema::<T>(&mut definitions);
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["definitions"] = definitions.into();
        format!("{schema:#}\n")
    }
    vec![
        ("pack", of::<Shared>()),
        ("character", of::<Character>()),
        ("move", of::<MoveFile>()),
        ("arena", of::<Arena>()),
        ("mode", of::<Mode>()),
        ("scenario", of::<scenario::Scenario>()),
    ]
}
