//! A real server and real clients, over loopback sockets.

mod admission;
mod agones;
mod bad_guests;
mod gateways;
mod guests;
mod hardening;
mod matches;
mod operations;
mod reconnecting;
mod rooms;
mod support;
