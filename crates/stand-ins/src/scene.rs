//! The contract suite's scene: what is visible, laid out in upright points from the screen's size.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use sim_model::{Element, Orientation, Point, Rect, Role, Screen, Size, Tree, TreeBuilder};

const CORNER: f64 = 60.0;
const MARGIN: f64 = 66.0;
const PITCH: f64 = 42.0;
const ROWS: u32 = 40;
const ROW_HEIGHT: f64 = 44.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Name,
    Password,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Scene {
    /// Unrotated, in points.
    pub panel: Size,
    pub pixels_per_point: f64,
    pub orientation: Orientation,
    pub count: u32,
    pub name: String,
    pub password: String,
    pub greeting: String,
    pub status: String,
    pub focus: Option<Field>,
    /// Whether the focused field's text is all selected.
    pub selected: bool,
    /// How far the list has scrolled, in points.
    pub scroll: f64,
}

impl Scene {
    pub fn new(panel: Size, pixels_per_point: f64) -> Self {
        let (greeting, status) = ("Hello!".to_owned(), "ready".to_owned());
        Self { panel, pixels_per_point, greeting, status, ..Self::default() }
    }

    /// As after the app starts afresh.
    pub fn restart(&mut self) {
        let orientation = self.orientation;
        *self = Self { orientation, ..Self::new(self.panel, self.pixels_per_point) };
    }

    pub fn screen(&self) -> Screen {
        Screen::of_panel(self.panel, self.pixels_per_point, self.orientation)
    }

    /// Where a point of the unrotated panel lies for the user.
    pub fn upright(&self, on_panel: Point) -> Point {
        let (Point { x, y }, Size { width, height }) = (on_panel, self.panel);
        // Worked out apart from the product's own conversion, so that each checks the other.
        match self.orientation {
            Orientation::Portrait => on_panel,
            Orientation::LandscapeLeft => Point { x: y, y: width - x },
            Orientation::UpsideDown => Point { x: width - x, y: height - y },
            Orientation::LandscapeRight => Point { x: height - y, y: x },
        }
    }

    pub fn tree(&self) -> Tree {
        let mut tree = TreeBuilder::default();
        let mut build = || {
            let root = Element::new(Role::Application, self.screen().bounds());
            tree.open(Element { label: Some("Demo".to_owned()), ..root })?;
            for control in self.controls() {
                tree.leaf(control)?;
            }
            tree.open(self.list())?;
            self.rows().try_for_each(|row| tree.leaf(row).map(drop))
        };
        build().expect("the scene is within the limits");
        tree.finish()
    }

    /// The innermost element under an upright point.
    pub fn element_at(&self, at: Point) -> Option<Element> {
        let is_hit = |element: &Element| element.frame.contains(at);
        if is_hit(&self.list()) {
            return self.rows().find(is_hit);
        }
        self.controls().into_iter().find(is_hit)
    }

    pub(crate) fn press(&mut self, at: Point, is_long: bool) {
        match self.element_at(at).and_then(|element| element.id).as_deref() {
            Some("increment") => self.count += 1,
            Some("name") => (self.focus, self.selected) = (Some(Field::Name), false),
            Some("password") => (self.focus, self.selected) = (Some(Field::Password), false),
            Some("hold") if is_long => self.status = "held".to_owned(),
            Some(id @ ("top-left" | "top-right" | "bottom-left" | "bottom-right")) => {
                self.status = id.to_owned();
            }
            _ => {}
        }
    }

    pub(crate) fn scroll_by(&mut self, points: f64) {
        let furthest = f64::from(ROWS) * ROW_HEIGHT - self.list().frame.height;
        self.scroll = (self.scroll + points).clamp(0.0, furthest.max(0.0));
    }

    /// The focused field's text, less any selection, which the coming edit replaces.
    pub(crate) fn edited_text(&mut self) -> Option<&mut String> {
        let text = match self.focus? {
            Field::Name => &mut self.name,
            Field::Password => &mut self.password,
        };
        if std::mem::take(&mut self.selected) {
            text.clear();
        }
        Some(text)
    }

    pub(crate) fn submit(&mut self) {
        if self.focus == Some(Field::Name) {
            self.greeting = match self.name.as_str() {
                "" => "Hello!".to_owned(),
                name => format!("Hello, {name}!"),
            };
        }
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        format!("{self:?}").hash(&mut hasher);
        hasher.finish()
    }

    pub(crate) fn controls(&self) -> Vec<Element> {
        let Size { width, height } = self.screen().size;
        let column = (width - 2.0 * MARGIN) / 2.0;
        let cell = |index: u32| {
            let (across, down) = (f64::from(index % 2), f64::from(index / 2));
            Rect::new(MARGIN + across * column, self.top() + down * PITCH, column - 6.0, 36.0)
        };
        let named = |role, id: &str, label: &str, frame| Element {
            id: Some(id.to_owned()),
            label: Some(label.to_owned()),
            ..Element::new(role, frame)
        };
        let field = |which, text: String, element| Element {
            value: (!text.is_empty()).then_some(text),
            focused: Some(self.focus == Some(which)),
            secure: which == Field::Password,
            ..element
        };
        let corner =
            |id, label, x, y| named(Role::Button, id, label, Rect::new(x, y, CORNER, CORNER));
        let (right, bottom) = (width - CORNER, height - CORNER);
        let bullets = "•".repeat(self.password.chars().count());
        let password = named(Role::TextField, "password", "Password", cell(4));
        vec![
            corner("top-left", "Top left", 0.0, 0.0),
            corner("top-right", "Top right", right, 0.0),
            named(Role::Text, "count", &format!("Count: {}", self.count), cell(0)),
            named(Role::Button, "increment", "+", cell(1)),
            field(
                Field::Name,
                self.name.clone(),
                named(Role::TextField, "name", "Your name", cell(2)),
            ),
            named(Role::Text, "greeting", &self.greeting, cell(3)),
            field(Field::Password, bullets, password),
            named(Role::Button, "hold", "Hold", cell(5)),
            Element { enabled: false, ..named(Role::Button, "locked", "Locked", cell(6)) },
            named(Role::Text, "status", &self.status, cell(7)),
            corner("bottom-left", "Bottom left", 0.0, bottom),
            corner("bottom-right", "Bottom right", right, bottom),
        ]
    }

    /// It covers the screen's centre in every orientation.
    pub(crate) fn list(&self) -> Element {
        let Size { width, height } = self.screen().size;
        let top = self.top() + 4.0 * PITCH;
        let frame = Rect::from_edges(MARGIN, top, width - MARGIN, height - self.top());
        Element {
            id: Some("list".into()),
            scrollable: true,
            ..Element::new(Role::ScrollArea, frame)
        }
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Element> {
        let list = self.list().frame;
        (0..ROWS).map(move |index| {
            let y = list.y + f64::from(index) * ROW_HEIGHT - self.scroll;
            let frame = Rect::new(list.x, y, list.width, ROW_HEIGHT);
            let label = Some(format!("Row {}", index + 1));
            Element { label, ..Element::new(Role::Text, frame) }
        })
    }

    fn top(&self) -> f64 {
        if self.screen().size.height > 600.0 { MARGIN } else { 8.0 }
    }
}
