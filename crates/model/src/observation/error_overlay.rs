//! Folds the error overlay of React Native or Expo into one item: its message, and its line.

use super::{Item, Observation, Part};

const TITLES: [&str; 8] = [
    "Uncaught Error",
    "Render Error",
    "Console Error",
    "Console Warning",
    "Syntax Error",
    "Build Error",
    "Resolution Error",
    "Server Error",
];
const STACKS: [&str; 2] = ["Call Stack", "Component Stack"];
const BUTTONS: [&str; 4] = ["Dismiss", "Minimize", "Copy", "Reload"];

impl Observation {
    /// The overlay's title and message, and its line.
    pub fn error_overlay(&self) -> Option<(&str, Option<&str>)> {
        let item = self.items.iter().find(|it| it.error_line.is_some())?;
        Some((item.label.as_deref()?, item.error_line.as_ref()?.as_deref()))
    }

    pub(super) fn fold_error_overlay(&mut self) {
        let is_one_of = |item: &Item, names: &[&str]| {
            item.label.as_deref().is_some_and(|label| names.contains(&label.trim()))
        };
        let is_in_front = |item: &Item| item.part == Part::App && !self.is_behind_modal(item.node);
        let is_title = |item: &Item| is_one_of(item, &TITLES) && is_in_front(item);
        let Some(title) = self.items.iter().position(is_title) else { return };
        let body = self.items.iter().enumerate().skip(title + 1);
        let body: Vec<_> =
            body.filter(|(_, item)| is_in_front(item) && !is_one_of(item, &BUTTONS)).collect();
        let mut texts = body.iter().filter_map(|(_, item)| item.label.as_deref());
        let Some(message) = texts.next() else { return };
        // Expo also shows the code of the component, and that may come before the code that threw.
        let is_stack = |text: &&str| STACKS.iter().any(|it| text.starts_with(it));
        let framed = texts.clone().take_while(|it| !is_stack(it)).filter_map(source_line);
        let mut calls =
            texts.clone().skip_while(|it| !it.starts_with(STACKS[0])).filter_map(source_line);
        let thrown = calls.find(|line| framed.clone().any(|it| it == *line));
        let line = thrown.or_else(|| texts.clone().find_map(source_line));
        // An app's own screen may have such a title, but has no stack under it.
        if line.is_none() && !texts.any(|text| is_stack(&text)) {
            return;
        }
        let label = self.items[title].label.as_ref().map(|title| format!("{title}: {message}"));
        let pairs: Vec<_> = body.iter().map(|(index, _)| (*index, title)).collect();
        let item = &mut self.items[title];
        (item.label, item.error_line, item.id) = (label, Some(line), None);
        self.merge_items(&pairs);
    }
}

/// `Cart.tsx:12`, from `src/Cart.tsx (12:5)` or `src/Cart.tsx:12:5`.
fn source_line(text: &str) -> Option<String> {
    // A frame of a stack reads as its function, and then its place.
    let text = text.rsplit(", ").next()?.trim();
    let (path, place) = text.split_once(" (").or_else(|| text.split_once(':'))?;
    let file = path.rsplit('/').next()?;
    let is_source = [".tsx", ".ts", ".jsx", ".js"].iter().any(|ending| file.ends_with(ending));
    let line: u32 = place.split([':', ')']).next()?.parse().ok()?;
    is_source.then(|| crate::text::word(&format!("{file}:{line}")))
}
