//! Hitstop's simulation.

pub mod level;
pub mod shape;
