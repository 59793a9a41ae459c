//! What goes inside the netcode protocol's encrypted packets.

use hitstop_sim::CharacterId;
use std::fmt;

/// A payload. Its first byte says which kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Envelope<'a> {
    /// A packet between the room's host and a client.
    Game(&'a [u8]),
    /// The last thing that a client hears. The netcode protocol has no way to say why a connection ends.
    Farewell(Farewell),
    /// A client asks for a player's name.
    Who(CharacterId),
    /// The answer, which is empty if the player gave none.
    Name(CharacterId, &'a str),
}

/// Why a server ends a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Farewell {
    /// The same player connected from somewhere else.
    Replaced = 1,
    /// The server is stopping.
    Stopping,
    /// The room panicked, or could not keep its pace.
    RoomFailed,
    /// The room had no place after all.
    NoPlace,
}

impl<'a> Envelope<'a> {
    /// Replaces the contents of `out` with this payload.
    pub fn write(self, out: &mut Vec<u8>) {
        let mut put = |kind: u8, head: &[u8], rest: &[u8]| {
            out.clear();
            [&[kind], head, rest].into_iter().for_each(|part| out.extend_from_slice(part));
        };
        match self {
            Self::Game(packet) => put(0, &[], packet),
            Self::Farewell(farewell) => put(1, &[farewell as u8], &[]),
            Self::Who(id) => put(2, &id.get().to_le_bytes(), &[]),
            Self::Name(id, name) => put(3, &id.get().to_le_bytes(), name.as_bytes()),
        }
    }

    /// Reads a payload, unless it is malformed.
    pub fn read(payload: &'a [u8]) -> Option<Self> {
        use Farewell::*;
        let id = |bytes| CharacterId::new(u32::from_le_bytes(bytes));
        Some(match *payload {
            [0, ref packet @ ..] => Self::Game(packet),
            [1, why] => {
                Self::Farewell([Replaced, Stopping, RoomFailed, NoPlace].into_iter().find(|f| *f as u8 == why)?)
            }
            [2, a, b, c, d] => Self::Who(id([a, b, c, d])?),
            [3, a, b, c, d, ref name @ ..] => Self::Name(id([a, b, c, d])?, str::from_utf8(name).ok()?),
            _ => return None,
        })
    }
}

impl fmt::Display for Farewell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Replaced => "this player has joined from somewhere else",
            Self::Stopping => "the server has shut down",
            Self::RoomFailed => "the server closed this room after a fault",
            Self::NoPlace => "the room is full",
        })
    }
}

/// Whether a datagram can be given to `renetcode2`.
///
/// Its first byte's high half counts the bytes of the sequence number, which a 16-byte tag follows. Before it has
/// authenticated anything, `renetcode2` 1.0 slices by that count and adds to that number. It panics if the count is
/// above 8 or runs into the tag, or if the sum overflows.
pub fn is_well_framed(datagram: &[u8]) -> bool {
    let Some(count) = datagram.first().map(|prefix| usize::from(prefix >> 4)) else { return false };
    datagram.len() > count + 16 && (count < 8 || (count == 8 && datagram[8] < u8::MAX))
}
