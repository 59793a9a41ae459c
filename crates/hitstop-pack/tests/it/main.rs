//! Packs, written as designers write them.

mod default;
