//! Hosts and clients on a virtual clock.

mod hostile;
mod input;
mod rollback;
mod support;
mod trials;
