//! Reading glTF files, whole and broken, and sampling their poses.

mod answers;
mod broken;
mod builder;
mod files;
mod folder;
mod lookup;
mod mutation;
mod sampling;
mod surface;
