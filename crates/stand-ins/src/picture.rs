//! Paints the scene as flat boxes. The upright top-left corner, and nothing else, is red.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use sim_model::{Orientation, PixelSize, Rect};

use crate::Scene;

type Colour = [u8; 3];

const RED: Colour = [255, 0, 0];
const PAPER: u8 = 245;
const INK: Colour = [20, 20, 30];
const BLUE: Colour = [40, 110, 230];
/// `doctor --self-test` finds its targets by these colours, as it does on its own page.
const GREEN: Colour = [0, 190, 0];
const YELLOW: Colour = [255, 220, 0];
const GREY: Colour = [170, 170, 175];

pub struct Picture {
    pub size: PixelSize,
    /// Three bytes a pixel, in rows from the top.
    pub rgb: Vec<u8>,
}

impl Picture {
    pub(crate) fn paint(scene: &Scene, look: u64, scale: f64, as_panel: bool) -> Self {
        let screen = scene.screen();
        let turned = if as_panel { screen.orientation } else { Orientation::Portrait };
        let upright = screen.pixels().scaled(scale);
        let size = if turned.is_sideways() { upright.swapped() } else { upright };
        let mut picture = Self { size, rgb: vec![PAPER; (size.width * size.height * 3) as usize] };
        let mut fill = |frame: Rect, colour| {
            let part = screen.ratio_rect(&frame);
            let (left, top) = (part.x, part.y);
            let (right, bottom) = (left + part.width, top + part.height);
            let edges = match turned {
                Orientation::Portrait => [left, top, right, bottom],
                Orientation::LandscapeLeft => [1.0 - bottom, left, 1.0 - top, right],
                Orientation::UpsideDown => [1.0 - right, 1.0 - bottom, 1.0 - left, 1.0 - top],
                Orientation::LandscapeRight => [top, 1.0 - right, bottom, 1.0 - left],
            };
            picture.fill(edges, colour);
        };
        for control in scene.controls() {
            let plain = if control.is_control() && control.enabled { BLUE } else { GREY };
            let colour = match control.id.as_deref() {
                Some("top-left") => RED,
                Some("increment") => GREEN,
                Some("name") => YELLOW,
                _ => plain,
            };
            fill(control.frame, colour);
        }
        let list = scene.list().frame;
        for row in scene.rows().step_by(2).filter_map(|row| row.frame.intersection(&list)) {
            fill(row, GREY);
        }
        // A bar code of the state, down both margins, makes every change plain at any scale.
        let bar = (screen.size.height - 140.0) / 16.0;
        for bit in (0..32_u8).filter(|bit| look >> (bit + 32) & 1 == 1) {
            let x = if bit < 16 { 0.0 } else { screen.size.width - 60.0 };
            fill(Rect::new(x, 70.0 + f64::from(bit % 16) * bar, 60.0, bar), INK);
        }
        picture
    }

    /// `edges` are left, top, right and bottom, as ratios.
    fn fill(&mut self, edges: [f64; 4], colour: Colour) {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let pixel = |ratio: f64, side: usize| ((ratio * side as f64).round() as usize).min(side);
        let (left, right) = (pixel(edges[0], width), pixel(edges[2], width));
        let run = colour.repeat(right.saturating_sub(left));
        for row in pixel(edges[1], height)..pixel(edges[3], height) {
            self.rgb[(row * width + left) * 3..][..run.len()].copy_from_slice(&run);
        }
    }

    pub fn rgba(&self) -> Vec<u8> {
        let mut rgba = Vec::with_capacity(self.rgb.len() / 3 * 4);
        let row_bytes = self.size.width as usize * 3;
        let mut previous: &[u8] = &[];
        // Most rows repeat the one above, and copying is far quicker in an unoptimised build.
        for row in self.rgb.chunks(row_bytes) {
            if row == previous {
                rgba.extend_from_within(rgba.len() - row_bytes / 3 * 4..);
            } else {
                rgba.extend(row.chunks(3).flat_map(|pixel| [pixel[0], pixel[1], pixel[2], 255]));
            }
            previous = row;
        }
        rgba
    }

    pub fn png(&self) -> Vec<u8> {
        let mut png = Vec::new();
        PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Up)
            .write_image(&self.rgb, self.size.width, self.size.height, ExtendedColorType::Rgb8)
            .expect("the picture encodes");
        png
    }

    pub fn jpeg(&self, quality: u8) -> Vec<u8> {
        let mut jpeg = Vec::new();
        let (width, height) = (self.size.width as u16, self.size.height as u16);
        jpeg_encoder::Encoder::new(&mut jpeg, quality)
            .encode(&self.rgb, width, height, jpeg_encoder::ColorType::Rgb)
            .expect("the picture encodes");
        jpeg
    }
}
