//! What is made of an app's replies. Nothing here talks to an app or to Metro.

pub mod components;
mod facts;
mod hosts;
pub mod inspection;
pub mod join;

use sim_model::{Point, RatioRect, Rect, Screen};

/// Where the app's root view lies on the screen: below the status bar, on some Android devices.
#[derive(Clone, Copy)]
pub struct Placement {
    pub screen: Screen,
    pub offset: Point,
}

impl Placement {
    fn ratios(&self, frame: Rect) -> RatioRect {
        self.screen.ratio_rect(&moved(frame, self.offset))
    }
}

fn moved(frame: Rect, by: Point) -> Rect {
    Rect { x: frame.x + by.x, y: frame.y + by.y, ..frame }
}
