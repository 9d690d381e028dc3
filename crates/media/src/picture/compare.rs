//! Compares two pictures pixel by pixel, forgiving the noise of encoding and anti-aliasing.

use image::Rgba;
use sim_model::{Error, Result};

use super::Picture;

/// A pixel differs when a channel is further off than this.
const CHANNEL_TOLERANCE: u8 = 24;
const HIGHLIGHT: Rgba<u8> = Rgba([255, 0, 64, 255]);

#[derive(Debug, Clone)]
pub struct Comparison {
    /// The share of pixels that match, from 0 to 1.
    pub similarity: f64,
    pub differing_pixels: u64,
    /// The picture faded to grey, with the pixels that differ in red.
    pub difference: Picture,
}

impl Picture {
    /// `invalid` when the two differ in size.
    pub fn compare(&self, expected: &Self) -> Result<Comparison> {
        let (ours, theirs) = (self.size(), expected.size());
        if ours != theirs {
            return Err(Error::invalid(
                format!(
                    "the picture is {}x{}, but the one it should match is {}x{}",
                    ours.width, ours.height, theirs.width, theirs.height
                ),
                "Compare on the same device and orientation, or save the expected picture again.",
            ));
        }
        let mut difference = self.clone();
        let mut differing_pixels = 0;
        for (pixel, other) in difference.pixels.pixels_mut().zip(expected.pixels.pixels()) {
            if (0..3).any(|channel| pixel[channel].abs_diff(other[channel]) > CHANNEL_TOLERANCE) {
                differing_pixels += 1;
                *pixel = HIGHLIGHT;
            } else {
                let faded = 192 + super::thumbnail::luma(pixel.0) / 4;
                *pixel = Rgba([faded, faded, faded, u8::MAX]);
            }
        }
        let all = f64::from(ours.width) * f64::from(ours.height);
        Ok(Comparison {
            similarity: 1.0 - differing_pixels as f64 / all,
            differing_pixels,
            difference,
        })
    }
}
