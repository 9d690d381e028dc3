//! Follows what is typed, by whatever route, and tells the redactor of all that may be secret.

use std::sync::Arc;

use sim_model::{Key, KeyPress, Observation, Ref};

use super::Session;
use crate::record::Standing;
use crate::{Hit, Input, Secrecy, SentInput};

#[derive(Default)]
pub(super) struct Typing {
    entry: Entry,
    /// What a caller last put on the device's clipboard, which a shortcut would paste.
    clipboard: String,
}

/// What has gone into one field.
#[derive(Default)]
struct Entry {
    field: Option<Ref>,
    whole: String,
    /// Its end, since the field was last tapped or seen empty. The app may have dropped the rest.
    latest: String,
    is_erasing: bool,
    /// What was on the screen before it began.
    public: String,
    secrecy: Secrecy,
}

impl Session {
    /// Masks a text from now on, such as a variable that a flow has not typed yet.
    pub fn keep_secret(&self, text: &str) {
        let secrecy = Secrecy::default();
        secrecy.set(Standing::Secret);
        self.shared.record.redactor.add(text, &self.public_text(), &secrecy);
    }

    pub(crate) fn note_clipboard(&self, text: &str) {
        text.clone_into(&mut self.typing.lock().clipboard);
    }

    pub(super) fn note_touch(&self) {
        let entry = &mut self.typing.lock().entry;
        // A tap on an eye button leaves a password where it was.
        if entry.field.is_some() { entry.latest.clear() } else { *entry = Entry::default() }
    }

    /// Called before the input is sent, since the app may repeat it at once. `is_current` says that
    /// the reading from which its field was taken still holds.
    pub(crate) fn note_typing(&self, sent: &mut SentInput, is_current: bool) {
        let mut typing = self.typing.lock();
        let Typing { entry, clipboard } = &mut *typing;
        let pieces = match &sent.input {
            Input::Text(text) | Input::Paste(text) => vec![text.clone()],
            Input::Keys(presses) => presses.iter().map(|it| typed_by(it, clipboard)).collect(),
            Input::Clear(_) | Input::Button(_) => return *entry = Entry::default(),
            _ => return,
        };
        let standing = standing_of(sent, &pieces.concat(), is_current);
        for piece in pieces.iter().flat_map(|piece| piece.split_inclusive(moves_on)) {
            let text = piece.trim_end_matches(moves_on);
            if !text.is_empty() {
                self.go_on(entry, sent.hit.as_ref(), standing);
                self.enter(entry, text);
                sent.secrecy = entry.secrecy.clone();
            }
            if piece.ends_with(moves_on) {
                *entry = Entry::default();
            }
        }
        if sent.secrecy.standing() == Standing::Doubtful {
            self.read_tree_soon();
        }
    }

    /// Begins another entry, unless this is more of the same.
    fn go_on(&self, entry: &mut Entry, field: Option<&Hit>, standing: Standing) {
        let (was, reference) = (entry.secrecy.standing(), field.and_then(Hit::reference));
        let has_moved =
            standing == Standing::Public || entry.field.zip(reference).is_some_and(|(a, b)| a != b);
        match was {
            Standing::Doubtful => entry.secrecy.set(standing),
            Standing::Secret if !has_moved => {}
            _ if standing == Standing::Public => *entry = Entry::default(),
            _ => {
                *entry = Entry { public: self.public_text(), ..Entry::default() };
                entry.secrecy.set(standing);
            }
        }
        if standing == Standing::Secret {
            entry.field = reference;
        }
        let is_empty = |it: &Hit| it.observation.tree.knows.focus && it.element().value.is_none();
        if field.is_some_and(is_empty) && self.has_read_since_input() {
            entry.latest.clear();
        }
    }

    fn enter(&self, entry: &mut Entry, text: &str) {
        let (redactor, secrecy) = (&self.shared.record.redactor, &entry.secrecy);
        if !secrecy.is_hidden() {
            return;
        }
        let (is_erasing, is_keystroke) = (text == BACKSPACE, text.chars().nth(1).is_none());
        for typed in [&mut entry.whole, &mut entry.latest] {
            // What stood there when the erasing began may have been sent, so it stays masked.
            if is_keystroke && (entry.is_erasing || !is_erasing) {
                redactor.remove(typed, secrecy);
            }
            if is_erasing { _ = typed.pop() } else { typed.push_str(text) }
        }
        entry.is_erasing = is_erasing;
        let own = if is_keystroke { "" } else { text };
        for typed in [&entry.whole, &entry.latest, own] {
            redactor.add(typed, &entry.public, secrecy);
        }
    }

    /// Text that has arrived in a plain field was no secret after all.
    pub(super) fn settle_doubts(&self, previous: Option<&Observation>, seen: &Arc<Observation>) {
        let essence = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        self.shared.record.redactor.settle_doubts(|typed| {
            seen.items().iter().filter(|item| item.role.is_text_input()).any(|item| {
                let (field, typed) = (seen.element(item), (typed, essence(typed)));
                let held =
                    previous.and_then(|old| old.element(old.item(item.reference)?).value.as_ref());
                let ends_with_it = |value: &String| {
                    value.ends_with(typed.0)
                        || (!typed.1.is_empty() && essence(value).ends_with(&typed.1))
                };
                let has_arrived = field.focused.unwrap_or(held != field.value.as_ref());
                !field.secure && has_arrived && field.value.as_ref().is_some_and(ends_with_it)
            })
        });
    }

    fn public_text(&self) -> String {
        let project = self.shared.config.project.as_ref().map(|it| it.display().to_string());
        let screen = self.latest().map(|seen| seen.snapshot(&self.info().name));
        [project, screen, Some(self.info().id.clone())].map(Option::unwrap_or_default).join("\n")
    }
}

const BACKSPACE: &str = "\u{8}";

fn moves_on(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\t')
}

fn typed_by(press: &KeyPress, clipboard: &str) -> String {
    match (press.key, press.modifiers.as_slice()) {
        (Key::BACKSPACE, _) => BACKSPACE.to_owned(),
        (Key::V, [Key::META | Key::CONTROL]) => clipboard.to_owned(),
        (key, _) if key.moves_focus() => "\n".to_owned(),
        _ => press.character().map(String::from).unwrap_or_default(),
    }
}

fn standing_of(sent: &SentInput, typed: &str, is_current: bool) -> Standing {
    let has_secure_field = |seen: &Arc<Observation>| seen.tree.iter().any(|(_, it)| it.secure);
    let may_be_secure = || sent.screen.as_ref().is_none_or(has_secure_field);
    match &sent.hit {
        Some(field) if field.element().secure => Standing::Secret,
        _ if !is_current => Standing::Doubtful,
        Some(_) if !typed.trim_end().contains(moves_on) => Standing::Public,
        _ if may_be_secure() => Standing::Doubtful,
        _ => Standing::Public,
    }
}
