//! A glTF document together with its buffers.

use crate::document::Document;
use crate::error::{Error, LoadError, entry};
use crate::uri::Source;
use crate::{MAX_FILE_BYTES, container};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// A rig's glTF document and data, from which a renderer reads meshes, skins and textures.
#[derive(Clone)]
pub struct Asset {
    document: Document,
    /// Empty for a buffer that only stands in for compressed views.
    buffers: Vec<Vec<u8>>,
    /// By buffer view. Most compressed views hold meshes, which a server never reads.
    decoded: Vec<OnceLock<Result<Vec<u8>, String>>>,
}

/// Another file that a rig refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExternalFile {
    /// The path as the resolver is given it.
    pub path: String,
    /// True for a buffer, without which the rig does not load; false for an image.
    pub required: bool,
}

impl Asset {
    pub(crate) fn load(
        bytes: &[u8],
        resolver: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, LoadError> {
        let (document, binary) = container::parse(bytes)?;
        check_decoded_size(&document)?;
        let buffers = load_buffers(&document, binary, resolver)?;
        Ok(Self { decoded: vec![OnceLock::new(); document.buffer_views.len()], buffers, document })
    }

    /// The parsed document.
    #[doc(hidden)]
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The files that must travel with the rig, each once, sorted by path.
    pub fn files(&self) -> Vec<ExternalFile> {
        let images = self.document.images.iter().filter_map(|image| Some((image.uri.as_deref()?, false)));
        let buffers = self.document.buffers.iter().filter_map(|buffer| Some((needed_uri(buffer)?, true)));
        let paths = images.chain(buffers).filter_map(|(uri, required)| match Source::parse(uri, "") {
            Ok(Source::File(path)) => Some((path, required)),
            _ => None,
        });
        paths.collect::<BTreeMap<_, _>>().into_iter().map(|(path, required)| ExternalFile { path, required }).collect()
    }

    /// The encoded bytes of an image, from inside the rig or through `resolver`.
    ///
    /// # Errors
    /// If there is no such image, or its bytes cannot be had.
    pub fn image(
        &self,
        index: usize,
        mut resolver: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Cow<'_, [u8]>, Error> {
        let image = entry(&self.document.images, "image", index, "textures")?;
        let place = format!("images[{index}]");
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => Source::parse(uri, &place)?.read(&place, &mut resolver).map(Cow::Owned),
            (None, Some(view)) => self.view(view, &place).map(Cow::Borrowed),
            (None, None) => Err(Error::invalid(place, "has neither a URI nor a buffer view")),
        }
    }

    /// The bytes of a buffer view that `user` refers to, decompressed.
    pub(crate) fn view(&self, index: usize, user: impl std::fmt::Display) -> Result<&[u8], Error> {
        let view = entry(&self.document.buffer_views, "buffer view", index, user)?;
        let Some(compressed) = &view.extensions.meshopt else {
            return self.slice(index, view.buffer, view.byte_offset, view.byte_length);
        };
        let source = self.slice(index, compressed.buffer, compressed.byte_offset, compressed.byte_length)?;
        let decoded = self.decoded[index].get_or_init(|| compressed.decode(source).map_err(|why| why.to_string()));
        decoded.as_deref().map_err(|why| {
            Error::invalid(format!("bufferViews[{index}]"), format!("its meshopt data cannot be decoded: {why}"))
        })
    }

    fn slice(&self, view: usize, buffer: usize, offset: usize, length: usize) -> Result<&[u8], Error> {
        let bytes = entry(&self.buffers, "buffer", buffer, format_args!("bufferViews[{view}]"))?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let message =
                format!("needs {length} bytes from byte {offset} of buffer {buffer}, which has {}", bytes.len());
            Error::new(format!("bufferViews[{view}]"), message, "export the rig again, together with its .bin file")
        })
    }
}

fn needed_uri(buffer: &crate::document::Buffer) -> Option<&str> {
    buffer.uri.as_deref().filter(|_| !buffer.extensions.meshopt.as_ref().is_some_and(|meshopt| meshopt.fallback))
}

fn check_decoded_size(document: &Document) -> Result<(), Error> {
    let compressed = document.buffer_views.iter().filter_map(|view| view.extensions.meshopt.as_ref());
    if compressed.fold(0, |sum, view| view.decoded_bytes().saturating_add(sum)) > MAX_FILE_BYTES {
        return Err(Error::too_large("bufferViews", format!("would decompress to over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}

fn load_buffers(
    document: &Document,
    binary: Option<&[u8]>,
    resolver: &mut dyn FnMut(&str) -> Result<Vec<u8>, String>,
) -> Result<Vec<Vec<u8>>, LoadError> {
    let (mut buffers, mut errors, mut total) = (Vec::new(), LoadError::default(), 0);
    for (index, buffer) in document.buffers.iter().enumerate() {
        let place = format!("buffers[{index}]");
        let bytes = match needed_uri(buffer) {
            Some(uri) => errors.keep(Source::parse(uri, &place).and_then(|source| source.read(&place, resolver))),
            None => binary.filter(|_| index == 0).map(<[u8]>::to_vec),
        };
        total += bytes.as_ref().map_or(0, Vec::len);
        if total > MAX_FILE_BYTES {
            return Err(Error::too_large(place, format!("the buffers hold over {} MiB", MAX_FILE_BYTES >> 20)).into());
        }
        if errors.is_full() {
            break;
        }
        buffers.push(bytes.unwrap_or_default());
    }
    errors.or(buffers)
}
