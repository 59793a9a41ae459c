//! The rules, played from packs as designers write them.

mod buffering;
mod counters;
mod custom;
mod duel;
mod fight;
mod flow;
mod hits;
mod knockback;
mod monsters;
mod motions;
mod movement;
mod projectiles;
mod properties;
mod rewind;
mod rounds;
mod sidescroll;
mod snapshot;
