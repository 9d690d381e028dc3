//! Tells whether the screen changed between two frames, whatever their sizes and encodings.

use std::mem::{Discriminant, discriminant};

use fast_image_resize::FilterType;
use sim_device::{Frame, FrameData};
use sim_model::{PixelSize, Result};

use super::{Picture, off_thread};

/// A cell is about four points on a phone: enough to see one digit change.
const LONG_SIDE: u32 = 216;
const SHORT_SIDE: u32 = 100;
/// Noise cancels out over a block of cells, so a faint fade shows there.
const BLOCK: u32 = 8;
/// A caret can touch this many blocks.
const CARET_BLOCKS: usize = 4;
const CARET_WIDTH: u32 = 2;
const CARET_HEIGHTS: std::ops::RangeInclusive<u32> = 5..=14;

/// What noise alone can do. JPEG keeps colour far more coarsely than brightness.
struct Tolerance {
    cell_luma: u8,
    cell_colour: u8,
    block_luma: i32,
}

const SAME_ORIGIN: Tolerance = Tolerance { cell_luma: 20, cell_colour: 60, block_luma: 3 };
/// Two scalers or encoders never agree exactly on the edges of text.
const OTHER_ORIGIN: Tolerance = Tolerance { cell_luma: 40, cell_colour: 110, block_luma: 10 };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    None,
    /// One thin upright sliver, as when a text caret blinks.
    Caret,
    Visible,
}

#[derive(Debug, Clone)]
pub struct Thumbnail {
    cells: Picture,
    /// The encoding and size of the frame that it was made from.
    origin: (Discriminant<FrameData>, PixelSize),
}

impl Thumbnail {
    pub async fn of(frame: Frame) -> Result<Self> {
        off_thread(move || {
            let picture = Picture::unturned(&frame.data)?;
            let tall = PixelSize { width: SHORT_SIDE, height: LONG_SIDE };
            let is_wide = picture.size().width > picture.size().height;
            let size = if is_wide { tall.swapped() } else { tall };
            let cells = picture.resized(size, FilterType::Hamming)?.turned(frame.quarter_turns);
            Ok(Self { cells, origin: (discriminant(&frame.data), picture.size()) })
        })
        .await
    }

    pub fn change_from(&self, earlier: &Self) -> Change {
        let size = self.cells.size();
        if size != earlier.cells.size() {
            return Change::Visible;
        }
        let tolerance = if self.origin == earlier.origin { SAME_ORIGIN } else { OTHER_ORIGIN };
        let columns = size.width.div_ceil(BLOCK);
        let mut drift = vec![0_i32; (columns * size.height.div_ceil(BLOCK)) as usize];
        let mut bounds: Option<[u32; 4]> = None;
        for ((x, y, now), then) in
            self.cells.pixels.enumerate_pixels().zip(earlier.cells.pixels.pixels())
        {
            let (luma_now, luma_then) = (luma(now.0), luma(then.0));
            drift[(y / BLOCK * columns + x / BLOCK) as usize] +=
                i32::from(luma_now) - i32::from(luma_then);
            if luma_now.abs_diff(luma_then) > tolerance.cell_luma
                || (0..3)
                    .any(|channel| now[channel].abs_diff(then[channel]) > tolerance.cell_colour)
            {
                let [left, top, right, _] = bounds.unwrap_or([x, y, x, y]);
                bounds = Some([left.min(x), top, right.max(x), y]);
            }
        }
        let limit = tolerance.block_luma * (BLOCK * BLOCK).cast_signed();
        let faded = drift.iter().filter(|sum| sum.abs() > limit).count();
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
