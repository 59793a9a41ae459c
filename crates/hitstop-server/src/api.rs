//! The event API's messages, generated from `proto/hitstop.proto`.

#![allow(missing_docs)]

use prost::Message;

include!(concat!(env!("OUT_DIR"), "/hitstop.rs"));
include!(concat!(env!("OUT_DIR"), "/router.rs"));

/// A message that travels by itself, after its id.
pub trait Framed: Message + Default {
    /// Its id.
    const ID: u16;
}

/// A message that clients send.
pub trait ToServer: Framed {}

/// A message that the server sends.
pub trait ToClient: Framed {}

/// Hands a client's message to its handler. An error is the reason for refusing it.
pub(crate) fn route<R: Handler>(frame: &[u8]) -> Result<R, String> {
    let (id, body) = frame.split_first_chunk().ok_or("the message is cut short: it starts with a 2-byte id")?;
    dispatch(u16::from_le_bytes(*id), body)
}

fn decode<M: ToServer>(body: &[u8]) -> Result<M, String> {
    M::decode(body).map_err(|error| format!("message {:#06x} is cut short or malformed: {error}", M::ID))
}

fn unknown(id: u16) -> String {
    format!("unknown message id {id:#06x}")
}

impl From<hitstop_sim::Vec3> for Vec3 {
    fn from(hitstop_sim::Vec3 { x, y, z }: hitstop_sim::Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for hitstop_sim::Vec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}
