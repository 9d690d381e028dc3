//! The screen as plain text: one line for each item that shows, in reading order.

use std::fmt::Write;

use super::parts::is_bar;
use super::{Item, Observation, Part, Reach};
use crate::text::{escape, quote, quote_within, word};
use crate::{Checked, Element, Role};

const NAMED_OFF_SCREEN: usize = 2;
const NAME_CHARACTERS: usize = 40;
/// Beyond this a screen is a wall of text, which `tree` still gives whole.
const MOST_LINES: usize = 400;

impl Observation {
    pub fn snapshot(&self, device_name: &str) -> String {
        let mut lines = vec![self.heading(device_name)];
        // Under anything but a dialog, text may well be legible, so only that text is folded.
        let (behind, shown): (Vec<_>, Vec<_>) = self
            .shown()
            .into_iter()
            .partition(|item| !self.element(item).is_control() && self.is_behind_modal(item));
        lines.extend(shown.iter().take(MOST_LINES).map(|item| self.line(item)));
        if shown.len() > MOST_LINES {
            lines.push(format!("and {} more on screen", shown.len() - MOST_LINES));
        }
        if !behind.is_empty() {
            lines.push(format!("covered: {} more{}", behind.len(), examples(&behind)));
        }
        lines.extend(self.keyboard_line());
        lines.extend(self.off_screen_lines());
        lines.join("\n")
    }

    /// The app's items that are on the screen, covered or not, in reading order.
    pub fn shown(&self) -> Vec<&Item> {
        let is_shown =
            |item: &&Item| item.part == Part::App && self.visible_frame(item.node).is_some();
        let mut shown: Vec<_> = self.items.iter().filter(is_shown).collect();
        let frame = |item: &Item| self.element(item).frame;
        // The tree's order is right but for rows such as iOS's tabs, which come shuffled.
        let is_same_row = |a: &&Item, b: &&Item| {
            (frame(a).y - frame(b).y).abs() < 1.0
                && self.tree.parent(a.node) == self.tree.parent(b.node)
        };
        for row in shown.chunk_by_mut(is_same_row) {
            row.sort_by(|a, b| frame(a).x.total_cmp(&frame(b).x));
        }
        shown
    }

    /// `e6 button "Sign in"`; the id stands in for a missing label.
    pub fn name(&self, item: &Item) -> String {
        let role =
            if self.is_dialog(item) { "dialog".to_owned() } else { role(self.element(item)) };
        let mut name = format!("{} {role}", item.reference);
        let _ = match (&item.label, &item.id) {
            (Some(label), _) => write!(name, " {}", quote(label)),
            (None, Some(id)) => write!(name, " #{}", word(id)),
            (None, None) => Ok(()),
        };
        name
    }

    /// A plain group that is modal, or into which a modal is folded.
    fn is_dialog(&self, item: &Item) -> bool {
        let outer = self.tree.ancestors(item.node).take_while(|n| self.item_of(*n) == Some(item));
        self.element(item).role == Role::Group
            && outer.chain([item.node]).any(|node| self.tree[node].modal)
    }

    /// The item's whole line in a snapshot.
    pub fn line(&self, item: &Item) -> String {
        let origin = self.element(item).origin.as_ref();
        let source = origin.and_then(|it| it.source.as_ref()).map(|it| format!(" {}", it.brief()));
        let used_at = origin.and_then(|it| it.used_at.as_ref());
        let used_at = used_at.map(|it| format!(" in {}", it.brief()));
        [Some(self.state_line(item)), source, used_at].into_iter().flatten().collect()
    }

    /// The line without its source, whose arrival is no change on the screen.
    pub(super) fn state_line(&self, item: &Item) -> String {
        let element = self.element(item);
        let mut words = vec![self.name(item)];
        if let (Some(label), Some(id)) = (&item.label, &item.id) {
            words.extend((id != label).then(|| format!("#{}", word(id))));
        }
        words.extend(value_of(element, item));
        if item.label.is_none() && element.value.is_none() {
            words
                .extend(element.placeholder.as_deref().map(|hint| format!("hint={}", quote(hint))));
        }
        let is_covered = matches!(self.obstruction(item), Some(Reach::Covered(_)));
        let is_unread =
            is_bar(element, &self.screen) && self.tree.children(item.node).next().is_none();
        let states = [
            (element.checked == Some(Checked::On), "on"),
            (element.checked == Some(Checked::Off), "off"),
            (element.selected == Some(true), "selected"),
            (element.focused == Some(true) && element.is_text_input(), "focused"),
            (!element.enabled, "disabled"),
            (is_covered, "covered"),
            (is_unread, "unread (its contents were not reported; use a screenshot)"),
        ];
        words.extend(
            states.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_owned()),
        );
        words.join(" ")
    }

    pub(super) fn heading(&self, device_name: &str) -> String {
        let size = self.screen.size;
        let shape = format!("{}x{} {}", size.width, size.height, self.screen.orientation.as_str());
        let app = self.app_name().map(str::trim).filter(|name| !name.is_empty());
        let app = app.map(|name| escape(name, NAME_CHARACTERS));
        let parts = [Some(device_name.to_owned()), app, Some(shape)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    pub(super) fn keyboard_line(&self) -> Option<String> {
        self.keyboard.map(|keyboard| format!("keyboard: up, {} keys", keyboard.keys))
    }

    pub(super) fn off_screen_lines(&self) -> Vec<String> {
        let mut sides = ["above", "below", "left", "right"].map(|side| (side, Vec::new()));
        for item in self.items.iter().filter(|item| item.part == Part::App) {
            if self.visible_frame(item.node).is_none() {
                sides[self.side_of(item)].1.push(item);
            }
        }
        // The nearest are the ones that the next scroll brings.
        sides[0].1.reverse();
        sides[2].1.reverse();
        let sides = sides.into_iter().filter(|(_, items)| !items.is_empty());
        sides
            .map(|(side, items)| format!("{side}: {} more{}", items.len(), examples(&items)))
            .collect()
    }

    fn side_of(&self, item: &Item) -> usize {
        let mut windows = self.tree.ancestors(item.node).map(|n| self.placements[n.index()].window);
        let window = windows.find_map(|window| window).unwrap_or(self.screen.bounds());
        let frame = self.element(item).frame;
        let sides =
            [frame.bottom() <= window.y, frame.y >= window.bottom(), frame.right() <= window.x];
        sides.iter().position(|is_there| *is_there).unwrap_or(sides.len())
    }
}

fn examples(items: &[&Item]) -> String {
    let labels = items.iter().filter_map(|item| item.label.as_deref()).take(NAMED_OFF_SCREEN);
    let mut names: Vec<_> = labels.map(|label| quote_within(label, NAME_CHARACTERS)).collect();
    if names.is_empty() {
        return String::new();
    }
    names.extend((names.len() < items.len()).then(|| "…".to_owned()));
    format!(" ({})", names.join(", "))
}

fn value_of(element: &Element, item: &Item) -> Option<String> {
    let value = element.value.as_deref().filter(|value| !value.is_empty())?;
    if element.secure {
        return Some("=(hidden)".to_owned());
    }
    let is_state = (element.checked.is_some() || element.selected.is_some())
        && matches!(value, "0" | "1" | "true" | "false");
    let is_in_label = item.label.as_deref().is_some_and(|label| label.contains(value));
    (!is_state && (element.is_text_input() || !is_in_label)).then(|| format!("={}", quote(value)))
}

/// The word for an element's type in snapshots.
pub(super) fn role(element: &Element) -> String {
    let word = match element.role {
        _ if element.secure => "securefield",
        Role::Group if element.clickable => "item",
        role => role.word(),
    };
    word.to_owned()
}
