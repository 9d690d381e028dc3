//! The display's size, density and rotation, and where the on-screen keyboard is.

use sim_model::{Orientation, PixelSize, Rect, Screen, Size};

/// The density at which a pixel is a point.
const BASE_DENSITY: f64 = 160.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    /// The unrotated hardware, which an emulator's touch screen addresses.
    pub panel: PixelSize,
    /// Unrotated too, but after any `wm size` override: what apps and `input` see.
    pub logical: PixelSize,
    pub density: u32,
    /// Android's own rotation, from 0 to 3.
    pub rotation: u8,
    /// In upright pixels, while it is up. Android 11 and later report it.
    pub keyboard: Option<Rect>,
}

impl Window {
    pub fn pixels_per_point(&self) -> f64 {
        f64::from(self.density) / BASE_DENSITY
    }

    /// A tablet or a TV is wider than tall at rotation 0, which counts as portrait all the same.
    pub fn screen(&self) -> Screen {
        let scale = self.pixels_per_point();
        let points = |pixels: u32| f64::from(pixels) / scale;
        let size = Size { width: points(self.logical.width), height: points(self.logical.height) };
        Screen::of_panel(size, scale, Orientation::from_quarter_turns(self.rotation))
    }
}

/// Reads the joined output of `wm size`, `wm density` and `dumpsys`.
pub fn window(report: &str) -> Option<Window> {
    let value = |label: &str| report.lines().find_map(|line| line.trim().strip_prefix(label));
    let positive = |digits: &str| digits.trim().parse().ok().filter(|number: &u32| *number > 0);
    let size = |label: &str| {
        let (width, height) = value(label)?.split_once('x')?;
        Some(PixelSize { width: positive(width)?, height: positive(height)? })
    };
    let panel = size("Physical size:")?;
    let main_display = main_display(report);
    Some(Window {
        panel,
        logical: size("Override size:").unwrap_or(panel),
        density: positive(value("Override density:").or_else(|| value("Physical density:"))?)?,
        rotation: rotation(main_display).unwrap_or(0),
        keyboard: main_display.lines().find_map(keyboard),
    })
}

/// Casting and screen mirroring add displays, which may be listed first.
fn main_display(report: &str) -> &str {
    let mut sections = report.split("Display: mDisplayId=").skip(1);
    sections.find(|section| section.starts_with('0')).unwrap_or(report)
}

fn rotation(report: &str) -> Option<u8> {
    let labels = ["mCurrentRotation=", " mRotation=", "SurfaceOrientation: "];
    labels.into_iter().find_map(|label| {
        let word = report.split_once(label)?.1.split_whitespace().next()?;
        match word.trim_start_matches("ROTATION_") {
            "0" => Some(0),
            "1" | "90" => Some(1),
            "2" | "180" => Some(2),
            "3" | "270" => Some(3),
            _ => None,
        }
    })
}

/// `InsetsSource id=3 type=ime frame=[0,1517][1080,2400] visible=true`
fn keyboard(line: &str) -> Option<Rect> {
    let has = |wanted: &str| line.split_whitespace().any(|word| word == wanted);
    let is_up = (has("type=ime") || has("type=ITYPE_IME")) && has("visible=true");
    let frame = line.split_whitespace().find_map(|word| word.strip_prefix("frame="))?;
    bounds(frame).filter(|frame| is_up && !frame.is_empty())
}

/// `[left,top][right,bottom]`
pub(super) fn bounds(text: &str) -> Option<Rect> {
    let numbers = text.split(['[', ']', ',']).filter(|part| !part.is_empty());
    let mut edges = numbers.map(|number| number.parse::<i32>().ok().map(f64::from));
    let mut edge = || edges.next().flatten();
    let (left, top, right, bottom) = (edge()?, edge()?, edge()?, edge()?);
    // A view that is clipped away entirely has its edges crossed.
    Some(Rect::from_edges(left, top, right.max(left), bottom.max(top)))
}
