//! Tells whether the screen changed between two frames, whatever their sizes and encodings.

use fast_image_resize::FilterType;
use sim_device::Frame;
use sim_model::{PixelSize, Result};

use super::{Picture, off_thread};

/// A cell is about four points on a phone: enough to see one digit change.
const LONG_SIDE: u32 = 216;
const SHORT_SIDE: u32 = 100;
/// Above what scaling and a low JPEG quality do to a cell. JPEG keeps colour more coarsely.
const LUMA_TOLERANCE: u8 = 36;
const COLOUR_TOLERANCE: u8 = 110;
/// Noise cancels out over a block of cells, so a faint fade shows there.
const BLOCK: u32 = 8;
const BLOCK_TOLERANCE: i32 = 4;
/// A caret can touch this many blocks.
const CARET_BLOCKS: usize = 4;
const CARET_WIDTH: u32 = 2;
const CARET_HEIGHTS: std::ops::RangeInclusive<u32> = 4..=14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    None,
    /// One thin upright sliver, as when a text caret blinks.
    Caret,
    Visible,
}

#[derive(Debug, Clone)]
pub struct Thumbnail(Picture);

impl Thumbnail {
    pub async fn of(frame: Frame) -> Result<Self> {
        off_thread(move || {
            let picture = Picture::unturned(&frame.data)?;
            let tall = PixelSize { width: SHORT_SIDE, height: LONG_SIDE };
            let is_wide = picture.size().width > picture.size().height;
            let size = if is_wide { tall.swapped() } else { tall };
            Ok(Self(picture.resized(size, FilterType::Box)?.turned(frame.quarter_turns)))
        })
        .await
    }

    pub fn change_from(&self, earlier: &Self) -> Change {
        let size = self.0.size();
        if size != earlier.0.size() {
            return Change::Visible;
        }
        let columns = size.width.div_ceil(BLOCK);
        let mut drift = vec![[0_i32; 3]; (columns * size.height.div_ceil(BLOCK)) as usize];
        let mut bounds: Option<[u32; 4]> = None;
        for ((x, y, now), then) in self.0.pixels.enumerate_pixels().zip(earlier.0.pixels.pixels()) {
            let block = &mut drift[(y / BLOCK * columns + x / BLOCK) as usize];
            for (channel, sum) in block.iter_mut().enumerate() {
                *sum += i32::from(now[channel]) - i32::from(then[channel]);
            }
            if luma(now.0).abs_diff(luma(then.0)) > LUMA_TOLERANCE
                || (0..3).any(|channel| now[channel].abs_diff(then[channel]) > COLOUR_TOLERANCE)
            {
                let [left, top, right, _] = bounds.unwrap_or([x, y, x, y]);
                bounds = Some([left.min(x), top, right.max(x), y]);
            }
        }
        let limit = BLOCK_TOLERANCE * (BLOCK * BLOCK).cast_signed();
        let faded = drift.iter().filter(|block| block.iter().any(|sum| sum.abs() > limit)).count();
        match bounds {
            _ if faded > CARET_BLOCKS => Change::Visible,
            None => Change::None,
            Some([left, top, right, bottom])
                if right - left < CARET_WIDTH && CARET_HEIGHTS.contains(&(bottom - top + 1)) =>
            {
                Change::Caret
            }
            Some(_) => Change::Visible,
        }
    }
}

pub(super) fn luma([red, green, blue, _]: [u8; 4]) -> u8 {
    ((77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue)) >> 8) as u8
}
