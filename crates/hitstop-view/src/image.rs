//! PNG and JPEG files.

use crate::mesh::Image;
use anyhow::{Context, Result, ensure};
use std::io::Cursor;
use std::path::Path;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

/// The most pixels along a texture's side.
const MAX_SIDE: u32 = 8192;

pub(crate) fn decode(bytes: &[u8]) -> Result<Image> {
    if bytes.starts_with(b"\x89PNG") {
        return decode_png(bytes);
    }
    ensure!(bytes.starts_with(b"\xff\xd8"), "it is neither a PNG nor a JPEG");
    let options = DecoderOptions::default().set_max_width(MAX_SIDE as usize).set_max_height(MAX_SIDE as usize);
    let options = options.jpeg_set_out_colorspace(ColorSpace::RGBA);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let samples = decoder.decode()?;
    let info = decoder.info().context("it has no size")?;
    from_samples(info.width.into(), info.height.into(), &samples)
}

fn decode_png(bytes: &[u8]) -> Result<Image> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    ensure!(width.max(height) <= MAX_SIDE, "it is over {MAX_SIDE} pixels wide or high");
    let mut samples = vec![0; reader.output_buffer_size().context("it is too large")?];
    reader.next_frame(&mut samples)?;
    from_samples(width, height, &samples)
}

fn from_samples(width: u32, height: u32, samples: &[u8]) -> Result<Image> {
    let channels = samples.len().checked_div((width * height) as usize).filter(|channels| (1..=4).contains(channels));
    let pixels = samples.chunks_exact(channels.context("it has no pixels")?).map(|pixel| match *pixel {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        _ => [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(255)],
    });
    Ok(Image { width, height, pixels: pixels.take((width * height) as usize).collect() })
}

/// Writes an opaque PNG.
pub(crate) fn save(image: &Image, path: &Path) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgb);
    let samples: Vec<u8> = image.pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
    encoder.write_header()?.write_image_data(&samples)?;
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
