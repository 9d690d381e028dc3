//! Relates the upright screen to the spaces that the tools use. Performs no I/O.

use serde_json::json;
use sim_model::{Element, Orientation, PixelSize, Point, Ratio, Rect, Screen, Size};

/// How far an app's points may differ from the hardware's. They do by 4% on the mini iPhones.
const ZOOM_TOLERANCE: f64 = 0.1;
const SHAPE_TOLERANCE: f64 = 0.01;

/// What a tool's points and pictures are measured against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Space {
    /// The hardware, which never turns.
    Panel,
    Upright,
}

impl Space {
    pub fn locate(self, screen: &Screen, at: Ratio) -> Point {
        match self {
            Self::Panel => screen.locate_on_panel(at),
            Self::Upright => screen.locate(at),
        }
    }

    pub fn width(self, screen: &Screen) -> f64 {
        match self {
            Self::Panel => screen.panel_size().width,
            Self::Upright => screen.size.width,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    /// The unrotated panel in the points that touches are measured in.
    touch_panel: Size,
    pixel_width: f64,
    /// The unrotated panel in the points that apps are laid out in.
    panel: Size,
    pub orientation: Orientation,
    /// A landscape app is shrunk to fit across the upright panel.
    is_letterboxed: bool,
    /// The screen is sideways, yet frames are the panel's, as the home screen's can be.
    has_unturned_frames: bool,
}

impl Layout {
    pub fn new(pixels: Size, scale: f64) -> Self {
        let panel = Size { width: pixels.width / scale, height: pixels.height / scale };
        let orientation = Orientation::Portrait;
        Self {
            touch_panel: panel,
            pixel_width: pixels.width,
            panel,
            orientation,
            is_letterboxed: false,
            has_unturned_frames: false,
        }
    }

    pub fn screen(&self) -> Screen {
        Screen::of_panel(self.panel, self.pixel_width / self.panel.width, self.orientation)
    }

    pub fn turn_to(&mut self, orientation: Orientation) {
        self.is_letterboxed &= orientation == self.orientation;
        self.has_unturned_frames &= orientation == self.orientation;
        self.orientation = orientation;
    }

    /// Where the companion must touch.
    pub fn touch_point(&self, space: Space, at: Ratio) -> Point {
        space.locate(&self.touch_screen(), at)
    }

    /// Where `axe` must touch: it undoes rotation and letterboxing by itself.
    pub fn axe_point(&self, at: Ratio) -> Point {
        let point = self.touch_screen().locate(at);
        let Some((scale, top)) = self.letterbox() else { return point };
        Point { x: point.x / scale, y: ((point.y - top) / scale).max(0.0) }
    }

    /// Whether an app's root fills the screen, but the other way round from what is expected.
    pub fn is_crossed_by(&self, root: Size) -> bool {
        let is_turned = self.orientation.is_sideways() && !self.has_unturned_frames;
        let is_wide = is_turned || self.is_letterboxed;
        self.panel_of(root).is_some() && (root.width > root.height) != is_wide
    }

    /// Learns from an app's root, once the orientation is known to be current.
    pub fn adopt(&mut self, root: Size) {
        if let Some(panel) = self.panel_of(root) {
            self.panel = panel;
            self.is_letterboxed =
                root.width > root.height && self.orientation == Orientation::Portrait;
            self.has_unturned_frames = root.width < root.height && self.orientation.is_sideways();
        }
    }

    /// Moves an element from its app's space to the screen's.
    pub fn place(&self, element: &mut Element) {
        let Rect { x, y, width, height } = element.frame;
        let (right, bottom) = (self.panel.width - x - width, self.panel.height - y - height);
        element.frame = match (self.letterbox(), self.orientation) {
            (Some((scale, top)), _) => {
                Rect::new(x * scale, top + y * scale, width * scale, height * scale)
            }
            _ if !self.has_unturned_frames => return,
            (None, Orientation::LandscapeLeft) => Rect::new(y, right, height, width),
            (None, _) => Rect::new(bottom, x, height, width),
        };
        element.native.insert("frame".to_owned(), json!(element.frame));
    }

    /// In landscape a picture's shape shows whether it needs turning; upside down, only `space` can.
    pub fn quarter_turns(&self, space: Space, picture: impl FnOnce() -> Option<PixelSize>) -> u8 {
        let is_upright = match self.orientation.is_sideways() {
            true => picture().is_some_and(|it| it.width > it.height),
            false => space == Space::Upright,
        };
        if is_upright { 0 } else { self.orientation.quarter_turns() }
    }

    fn touch_screen(&self) -> Screen {
        Screen::of_panel(self.touch_panel, 1.0, self.orientation)
    }

    /// The app's scale, and its distance from the top.
    fn letterbox(&self) -> Option<(f64, f64)> {
        let Size { width, height } = self.panel;
        let scale = width / height;
        self.is_letterboxed.then_some((scale, (height - width * scale) / 2.0))
    }

    /// `None` for an empty root, or a window that does not fill the screen.
    fn panel_of(&self, root: Size) -> Option<Size> {
        let panel = if root.width > root.height { root.swapped() } else { root };
        let across = panel.width / self.touch_panel.width;
        let down = panel.height / self.touch_panel.height;
        let is_uniform = (across - down).abs() < SHAPE_TOLERANCE;
        (is_uniform && (across - 1.0).abs() < ZOOM_TOLERANCE).then_some(panel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(width: f64, height: f64) -> Size {
        Size { width, height }
    }

    #[test]
    fn a_mini_is_touched_in_its_hardware_points() {
        let mut layout = Layout::new(size(1080.0, 2340.0), 3.0);
        layout.adopt(size(375.0, 812.0));
        assert_eq!(layout.screen().size, size(375.0, 812.0));
        assert_eq!(layout.touch_point(Space::Panel, Ratio::CENTRE), Point { x: 180.0, y: 390.0 });
        assert_eq!(layout.axe_point(Ratio::CENTRE), Point { x: 180.0, y: 390.0 });
    }

    #[test]
    fn empty_roots_and_windows_teach_nothing() {
        let before = Layout::new(size(1640.0, 2360.0), 2.0);
        for root in [size(0.0, 0.0), size(700.0, 500.0), size(410.0, 590.0), size(820.0, 1100.0)] {
            let mut layout = before;
            layout.adopt(root);
            assert!(layout == before && !layout.is_crossed_by(root), "{root:?}");
        }
    }

    #[test]
    fn a_letterboxed_element_is_touched_where_it_shows() {
        let mut layout = Layout::new(size(800.0, 1600.0), 2.0);
        layout.adopt(size(800.0, 400.0));
        let mut button = Element::new(sim_model::Role::Button, Rect::new(700.0, 0.0, 100.0, 100.0));
        layout.place(&mut button);
        assert_eq!(button.frame, Rect::new(350.0, 300.0, 50.0, 50.0));
        let at = layout.screen().ratio_of(button.frame.centre());
        assert_eq!(layout.axe_point(at), Point { x: 750.0, y: 50.0 });
        assert_eq!(layout.touch_point(Space::Panel, at), Point { x: 375.0, y: 325.0 });
    }
}
