//! What a field holds, going by the keys that it was sent. A secure field never says.

use sim_model::{Key, KeyPress};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit<'a> {
    Insert(&'a str),
    /// A key that erases, or that moves the caret.
    Press(Key),
    /// Return or Tab, after which text may go elsewhere.
    Leave,
}

impl<'a> Edit<'a> {
    pub fn of_text(text: &'a str) -> Vec<Self> {
        let lines =
            text.split(['\n', '\r', '\t']).flat_map(|line| [Self::Leave, Self::Insert(line)]);
        lines.skip(1).filter(|edit| *edit != Self::Insert("")).collect()
    }

    /// `character` is what the key types, and `clipboard` what a shortcut would paste.
    pub fn of_key(press: &KeyPress, character: &'a str, clipboard: &'a str) -> Vec<Self> {
        match (press.key, press.modifiers.as_slice()) {
            (Key::V, [Key::META | Key::CONTROL]) => Self::of_text(clipboard),
            (key, _) if key.moves_focus() => vec![Self::Leave],
            (key, _) if character.chars().all(char::is_control) => vec![Self::Press(key)],
            _ => vec![Self::Insert(character)],
        }
    }
}

#[derive(Default)]
pub(super) struct FieldText {
    before_caret: String,
    after_caret: String,
}

impl FieldText {
    pub fn text(&self) -> String {
        format!("{}{}", self.before_caret, self.after_caret)
    }

    pub fn apply(&mut self, edit: Edit) {
        let Self { before_caret: before, after_caret: after } = self;
        match edit {
            Edit::Insert(text) => before.push_str(text),
            Edit::Press(Key::BACKSPACE) => _ = before.pop(),
            Edit::Press(Key::DELETE) if !after.is_empty() => _ = after.remove(0),
            Edit::Press(Key::RIGHT) if !after.is_empty() => before.push(after.remove(0)),
            Edit::Press(Key::LEFT) => before.pop().into_iter().for_each(|it| after.insert(0, it)),
            Edit::Press(Key::HOME) => after.insert_str(0, &std::mem::take(before)),
            Edit::Press(Key::END) => before.push_str(&std::mem::take(after)),
            Edit::Press(_) | Edit::Leave => {}
        }
    }
}
