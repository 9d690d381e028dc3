//! Gives a field the label that the screen shows for it: inside its frame, above it or beside it.

use super::{Item, Observation, Part};
use crate::matching::{is_generic_id, is_worded, normalise};
use crate::{Rect, Role};

/// How many items either side of a field are looked at, in reading order.
const NEIGHBOURS: usize = 4;
const LONGEST_CAPTION: usize = 60;
/// These are in points. Taller text is a title or a paragraph.
const TALLEST_CAPTION: f64 = 27.0;
const TOUCHING: f64 = 0.01;
const GAP_ABOVE: f64 = 24.0;
const GAP_BESIDE: f64 = 120.0;
/// A field's own frame begins inside its border, padding and leading icon.
const INDENT: f64 = 64.0;

impl Observation {
    pub(super) fn fold_captions(&mut self) {
        let mut pairs: Vec<(usize, usize)> = Vec::new();
        for index in 0..self.items.len() {
            let Some(caption) = self.caption_of(index) else { continue };
            if pairs.iter().rev().take(NEIGHBOURS).any(|(taken, _)| *taken == caption) {
                continue;
            }
            let label = self.items[caption].label.clone();
            // A floating label is drawn twice while it moves.
            let copies = self.texts_around(index).filter(|other| {
                let frames = [*other, caption].map(|it| self.element(&self.items[it]).frame);
                self.items[*other].label == label && frames[0].intersection(&frames[1]).is_some()
            });
            pairs.extend(copies.map(|copy| (copy, index)));
            self.items[index].label = label;
        }
        if !pairs.is_empty() {
            self.merge_items(&pairs);
        }
    }

    fn caption_of(&self, index: usize) -> Option<usize> {
        let (item, field) = (&self.items[index], self.element(&self.items[index]));
        let takes_value = self.takes_value(item);
        if !takes_value && !item.role.is_toggle() {
            return None;
        }
        let own = item.label.as_ref();
        if own.is_none() && !takes_value {
            return None;
        }
        let captions = self.texts_around(index).filter_map(|other| {
            let text = &self.items[other];
            let distance = distance(&self.element(text).frame, &field.frame, own.is_some())?;
            let fits = match own {
                Some(own) => text.label.as_deref().map(normalise) == Some(normalise(own)),
                None => self.could_name(text, other, distance),
            };
            fits.then_some((distance, other))
        });
        let (_, nearest) = captions.min_by(|a, b| a.0.total_cmp(&b.0))?;
        match own {
            Some(_) => Some(nearest),
            None if self.is_status_of_composer(nearest, index) => None,
            None => Some(self.label_over_help(nearest, index).unwrap_or(nearest)),
        }
    }

    /// Where a container holds just a text, a smaller text and a field, the first is the label.
    fn label_over_help(&self, help: usize, field: usize) -> Option<usize> {
        let label = help.checked_sub(1).filter(|_| help + 1 == field)?;
        let [above, below] = [label, help].map(|index| &self.items[index]);
        let container = self.tree.parent(above.node)?;
        let holds = |index: usize| {
            self.items.get(index).is_some_and(|it| self.tree.is_ancestor(container, it.node))
        };
        let is_alone = holds(field) && !holds(field + 1) && !holds(label.wrapping_sub(1));
        let is_larger = self.element(above).frame.height > self.element(below).frame.height + 1.0;
        let fits = above.role == Role::Text && self.could_name(above, label, TOUCHING);
        (is_alone && is_larger && fits).then_some(label)
    }

    /// A field with a hint of its own, in a line that ends with a button, has no label beside it.
    fn is_status_of_composer(&self, text: usize, index: usize) -> bool {
        let field = self.element(&self.items[index]);
        let is_outside = |item: &Item| {
            let frame = self.element(item).frame;
            (field.frame.y..field.frame.bottom()).contains(&frame.centre().y)
                && frame.intersection(&field.frame).is_none()
        };
        let is_button = |item: &Item| matches!(item.role, Role::Button | Role::Pressable);
        field.placeholder.is_some()
            && is_outside(&self.items[text])
            && self.items.get(index + 1).is_some_and(|next| is_button(next) && is_outside(next))
    }

    fn texts_around(&self, index: usize) -> impl Iterator<Item = usize> + use<'_> {
        let around = index.saturating_sub(NEIGHBOURS)..self.items.len().min(index + NEIGHBOURS + 1);
        let list = self.placement(self.items[index].node).list;
        around.filter(move |other| {
            let text = &self.items[*other];
            (text.role, text.part) == (Role::Text, Part::App)
                && self.placement(text.node).list == list
        })
    }

    /// Text that hugs the field before it is that field's help or error.
    fn could_name(&self, text: &Item, index: usize, distance: f64) -> bool {
        let (frame, label) = (self.element(text).frame, text.label.as_deref().unwrap_or_default());
        let hugs = |earlier: &Item| {
            let gap = frame.y - self.element(earlier).frame.bottom();
            earlier.role.is_text_input() && (0.0..distance).contains(&gap)
        };
        // A sentence, or a text that tests look for, is a message rather than a name.
        is_worded(label)
            && !label.ends_with(['.', '!'])
            && (distance == 0.0 || text.id.as_deref().is_none_or(is_generic_id))
            && label.chars().count() <= LONGEST_CAPTION
            && (frame.height <= TALLEST_CAPTION || distance == 0.0)
            && !self.items[index.saturating_sub(NEIGHBOURS)..index].iter().any(hugs)
    }
}

/// How far a text is from a field, if it stands where a label would. One that repeats the field's
/// own name may also stand after it.
fn distance(text: &Rect, field: &Rect, is_namesake: bool) -> Option<f64> {
    let is_level = (field.y..field.bottom()).contains(&text.centre().y);
    let is_aligned = (text.x - field.x).abs() <= INDENT;
    let (above, before) = (field.y - text.bottom(), field.x - text.right());
    match () {
        () if text.intersection(field).is_some() && (is_aligned || is_namesake) => Some(0.0),
        () if is_level && is_namesake => Some(GAP_ABOVE),
        () if is_level && (0.0..=GAP_BESIDE).contains(&before) => Some(GAP_ABOVE),
        () if is_aligned && (0.0..=GAP_ABOVE).contains(&above) => Some(above.max(TOUCHING)),
        () => None,
    }
}
