//! Plain data, one value after another, in a buffer.

use serde::{Deserialize, Serialize};

/// Appends a value.
pub fn put(value: &impl Serialize, bytes: &mut Vec<u8>) {
    *bytes = postcard::to_extend(value, std::mem::take(bytes)).expect("it is plain data");
}

/// Reads a value off the front, unless the bytes are cut short or malformed.
pub fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
