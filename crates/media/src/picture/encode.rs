//! Pictures as JPEG and PNG.

use bytes::Bytes;
use fast_image_resize::FilterType;
use image::codecs::png::{self, CompressionType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use jpeg_encoder::{ColorType, Encoder};
use sim_device::{Frame, FrameData, PixelFormat};
use sim_model::{Error, PixelSize, Result};

use super::{Picture, check_raw, fit, unreadable};

/// Tried in turn before a picture is made smaller to fit a byte limit.
const QUALITIES: [u8; 2] = [80, 60];
const SHRINK: f64 = 0.75;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jpeg {
    pub bytes: Bytes,
    pub size: PixelSize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Png {
    pub bytes: Bytes,
    pub size: PixelSize,
}

impl Picture {
    /// The best JPEG within both limits.
    pub fn to_jpeg(&self, max_side: u32, max_bytes: usize) -> Result<Jpeg> {
        self.shrink_until(max_side, max_bytes, |picture| {
            for quality in QUALITIES {
                let bytes = jpeg(&picture.pixels, picture.size(), ColorType::Rgba, quality)?;
                if bytes.len() <= max_bytes {
                    return Ok(Some(Jpeg { bytes, size: picture.size() }));
                }
            }
            Ok(None)
        })
    }

    /// The largest PNG within both limits.
    pub fn to_png_within(&self, max_side: u32, max_bytes: usize) -> Result<Png> {
        self.shrink_until(max_side, max_bytes, |picture| {
            let bytes = Bytes::from(picture.png(CompressionType::Default)?);
            Ok((bytes.len() <= max_bytes).then(|| Png { bytes, size: picture.size() }))
        })
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        self.png(CompressionType::Fast)
    }

    fn png(&self, compression: CompressionType) -> Result<Vec<u8>> {
        let rgb: Vec<[u8; 3]> =
            self.pixels.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        let (width, height) = self.pixels.dimensions();
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, compression, png::FilterType::Adaptive)
            .write_image(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)
            .map_err(unreadable)?;
        Ok(png)
    }

    fn shrink_until<T>(
        &self,
        max_side: u32,
        max_bytes: usize,
        encode_if_fits: impl Fn(&Self) -> Result<Option<T>>,
    ) -> Result<T> {
        let mut size = fit(self.size(), max_side);
        loop {
            let smaller = (size != self.size()).then(|| self.resized(size, FilterType::CatmullRom));
            if let Some(encoded) = encode_if_fits(smaller.transpose()?.as_ref().unwrap_or(self))? {
                return Ok(encoded);
            }
            if size.scaled(SHRINK) == size {
                let message = format!("no picture fits in {max_bytes} bytes");
                return Err(Error::invalid(message, "Allow a larger picture."));
            }
            size = size.scaled(SHRINK);
        }
    }
}

/// A still frame as an upright JPEG whose longer side is about `max_side` at most.
pub(crate) fn stream_jpeg(frame: &Frame, max_side: u32, quality: u8) -> Result<Bytes> {
    // Resampling to save a few rows would cost time and sharpness.
    let is_near = |size: PixelSize| size.width.max(size.height) <= max_side.saturating_add(16);
    if let FrameData::Raw { format, size, pixels } = &frame.data
        && frame.quarter_turns.is_multiple_of(4)
        && is_near(*size)
    {
        check_raw(*format, *size, pixels)?;
        let layout = match format {
            PixelFormat::Rgba => ColorType::Rgba,
            PixelFormat::Bgra => ColorType::Bgra,
            PixelFormat::Rgb => ColorType::Rgb,
        };
        return jpeg(pixels, *size, layout, quality);
    }
    let picture = Picture::unturned(&frame.data)?;
    let picture = if is_near(picture.size()) { picture } else { picture.fitted(max_side)? };
    let picture = picture.turned(frame.quarter_turns);
    jpeg(&picture.pixels, picture.size(), ColorType::Rgba, quality)
}

fn jpeg(pixels: &[u8], size: PixelSize, layout: ColorType, quality: u8) -> Result<Bytes> {
    let side = |pixels: u32| u16::try_from(pixels).map_err(unreadable);
    let mut bytes = Vec::new();
    Encoder::new(&mut bytes, quality)
        .encode(pixels, side(size.width)?, side(size.height)?, layout)
        .map_err(unreadable)?;
    Ok(bytes.into())
}
