//! Full sync's parts of packets.

use super::Desync;
use crate::wire::{Reader, TickSet, Writer};
use hitstop_sim::Tick;

/// How much of a whole state one packet carries.
pub(crate) const PIECE_BYTES: usize = 1100;
/// The longest field name in a desync report.
pub(crate) const MAX_FIELD_BYTES: usize = 127;

/// A client's request for a whole state, with what it has of it.
#[derive(Clone, Copy)]
pub(crate) struct Need {
    /// Tells this request from the one before.
    pub request: u8,
    /// The tick whose hash differed, if that is the reason.
    pub at: Option<Tick>,
    pub first_missing: u8,
    /// Bit `n` is set if it has piece `first_missing + n`.
    pub have: u32,
}

impl Need {
    pub(crate) fn has(self, piece: u8) -> bool {
        let Some(bit) = piece.checked_sub(self.first_missing) else { return true };
        self.have.checked_shr(bit.into()).is_some_and(|have| have & 1 == 1)
    }
}

/// The end of a client's packet.
pub(crate) struct Asks {
    /// Whether it loses enough packets to want a third copy of each bulletin.
    pub lossy: bool,
    pub missing: Option<TickSet>,
    pub need: Option<Need>,
    pub desync: Option<Desync>,
}

impl Asks {
    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.flag(self.lossy);
        writer.option(self.missing, |writer, missing| missing.write(writer));
        writer.option(self.need, |writer, need| {
            writer.bits(need.request, 8);
            writer.option(need.at, |writer, at| writer.bits(at.0, 32));
            writer.bits(need.first_missing, 8);
            writer.bits(need.have, 32);
        });
        writer.option(self.desync.as_ref(), |writer, desync| {
            writer.bits(desync.tick.0, 32);
            writer.option(desync.field.as_ref(), |writer, field| {
                writer.bits(field.len() as u8, 7);
                writer.bytes(field.as_bytes());
            });
        });
    }

    pub(crate) fn read(reader: &mut Reader) -> Option<Self> {
        let lossy = reader.flag()?;
        let missing = reader.option(TickSet::read)?;
        let need = reader.option(|reader| {
            let (request, at) = (reader.bits(8)?, reader.option(|reader| reader.bits(32).map(Tick))?);
            Some(Need { request, at, first_missing: reader.bits(8)?, have: reader.bits(32)? })
        })?;
        let desync =
            reader.option(|reader| Some(Desync { tick: Tick(reader.bits(32)?), field: reader.option(read_field)? }))?;
        Some(Self { lossy, missing, need, desync })
    }
}

/// Whether a field's name may hold this. The name ends up in the host's log.
pub(crate) fn is_printable(character: char) -> bool {
    matches!(character, ' '..='~')
}

fn read_field(reader: &mut Reader) -> Option<String> {
    let length = reader.bits(7)?;
    let field = str::from_utf8(reader.bytes(length)?).ok()?;
    field.chars().all(is_printable).then(|| field.to_owned())
}

/// A packet with part of a whole state.
pub(crate) struct Piece<'a> {
    pub request: u8,
    pub tick: Tick,
    pub index: u8,
    pub count: u8,
    pub bytes: &'a [u8],
}

impl<'a> Piece<'a> {
    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.bits(self.request, 8);
        writer.bits(self.tick.0, 32);
        writer.bits(self.index, 8);
        writer.bits(self.count, 8);
        writer.bytes(self.bytes);
    }

    pub(crate) fn read(reader: &mut Reader<'a>) -> Option<Self> {
        let (request, tick) = (reader.bits(8)?, Tick(reader.bits(32)?));
        let (index, count, bytes): (u8, u8, _) = (reader.bits(8)?, reader.bits(8)?, reader.rest()?);
        let least_bytes = if count.checked_sub(index)? == 1 { 1 } else { PIECE_BYTES };
        let fits = index < count && (least_bytes..=PIECE_BYTES).contains(&bytes.len());
        fits.then_some(Self { request, tick, index, count, bytes })
    }
}
