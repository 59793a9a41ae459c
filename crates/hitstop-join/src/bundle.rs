//! A pack's files as one download. For each file: a little-endian `u32` length and its path, then a `u32` length and
//! its contents. Nothing is compressed, so a download cannot grow.

/// The largest download that a client accepts.
pub const MAX_BYTES: u64 = 256 << 20;

const MAX_FILES: usize = 10_000;

/// Joins files into a download.
pub fn encode<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Vec<u8> {
    let mut out = Vec::new();
    for field in files.into_iter().flat_map(|(path, contents)| [path.as_bytes(), contents]) {
        out.extend_from_slice(&(field.len() as u32).to_le_bytes());
        out.extend_from_slice(field);
    }
    out
}

/// Splits a download into files, unless it is malformed. The pack's loader checks their paths.
pub fn decode(mut bytes: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    let mut files = Vec::new();
    while !bytes.is_empty() && files.len() < MAX_FILES {
        files.push((str::from_utf8(field(&mut bytes)?).ok()?, field(&mut bytes)?));
    }
    bytes.is_empty().then_some(files)
}

fn field<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    *bytes = rest;
    Some(field)
}
