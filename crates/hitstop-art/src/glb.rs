//! The GLB container: accessors into one binary chunk, and the JSON chunk before it.

use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A glTF component type.
pub(crate) trait Component: Copy {
    const CODE: u32;
    fn bytes(self) -> impl IntoIterator<Item = u8>;
}

macro_rules! component {
    ($($type:ty = $code:literal),*) => {$(
        impl Component for $type {
            const CODE: u32 = $code;
            fn bytes(self) -> impl IntoIterator<Item = u8> {
                self.to_le_bytes()
            }
        }
    )*};
}
component!(u8 = 5121, i16 = 5122, u16 = 5123, f32 = 5126);

/// What an accessor holds, which decides its buffer view.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Use {
    Vertices,
    Indices,
    /// Keys and matrices. They all share the first view.
    Other,
}

#[derive(Default)]
pub(crate) struct Glb {
    views: Vec<(Use, Vec<u8>)>,
    accessors: Vec<Value>,
    /// Equal data is stored once.
    stored: BTreeMap<(u32, usize, Vec<u8>), usize>,
}

impl Glb {
    /// Stores `items`, and returns their accessor. `extra` holds its optional properties.
    pub(crate) fn add<C: Component, const N: usize>(&mut self, purpose: Use, items: &[[C; N]], extra: Value) -> usize {
        let bytes: Vec<u8> = items.iter().flatten().flat_map(|component| component.bytes()).collect();
        let key = (C::CODE, N, bytes);
        if let Some(&accessor) = self.stored.get(&key) {
            return accessor;
        }
        let shared = self.views.iter().position(|view| purpose == Use::Other && view.0 == purpose);
        let view = shared.unwrap_or_else(|| {
            self.views.push((purpose, Vec::new()));
            self.views.len() - 1
        });
        let mut accessor = extra;
        accessor["bufferView"] = json!(view);
        accessor["byteOffset"] = json!(self.views[view].1.len());
        accessor["componentType"] = json!(C::CODE);
        accessor["count"] = json!(items.len());
        accessor["type"] = json!(match N {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            _ => format!("VEC{N}"),
        });
        self.views[view].1.extend(&key.2);
        self.stored.insert(key, self.accessors.len());
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub(crate) fn finish(self, mut document: Value) -> Vec<u8> {
        let (mut binary, mut views) = (Vec::new(), Vec::new());
        for (purpose, bytes) in self.views {
            let mut view = json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len() });
            match purpose {
                Use::Vertices => view["target"] = json!(34962),
                Use::Indices => view["target"] = json!(34963),
                Use::Other => {}
            }
            views.push(view);
            binary.extend(bytes);
            binary.resize(binary.len().next_multiple_of(4), 0);
        }
        document["buffers"] = json!([{ "byteLength": binary.len() }]);
        document["bufferViews"] = views.into();
        document["accessors"] = self.accessors.into();
        // Another crate in the build may switch on `preserve_order`, which must not change the bytes.
        document.sort_all_objects();
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |length: usize| (length as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat()
    }
}
