//! The art tool, and the default pack and the bots as they play together.

mod bots;
mod dummies;
mod moves;
mod room;
mod tool;
