//! One element of a tree, as its back end and then React describe it.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::component::Origin;
use crate::{Point, Rect, Role};

#[derive(Debug, Clone, PartialEq)]
pub struct Element {
    pub role: Role,
    pub label: Option<String>,
    /// Never holds a secure field's text; bullets at most.
    pub value: Option<String>,
    /// The test id.
    pub id: Option<String>,
    /// The id with its namespace, such as `android:id/button1`, where the platform has one.
    pub full_id: Option<String>,
    /// Which of the CSS selectors that the device was asked to mark it matches.
    pub css: Vec<String>,
    pub placeholder: Option<String>,
    /// Its component's name for the icon that it is, or holds.
    pub icon: Option<String>,
    /// Each text drawn inside it that the tree does not list.
    pub drawn_texts: Vec<DrawnText>,
    /// In upright points, and not clipped unless the tree says that it clips frames.
    pub frame: Rect,
    pub enabled: bool,
    /// `None` where it is not known, or the state does not apply.
    pub focused: Option<bool>,
    pub selected: Option<bool>,
    pub checked: Option<Checked>,
    /// It shows that it is loading.
    pub busy: bool,
    pub secure: bool,
    /// Takes taps although its role does not say so.
    pub clickable: bool,
    /// Takes its value from a picker, such as a date field does, and not from keys.
    pub picks_value: bool,
    /// A field that takes taps, but no text.
    pub read_only: bool,
    /// Something is drawn there that the tree cannot reach.
    pub unread: bool,
    /// Scrolls, and so clips its descendants.
    pub scrollable: bool,
    /// Where the back end knows it.
    pub scrolling: Option<Scrolling>,
    /// Blocks touches to everything before it in the tree, its ancestors aside.
    pub modal: bool,
    /// Paint order, where the tree knows it.
    pub layer: Option<u32>,
    /// Takes the touches meant for what lies on a lower layer, or hides it.
    pub obstructs: bool,
    /// The back end's own identity for the view, where the tree knows identities.
    pub handle: Option<u64>,
    pub list_cell: Option<ListCell>,
    /// The device's own `describe-ui` keys, which are passed on unaltered.
    pub native: Map<String, Value>,
    pub origin: Option<Origin>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub enum Checked {
    On,
    Off,
    Mixed,
}

impl Checked {
    pub fn word(self) -> &'static str {
        match self {
            Self::On => "on",
            Self::Off => "off",
            Self::Mixed => "mixed",
        }
    }

    /// `None` for a state that is neither on nor off.
    pub fn is_on(self) -> Option<bool> {
        (self != Self::Mixed).then_some(self == Self::On)
    }
}

impl From<bool> for Checked {
    fn from(is_on: bool) -> Self {
        if is_on { Self::On } else { Self::Off }
    }
}

/// How far a list has scrolled, and how far it can, in points.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Scrolling {
    pub offset: Point,
    pub range: Point,
}

/// The cell of a React list that an element is drawn in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListCell {
    /// The cell's component, which a list may give to another item.
    pub id: u32,
    /// The identity of the item that it shows, where that has one.
    pub item: Option<String>,
}

impl Element {
    pub fn new(role: Role, frame: Rect) -> Self {
        Self {
            role,
            label: None,
            value: None,
            id: None,
            full_id: None,
            css: Vec::new(),
            placeholder: None,
            icon: None,
            drawn_texts: Vec::new(),
            frame,
            enabled: true,
            focused: None,
            selected: None,
            checked: None,
            busy: false,
            secure: false,
            clickable: false,
            picks_value: false,
            read_only: false,
            unread: false,
            scrollable: false,
            scrolling: None,
            modal: false,
            layer: None,
            obstructs: false,
            handle: None,
            list_cell: None,
            native: Map::new(),
            origin: None,
        }
    }

    /// Every form of its id that a target or a selector may give.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.id.iter().chain(&self.full_id).map(String::as_str)
    }

    pub fn is_text_input(&self) -> bool {
        self.role.is_text_input()
    }

    /// Whether a user can act on it.
    pub fn is_control(&self) -> bool {
        self.clickable || self.role.is_control()
    }

    /// Its type in `describe-ui`: the device's own word, where it has one.
    pub fn ios_type(&self) -> &str {
        let own = self.native.get("type").and_then(Value::as_str);
        own.unwrap_or(if self.secure { "SecureTextField" } else { self.role.ios_type() })
    }
}

/// Text that only React knows of, as where iOS makes one element of a whole sheet.
#[derive(Debug, Clone, PartialEq)]
pub struct DrawnText {
    pub text: String,
    pub frame: Rect,
}
