//! Invites, and the messages that get a client into a server.

mod formats;
mod invites;
