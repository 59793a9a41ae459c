//! Area sync: a client learns only of what is near it, and predicts only its own character.
//!
//! The host writes each client a block of news on every tick, and the blocks reach it whole and in order. So a keyframe
//! can be coded against the one before it, once, and copied to all who watch.

mod backlog;
mod block;
mod custom;
mod keys;
mod newsroom;
mod prediction;
mod publisher;
mod replica;
mod stream;
mod surroundings;
mod viewer;

pub(crate) use publisher::AreaPublisher;
pub(crate) use replica::AreaReplica;

use hitstop_sim::Rules;
use hitstop_sim::rules::Area;

/// How far behind the newest tick a client shows others at least: the tick being shown, and two that may be lost.
pub(crate) const INTERPOLATION_TICKS: f32 = 3.0;
/// The most that jitter adds to that.
pub(crate) const MOST_JITTER_S: f32 = 0.1;

fn area(rules: &Rules) -> &Area {
    rules.mode.area().expect("the mode has area sync")
}
