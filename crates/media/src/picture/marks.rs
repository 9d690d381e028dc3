//! Outlines elements and labels them with their refs, large enough to survive shrinking.

use image::Rgba;
use sim_model::RatioRect;

use super::{Area, Picture};

/// Dark enough for white text. Neighbours differ, so that a label is matched to its outline.
const COLOURS: [[u8; 3]; 6] =
    [[208, 0, 64], [0, 88, 208], [0, 120, 56], [136, 32, 192], [184, 72, 0], [0, 112, 128]];
const WHITE: [u8; 3] = [u8::MAX; 3];
const GLYPH_WIDTH: u32 = 5;
const GLYPH_HEIGHT: u32 = 7;
/// Dots of the font along the picture's longer side.
const DOTS: u32 = 520;

impl Picture {
    /// Labels are refs such as `e12`. Areas that are off the picture are skipped.
    pub fn mark(&mut self, marks: &[(String, RatioRect)]) {
        let dot = (self.pixels.width().max(self.pixels.height()).div_ceil(DOTS)).max(2);
        let visible = marks.iter().filter_map(|(label, area)| Some((label, self.locate(*area)?)));
        let visible: Vec<_> = visible.zip(COLOURS.into_iter().cycle()).collect();
        for &((_, area), colour) in &visible {
            self.outline(area, dot.div_ceil(2), colour);
        }
        let mut taken = Vec::new();
        for ((label, area), colour) in visible {
            let width = (label.chars().count() as u32 * (GLYPH_WIDTH + 1) + 1) * dot;
            let plate = self.place(area, width, (GLYPH_HEIGHT + 2) * dot, &taken);
            self.fill(plate, colour);
            self.write(label, plate.left + dot, plate.top + dot, dot);
            taken.push(plate);
        }
    }

    /// The first spot at a corner of `area` that hides no other label.
    fn place(&self, area: Area, width: u32, height: u32, taken: &[Area]) -> Area {
        let at = |left: u32, top: u32| {
            let left = left.min(self.pixels.width().saturating_sub(width));
            let top = top.min(self.pixels.height().saturating_sub(height));
            Area { left, top, right: left + width, bottom: top + height }
        };
        let rows = [area.top.saturating_sub(height), area.top, area.bottom];
        let columns = [area.left, area.right.saturating_sub(width), area.left + width];
        let mut spots = columns.into_iter().flat_map(|left| rows.map(|top| at(left, top)));
        let overlap = |a: &Area, b: &Area| {
            a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
        };
        let free = spots.find(|spot| !taken.iter().any(|other| overlap(spot, other)));
        free.unwrap_or(at(area.left, area.top))
    }

    fn outline(&mut self, area: Area, line: u32, colour: [u8; 3]) {
        self.fill(Area { bottom: area.top + line, ..area }, colour);
        self.fill(Area { top: area.bottom.saturating_sub(line), ..area }, colour);
        self.fill(Area { right: area.left + line, ..area }, colour);
        self.fill(Area { left: area.right.saturating_sub(line), ..area }, colour);
    }

    fn write(&mut self, text: &str, left: u32, top: u32, dot: u32) {
        for (character, place) in text.chars().zip(0..) {
            for (bits, row) in glyph(character).into_iter().zip(0..) {
                for column in (0..GLYPH_WIDTH).filter(|column| bits & (0b10000 >> column) != 0) {
                    let left = left + (place * (GLYPH_WIDTH + 1) + column) * dot;
                    let top = top + row * dot;
                    self.fill(Area { left, top, right: left + dot, bottom: top + dot }, WHITE);
                }
            }
        }
    }

    fn fill(&mut self, area: Area, [red, green, blue]: [u8; 3]) {
        for y in area.top..area.bottom.min(self.pixels.height()) {
            for x in area.left..area.right.min(self.pixels.width()) {
                self.pixels.put_pixel(x, y, Rgba([red, green, blue, u8::MAX]));
            }
        }
    }
}

/// Rows from the top, with the leftmost dot in bit 4. Refs need no other characters.
fn glyph(character: char) -> [u8; GLYPH_HEIGHT as usize] {
    match character {
        '0' => [0x0e, 0x11, 0x11, 0x11, 0x11, 0x11, 0x0e],
        '1' => [0x04, 0x0c, 0x04, 0x04, 0x04, 0x04, 0x0e],
        '2' => [0x0e, 0x11, 0x01, 0x02, 0x04, 0x08, 0x1f],
        '3' => [0x1e, 0x01, 0x01, 0x0e, 0x01, 0x01, 0x1e],
        '4' => [0x02, 0x06, 0x0a, 0x12, 0x1f, 0x02, 0x02],
        '5' => [0x1f, 0x10, 0x1e, 0x01, 0x01, 0x11, 0x0e],
        '6' => [0x06, 0x08, 0x10, 0x1e, 0x11, 0x11, 0x0e],
        '7' => [0x1f, 0x01, 0x02, 0x04, 0x08, 0x08, 0x08],
        '8' => [0x0e, 0x11, 0x11, 0x0e, 0x11, 0x11, 0x0e],
        '9' => [0x0e, 0x11, 0x11, 0x0f, 0x01, 0x02, 0x0c],
        'e' => [0x00, 0x00, 0x0e, 0x11, 0x1f, 0x10, 0x0e],
        _ => [0x0e, 0x11, 0x01, 0x02, 0x04, 0x00, 0x04],
    }
}
