//! The rules, played from packs as designers write them.

mod buffering;
mod counters;
mod duel;
mod fight;
mod flow;
mod hits;
mod knockback;
mod motions;
mod movement;
mod projectiles;
mod properties;
mod rounds;
