//! From a file's bytes to its document and binary chunk.

use crate::MAX_FILE_BYTES;
use crate::document::Document;
use crate::error::{Error, quoted};

/// Bounds the memory of the parsed document, which can be a hundred times its text.
const MAX_JSON_VALUES: usize = 4_000_000;
const CONVERT: &str = "import it in Blender, then use File > Export > glTF 2.0 with the format glTF Binary (.glb)";
pub(crate) const FBX_HELP: &str = "convert each file: in Blender, File > Import > FBX, then File > Export > glTF 2.0; \
                                   or run `FBX2glTF --binary FILE.fbx`";
const COPY_AGAIN: &str = "download or export it again; if it is kept in Git, mark it as binary";

/// Parses a `.gltf` or `.glb` file, whatever its name.
pub(crate) fn parse(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), Error> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::too_large("", format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let json = json.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(json);
    if !json.trim_ascii_start().starts_with(b"{") {
        return Err(not_gltf(json));
    }
    let document = parse_json(json)?;
    match &document.asset {
        Some(about) if about.version.split('.').next() == Some("2") => Ok((document, binary)),
        Some(about) => Err(other_version(&quoted(&about.version))),
        None => Err(Error::invalid("asset", "is missing, so this JSON file is not glTF")),
    }
}

fn parse_json(json: &[u8]) -> Result<Document, Error> {
    if json.iter().filter(|byte| matches!(byte, b',' | b'{')).count() > MAX_JSON_VALUES {
        return Err(Error::too_large("", format!("the document has more than {MAX_JSON_VALUES} values")));
    }
    // Some exporters pad the chunk with zeros instead of spaces.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    serde_json::from_slice(json).map_err(|error| {
        // Tracking the place is slow, so only a file that has failed pays for it.
        let placed = serde_path_to_error::deserialize::<_, Document>(&mut serde_json::Deserializer::from_slice(json));
        let place = placed.err().map(|error| error.path().to_string()).filter(|path| path != "." && path != "?");
        Error::invalid(place.unwrap_or_default().escape_debug().to_string(), format!("bad JSON: {}", brief(&error)))
    })
}

/// The parser quotes the offending text, which may be of any length.
fn brief(error: &serde_json::Error) -> String {
    let text = error.to_string();
    if text.len() > 200 || text.contains(char::is_control) {
        return format!("{} at line {} column {}", quoted(&text), error.line(), error.column());
    }
    text
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Error> {
    let cut_short = || Error::new("", format!("the GLB file is cut short at {} bytes", bytes.len()), COPY_AGAIN);
    let (version, length) = word(bytes, 4).zip(word(bytes, 8)).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(other_version(&version.to_string()));
    }
    let chunks = bytes.get(12..length).ok_or_else(cut_short)?;
    let (kind, json, rest) = chunk(chunks).ok_or_else(cut_short)?;
    if kind != b"JSON" {
        return Err(Error::new("", "the GLB file does not begin with a JSON chunk", COPY_AGAIN));
    }
    if rest.len() < 8 {
        return Ok((json, None));
    }
    let (kind, binary, _) = chunk(rest).ok_or_else(cut_short)?;
    Ok((json, (kind == b"BIN\0").then_some(binary)))
}

/// A chunk's type, its data, and what follows it.
fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (data, rest) = bytes.get(8..)?.split_at_checked(word(bytes, 0)?)?;
    Some((&bytes[4..8], data, rest))
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn other_version(version: &str) -> Error {
    Error::new("", format!("this is glTF version {version}, and only version 2 can be read"), CONVERT)
}

/// Names the files that people most often bring instead.
fn not_gltf(bytes: &[u8]) -> Error {
    let begins = |signatures: &[&[u8]]| signatures.iter().any(|signature| bytes.starts_with(signature));
    if let Some(error) = lfs_pointer(bytes, "") {
        error
    } else if begins(&[b"Kaydara FBX Binary", b"; FBX"]) {
        Error::new("", "this is an FBX file, and rigs must be glTF", FBX_HELP)
    } else if begins(&[b"PK\x03\x04"]) {
        Error::new("", "this is a zip archive", "unpack it, and use the .glb or .gltf file inside")
    } else if begins(&[b"\xFF\xFE", b"\xFE\xFF"]) {
        Error::new("", "this text is UTF-16, and glTF must be UTF-8", "save it as UTF-8")
    } else if bytes.trim_ascii().is_empty() {
        Error::new("", "the file is empty", COPY_AGAIN)
    } else {
        Error::new("", "this is not a glTF file (.glb or .gltf)", CONVERT)
    }
}

pub(crate) fn lfs_pointer(bytes: &[u8], place: &str) -> Option<Error> {
    let error = || Error::new(place, "the file is a Git LFS pointer, not the data", "run `git lfs pull` to fetch it");
    bytes.starts_with(b"version https://git-lfs").then(error)
}
