//! A run of typing, with the slips that were mended in it.

use sim_engine::{Edit, FieldText, Hit};
use sim_model::{Key, Ref, Role};

use super::keys::name_of;
use super::secrets::Variable;
use crate::yaml_writer::{entry, map};

#[derive(Default)]
pub(super) struct Typed {
    text: FieldText,
    /// The field of one line that holds this text and nothing else.
    fills: Option<Ref>,
    /// It may have taken the place of a selection, which a replay must then lose too.
    replaces: bool,
    pub variable: Option<Variable>,
}

impl Typed {
    pub fn in_empty(field: Option<&Hit>) -> Self {
        // Home and End stop where a line wraps.
        let field = field.filter(|field| field.element().role != Role::TextArea);
        Self { fills: field.and_then(Hit::reference), ..Self::default() }
    }

    pub fn over_selection() -> Self {
        Self { replaces: true, ..Self::default() }
    }

    pub fn text(&self) -> String {
        self.text.text()
    }

    /// Whether it is all that `field` holds, and can be edited from end to end.
    pub fn fills(&self, field: Option<&Hit>) -> bool {
        let is_same = self.fills.is_some() && self.fills == field.and_then(Hit::reference);
        self.text.can_follow(Key::HOME, is_same)
    }

    pub fn insert(&mut self, text: &str) {
        self.text.apply(Edit::Insert(text));
    }

    /// Says whether the key stayed within this text, and so needs no step of its own.
    pub fn follow(&mut self, key: Key, field: Option<&Hit>) -> bool {
        let is_needed = self.replaces && self.text().chars().nth(1).is_none();
        !is_needed
            && self.text.can_follow(key, self.fills(field))
            && self.text.apply(Edit::Press(key))
    }

    pub fn clear(&mut self) {
        self.text = FieldText::default();
    }

    pub fn forget_caret(&mut self) {
        self.text.apply(Edit::Press(Key::END));
    }

    /// Types `value`, which stands for the text, and puts the caret back where it was left.
    pub fn commands(&self, value: String) -> Vec<String> {
        let input = (!self.text().is_empty()).then(|| entry("inputText", &value));
        let left = name_of(&Key::LEFT.into()).map(|name| entry("pressKey", &name));
        let back = left.and_then(|left| match self.text.after_caret() {
            0 => None,
            1 => Some(left),
            times => {
                let pairs = [("times", times.to_string()), ("commands", format!("\n  - {left}"))];
                Some(entry("repeat", &map(&pairs)))
            }
        });
        input.into_iter().chain(back).collect()
    }
}
