//! The art tool, and the default pack and the bots as they play together.

mod bots;
mod dummies;
mod levels;
mod moves;
mod room;
mod tool;
