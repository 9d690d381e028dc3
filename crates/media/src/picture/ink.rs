//! Where a picture has text, icons or other detail, as opposed to plain background.

use image::RgbaImage;

use super::Area;

/// Above the noise of a JPEG; below grey text on white.
const CONTRAST: u8 = 40;
/// This many of the longest stroke of a letter span the picture. A longer edge is a rule or a border.
const STROKES: u32 = 40;

pub(super) struct Ink {
    width: u32,
    height: u32,
    /// For each corner between pixels, the inked pixels above it and to its left.
    sums: Vec<u32>,
}

impl Ink {
    pub fn of(pixels: &RgbaImage) -> Self {
        let (width, height) = pixels.dimensions();
        let mut inked = vec![false; width as usize * height as usize];
        let longest = (width.max(height) / STROKES) as usize;
        let differs = |x, y, other_x, other_y| {
            let (a, b) = (pixels.get_pixel(x, y).0, pixels.get_pixel(other_x, other_y).0);
            (0..3).any(|channel| a[channel].abs_diff(b[channel]) > CONTRAST)
        };
        for y in 1..height {
            let edges = (0..width).filter(|&x| differs(x, y, x, y - 1));
            short_runs(edges, longest, |x| inked[(y * width + x) as usize] = true);
        }
        for x in 1..width {
            let edges = (0..height).filter(|&y| differs(x, y, x - 1, y));
            short_runs(edges, longest, |y| inked[(y * width + x) as usize] = true);
        }
        let stride = width as usize + 1;
        let mut sums = vec![0; stride * (height as usize + 1)];
        for y in 0..height {
            let mut in_row = 0;
            for x in 0..width {
                in_row += u32::from(inked[(y * width + x) as usize]);
                let above = y as usize * stride + x as usize + 1;
                sums[above + stride] = sums[above] + in_row;
            }
        }
        Self { width, height, sums }
    }

    /// Inked pixels in `area` and up to `margin` around it.
    pub fn near(&self, area: Area, margin: u32) -> u32 {
        let sum = |x: u32, y: u32| {
            self.sums[y.min(self.height) as usize * (self.width as usize + 1)
                + x.min(self.width) as usize]
        };
        let (left, top) = (area.left.saturating_sub(margin), area.top.saturating_sub(margin));
        let (right, bottom) = (area.right + margin, area.bottom + margin);
        sum(right, bottom) + sum(left, top) - sum(left, bottom) - sum(right, top)
    }
}

/// Visits the positions that are in runs of at most `longest` neighbours.
fn short_runs(positions: impl Iterator<Item = u32>, longest: usize, visit: impl FnMut(u32)) {
    let positions: Vec<_> = positions.collect();
    let runs = positions.chunk_by(|a, b| a + 1 == *b).filter(|run| run.len() <= longest);
    runs.flatten().copied().for_each(visit);
}
