//! Keystrokes join into text, and a secret becomes a variable whose value is never written.

use sim_engine::{Hit, Secrecy, SentInput};
use sim_model::matching::is_generic_id;
use sim_model::{Key, KeyPress};

use super::{Draft, Line};
use crate::literal::{PRESSES, Press};

pub(super) struct Variable {
    pub name: String,
    /// Text that was hidden in doubt is written out once the screen has shown it.
    pub secrecy: Secrecy,
}

impl Draft {
    pub(super) fn press(&mut self, press: &KeyPress, sent: &SentInput) {
        if let Some(character) = press.character().filter(|character| !character.is_control()) {
            return self.type_in(&character.to_string(), sent);
        }
        match (press.key, self.steps.last_mut()) {
            _ if !press.modifiers.is_empty() => self.miss("a keyboard shortcut"),
            (Key::BACKSPACE, Some(Line::Typed { text, .. }))
                if text.ends_with(|c: char| c.is_ascii()) =>
            {
                text.pop();
                self.steps
                    .pop_if(|step| matches!(step, Line::Typed { text, .. } if text.is_empty()));
            }
            (Key::BACKSPACE, Some(Line::Erased(count))) => *count += 1,
            (Key::BACKSPACE, _) => self.steps.push(Line::Erased(1)),
            (key, _) => self.press_named(Press::Key(key)),
        }
    }

    pub(super) fn press_named(&mut self, press: Press) {
        match PRESSES.iter().find(|(_, known)| *known == press) {
            Some((name, _)) => self.write("pressKey", name),
            None => self.miss("a key that flows have no name for"),
        }
    }

    pub(super) fn type_in(&mut self, typed: &str, sent: &SentInput) {
        let name = sent.secrecy.is_hidden().then(|| self.variable_for(sent.hit.as_ref()));
        let new = name.map(|name| Variable { name, secrecy: sent.secrecy.clone() });
        match self.steps.last_mut() {
            // The reading may lag behind the focus, so one secret keystroke hides the whole text.
            Some(Line::Typed { text, variable }) => {
                text.push_str(typed);
                *variable = variable.take().filter(|it| it.secrecy.is_hidden()).or(new);
            }
            _ => self.steps.push(Line::Typed { text: typed.to_owned(), variable: new }),
        }
    }

    fn variable_for(&self, field: Option<&Hit>) -> String {
        let item = field.filter(|hit| hit.element().secure).and_then(Hit::item);
        let name = item
            .and_then(|it| it.id.as_ref().filter(|id| !is_generic_id(id)).or(it.label.as_ref()));
        let name = name.and_then(|name| name.rsplit('/').next()).unwrap_or_default();
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase();
        let name = if name.starts_with(char::is_alphabetic) { name } else { "SECRET".into() };
        let taken: Vec<_> = self.steps.iter().filter_map(Line::secret).collect();
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let is_free = |name: &String| taken.iter().all(|(other, _)| other != name);
        std::iter::once(name.clone()).chain(numbered).find(is_free).unwrap_or_default()
    }
}
