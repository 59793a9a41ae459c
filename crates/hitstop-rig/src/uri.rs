//! What the URI of a buffer or image stands for.

use crate::error::{Error, quoted};
use base64::Engine;
use base64::engine::DecodePaddingMode;
use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(crate) enum Source<'a> {
    /// What follows `data:`.
    Inline(&'a str),
    /// A path from the rig's folder, with `/` between its parts.
    File(String),
}

impl<'a> Source<'a> {
    pub(crate) fn parse(uri: &'a str, place: &str) -> Result<Self, Error> {
        if let Some((scheme, rest)) = uri.split_at_checked(5)
            && scheme.eq_ignore_ascii_case("data:")
        {
            return Ok(Self::Inline(rest));
        }
        let path = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        if path.is_empty() || path.starts_with('/') || path.contains(':') || path.contains(char::is_control) {
            let message = format!("{} is not a path relative to the rig", quoted(uri));
            return Err(Error::new(place, message, "put the file beside the rig and use its name, or export a .glb"));
        }
        Ok(Self::File(path))
    }

    pub(crate) fn read(
        &self,
        place: &str,
        resolver: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Vec<u8>, Error> {
        match self {
            Self::Inline(text) => inline(text).ok_or_else(|| Error::invalid(place, "the data URI is not valid base64")),
            Self::File(path) => {
                let bytes = resolver(path).map_err(|why| {
                    let help = "keep the files that were exported with the rig beside it, or export a .glb";
                    Error::new(place, format!("cannot read {}: {why}", quoted(path)), help)
                })?;
                crate::container::lfs_pointer(&bytes, place).map_or(Ok(bytes), Err)
            }
        }
    }
}

fn inline(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text.split_once(";base64,")?.1).ok()
}
