//! Maestro's selectors. They only read a tree, and several matches are never an error.

mod java;
mod matcher;
mod pattern;
mod view;

pub use matcher::Matcher;
pub(crate) use pattern::{Pattern, escape};
pub use view::View;

use sim_model::Element;

use crate::literal::Trait;
use crate::template::{Dynamic, Template};

#[derive(Debug)]
pub struct Selector {
    pub text: Option<Template>,
    pub id: Option<Template>,
    pub index: Option<Dynamic<i32>>,
    pub traits: Traits,
    pub relations: Vec<(Relation, Selector)>,
    pub optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Below,
    Above,
    LeftOf,
    RightOf,
    ChildOf,
    ContainsChild,
    ContainsDescendants,
}

impl Relation {
    pub const ALL: [Self; 7] = [
        Self::Below,
        Self::Above,
        Self::LeftOf,
        Self::RightOf,
        Self::ChildOf,
        Self::ContainsChild,
        Self::ContainsDescendants,
    ];

    pub fn key(self) -> &'static str {
        match self {
            Self::Below => "below",
            Self::Above => "above",
            Self::LeftOf => "leftOf",
            Self::RightOf => "rightOf",
            Self::ChildOf => "childOf",
            Self::ContainsChild => "containsChild",
            Self::ContainsDescendants => "containsDescendants",
        }
    }
}

/// An element's state and size.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Traits {
    pub enabled: Option<bool>,
    pub selected: Option<bool>,
    pub checked: Option<bool>,
    pub focused: Option<bool>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub tolerance: f64,
    pub shapes: Vec<Trait>,
}

impl Traits {
    fn hold_for(&self, element: &Element) -> bool {
        let is = |wanted: Option<bool>, actual: Option<bool>| {
            wanted.is_none_or(|wanted| wanted == actual.unwrap_or(false))
        };
        let measures = |wanted: Option<f64>, actual: f64| {
            wanted.is_none_or(|wanted| (actual.round() - wanted).abs() <= self.tolerance)
        };
        let frame = element.frame;
        is(self.enabled, Some(element.enabled))
            && is(self.selected, element.selected)
            && is(self.checked, element.checked.and_then(sim_model::Checked::is_on))
            && is(self.focused, element.focused)
            && measures(self.width, frame.width)
            && measures(self.height, frame.height)
            && self.shapes.iter().all(|shape| match shape {
                Trait::Text => texts(element).next().is_some(),
                Trait::LongText => texts(element).any(|text| text.chars().count() > 200),
                Trait::Square => (1.0 - frame.width / frame.height).abs() < 0.03,
            })
    }

    fn describe(&self) -> impl Iterator<Item = String> {
        let states = [
            ("enabled", self.enabled),
            ("selected", self.selected),
            ("checked", self.checked),
            ("focused", self.focused),
        ];
        let sizes = [("width", self.width), ("height", self.height)];
        let states = states.into_iter().filter_map(|(key, is)| Some(format!("{key}: {}", is?)));
        let sizes = sizes.into_iter().filter_map(|(key, is)| Some(format!("{key}: {}", is?)));
        states.chain(sizes).chain(self.shapes.iter().map(|shape| format!("traits: {shape:?}")))
    }
}

/// Everything that a `text` selector is tried on.
pub(crate) fn texts(element: &Element) -> impl Iterator<Item = &str> {
    let drawn = element.origin.as_ref().and_then(|origin| origin.text.as_deref());
    [element.label.as_deref(), element.value.as_deref(), element.placeholder.as_deref(), drawn]
        .into_iter()
        .flatten()
        .filter(|text| !text.is_empty())
}
