//! The file: a signature, a format number, and records that are each compressed and checked alone.

use crate::{Error, FORMAT};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

const SIGNATURE: &[u8; 12] = b"\x89HITSTOP\r\n\x1a\n";
const START_BYTES: u64 = 16;
/// Kind, ticks, length, the body's checksum, and the checksum of those four.
const HEAD_BYTES: u64 = 16;
/// The most that one record holds, compressed or not.
const MAX_RECORD_BYTES: u64 = 64 << 20;

/// The kinds of record. A reader skips those that it does not know.
pub(crate) mod kind {
    pub(crate) const HEADER: u16 = 1;
    pub(crate) const SECOND: u16 = 2;
    pub(crate) const KEY: u16 = 3;
    pub(crate) const NAMES: u16 = 4;
    pub(crate) const END: u16 = 5;
}

pub(crate) trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

/// Where a whole record is.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub at: u64,
    pub kind: u16,
    /// How many ticks it adds to the replay.
    pub ticks: u16,
    bytes: u64,
}

pub(crate) fn write_start(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&[SIGNATURE, &FORMAT.to_le_bytes()[..]].concat())
}

/// Returns the size of the message before it was compressed.
pub(crate) fn write(out: &mut impl Write, kind: u16, ticks: u16, message: &impl prost::Message) -> io::Result<usize> {
    let plain = message.encode_to_vec();
    // Effort is for small records. A large world must keep up with its match.
    let effort = if plain.len() < 1 << 20 { Compression::default() } else { Compression::fast() };
    let mut encoder = DeflateEncoder::new(Vec::new(), effort);
    encoder.write_all(&plain)?;
    let body = encoder.finish()?;
    if plain.len().max(body.len()) as u64 > MAX_RECORD_BYTES {
        return Err(io::Error::other(too_large()));
    }
    let mut record = [kind, ticks].map(u16::to_le_bytes).concat();
    record.extend([body.len() as u32, crc32fast::hash(&body)].map(u32::to_le_bytes).concat());
    record.extend(crc32fast::hash(&record).to_le_bytes());
    record.extend(body);
    out.write_all(&record)?;
    out.flush()?;
    Ok(plain.len())
}

/// Checks all of a file, and gives its format and its whole records.
pub(crate) fn scan(source: &mut dyn Source) -> Result<(u32, Vec<Record>), Error> {
    let mut file = BufReader::new(source);
    let (mut bytes, mut records, mut at) = (Vec::new(), Vec::new(), START_BYTES);
    let is_whole = fill(&mut file, START_BYTES, &mut bytes)?;
    if bytes.iter().zip(SIGNATURE).any(|(found, wanted)| found != wanted) {
        return Err(Error::NotAReplay);
    }
    let format = match is_whole.then(|| word(&bytes, 3)) {
        None => return Err(Error::NoHeader),
        Some(0) => return Err(Error::NotAReplay),
        Some(format) if format > FORMAT => return Err(Error::Newer(format)),
        Some(format) => format,
    };
    while fill(&mut file, HEAD_BYTES, &mut bytes)? {
        let [label, length, checksum, own_checksum] = [0, 1, 2, 3].map(|index| word(&bytes, index));
        if crc32fast::hash(&bytes[..12]) != own_checksum {
            if is_blank(bytes[15..].chain(file))? {
                break;
            }
            return Err(Error::damaged(at, "the head of a record fails its checksum"));
        }
        let record = Record { at, kind: label as u16, ticks: (label >> 16) as u16, bytes: length.into() };
        if record.bytes > MAX_RECORD_BYTES {
            return Err(Error::damaged(at, too_large()));
        }
        if !fill(&mut file, record.bytes, &mut bytes)? {
            break;
        }
        if crc32fast::hash(&bytes) != checksum {
            if bytes.ends_with(&[0]) && is_blank(file)? {
                break;
            }
            return Err(Error::damaged(at, "a record fails its checksum"));
        }
        records.push(record);
        at += HEAD_BYTES + record.bytes;
    }
    Ok((format, records))
}

impl Record {
    /// Its size in the file.
    pub(crate) fn size_bytes(self) -> u64 {
        HEAD_BYTES + self.bytes
    }

    pub(crate) fn read<M: prost::Message + Default>(self, source: &mut dyn Source) -> Result<M, Error> {
        source.seek(SeekFrom::Start(self.at + HEAD_BYTES))?;
        let (mut decoder, mut plain) = (DeflateDecoder::new(source.take(self.bytes)), Vec::new());
        if fill(&mut decoder, MAX_RECORD_BYTES + 1, &mut plain).map_err(|cause| Error::damaged(self.at, cause))? {
            return Err(Error::damaged(self.at, too_large()));
        }
        M::decode(plain.as_slice()).map_err(|cause| Error::damaged(self.at, cause))
    }
}

/// Reads up to `count` bytes, and says whether all were there.
fn fill(from: &mut impl Read, count: u64, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    Ok(from.take(count).read_to_end(bytes)? as u64 == count)
}

/// Whether more follows, and all of it is 0. A machine that loses power can leave that in place of its last writes.
fn is_blank(mut rest: impl io::BufRead) -> io::Result<bool> {
    Ok(!rest.fill_buf()?.is_empty() && rest.bytes().find(|byte| !matches!(byte, Ok(0))).transpose()?.is_none())
}

fn word(bytes: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(bytes.as_chunks().0[index])
}

fn too_large() -> String {
    format!("a record is larger than {} MiB", MAX_RECORD_BYTES >> 20)
}
