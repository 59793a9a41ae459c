//! Hosts and clients on a virtual clock.

mod area;
mod boss;
mod custom;
mod hostile;
mod input;
mod rollback;
mod shots;
mod support;
mod trials;
