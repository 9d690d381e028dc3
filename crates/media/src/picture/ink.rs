//! Where a picture has text, icons or other detail, as opposed to plain background.

use image::RgbaImage;

use super::Area;

/// Above the noise of a JPEG and the edge of a card; below grey text on white.
const CONTRAST: u8 = 40;

pub(super) struct Ink {
    width: u32,
    height: u32,
    /// For each corner between pixels, the inked pixels above it and to its left.
    sums: Vec<u32>,
}

impl Ink {
    pub fn of(pixels: &RgbaImage) -> Self {
        let (width, height) = pixels.dimensions();
        let differs = |(x, y), (other_x, other_y)| {
            let (a, b) = (pixels.get_pixel(x, y).0, pixels.get_pixel(other_x, other_y).0);
            (0..3).any(|channel| a[channel].abs_diff(b[channel]) > CONTRAST)
        };
        let stride = width as usize + 1;
        let mut sums = vec![0; stride * (height as usize + 1)];
        for y in 0..height {
            let mut in_row = 0;
            for x in 0..width {
                let before = [(x.saturating_sub(1), y), (x, y.saturating_sub(1))];
                in_row += u32::from(before.into_iter().any(|other| differs((x, y), other)));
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
