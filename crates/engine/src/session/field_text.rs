//! What a field holds, going by the keys that it was sent.

use sim_device::FocusedText;
use sim_model::{Key, KeyPress};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit<'a> {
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
        match press.key {
            _ if press.is_shortcut(Key::V) => Self::of_text(clipboard),
            key if key.moves_focus() => vec![Self::Leave],
            key if character.chars().all(char::is_control) => vec![Self::Press(key)],
            _ => vec![Self::Insert(character)],
        }
    }
}

#[derive(Default)]
pub struct FieldText {
    before_caret: String,
    selected: String,
    after_caret: String,
}

impl From<FocusedText> for FieldText {
    fn from(FocusedText { before, selected, after }: FocusedText) -> Self {
        Self { before_caret: before, selected, after_caret: after }
    }
}

impl FieldText {
    /// The text with its caret at each place, from the end back.
    pub fn with_each_caret(text: &str) -> impl Iterator<Item = Self> {
        let places = text.char_indices().map(|(at, _)| at).chain([text.len()]).rev();
        places.map(|at| Self {
            before_caret: text[..at].into(),
            selected: String::new(),
            after_caret: text[at..].into(),
        })
    }

    pub fn text(&self) -> String {
        format!("{}{}{}", self.before_caret, self.selected, self.after_caret)
    }

    /// How many characters lie between the caret and the end.
    pub fn after_caret(&self) -> usize {
        self.after_caret.chars().count()
    }

    /// Whether `key` is sure to do in the field what it does here. Unless `is_whole`, the field may
    /// hold more text on either side.
    pub fn can_follow(&self, key: Key, is_whole: bool) -> bool {
        // Beyond Latin, one press may cross several characters, such as an emoji's or an accent's.
        let is_one_press = |character: char| !character.is_control() && character < '\u{300}';
        match key {
            Key::BACKSPACE | Key::LEFT => self.before_caret.ends_with(is_one_press),
            Key::DELETE | Key::RIGHT => self.after_caret.starts_with(is_one_press),
            Key::HOME | Key::END => is_whole && self.text().chars().all(is_one_press),
            _ => false,
        }
    }

    /// Says whether the caret's place is still known.
    pub fn apply(&mut self, edit: Edit) -> bool {
        let Self { before_caret: before, selected, after_caret: after } = self;
        match edit {
            Edit::Insert(_) => selected.clear(),
            Edit::Press(Key::BACKSPACE | Key::DELETE) if !selected.is_empty() => {
                selected.clear();
                return true;
            }
            _ => before.push_str(&std::mem::take(selected)),
        }
        match edit {
            Edit::Insert(text) => before.push_str(text),
            Edit::Press(Key::BACKSPACE) => _ = before.pop(),
            Edit::Press(Key::DELETE) if !after.is_empty() => _ = after.remove(0),
            Edit::Press(Key::RIGHT) if !after.is_empty() => before.push(after.remove(0)),
            Edit::Press(Key::LEFT) => before.pop().into_iter().for_each(|it| after.insert(0, it)),
            Edit::Press(Key::HOME) => after.insert_str(0, &std::mem::take(before)),
            Edit::Press(Key::END) => before.push_str(&std::mem::take(after)),
            Edit::Press(Key::DELETE | Key::RIGHT) => {}
            Edit::Press(_) | Edit::Leave => return false,
        }
        true
    }
}
