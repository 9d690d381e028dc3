//! Works out which element a piece of input reaches, without reading the device.

use std::sync::{Arc, Weak};

use sim_device::Gesture;
use sim_model::{Item, Observation, Ref};

use super::Session;
use crate::{Hit, Input, SentInput};

/// The latest input that may have moved the keyboard to another field.
#[derive(Clone, Default)]
pub(super) struct FocusMove {
    tapped_field: Option<Ref>,
    /// The reading from before it, whose word on the focus no longer holds.
    outdated: Weak<Observation>,
}

impl Session {
    /// What the input would reach, going by the latest reading.
    pub fn hit_by(&self, input: &Input) -> Option<Hit> {
        let observation = self.latest()?;
        let item = match (input.touch(), input) {
            (Some(at), _) => observation.item_at(observation.screen.locate(at)),
            (None, Input::Button(_) | Input::HideKeyboard | Input::ScrollBy { .. }) => None,
            (None, _) => self.field_with_keyboard(&observation),
        };
        Some(Hit::new(&observation, item?.node))
    }

    /// A person types sooner than the tree is read again. Naming the field that they have just left
    /// would show a password in the timeline.
    fn field_with_keyboard<'a>(&self, latest: &'a Observation) -> Option<&'a Item> {
        let FocusMove { tapped_field, outdated } = self.focus_move.lock().clone();
        let tapped = tapped_field.and_then(|reference| latest.item(reference));
        let is_secure = tapped.is_some_and(|item| latest.element(item).secure);
        if is_secure || std::ptr::eq(outdated.as_ptr(), latest) {
            return tapped;
        }
        self.focused_field(latest)
    }

    pub(super) fn may_focus_have_moved(&self) -> bool {
        let latest = self.latest();
        latest.is_none_or(|it| std::ptr::eq(self.focus_move.lock().outdated.as_ptr(), &*it))
    }

    pub(crate) fn focused_field<'a>(&self, seen: &'a Observation) -> Option<&'a Item> {
        let mut fields = seen.items().iter().filter(|item| seen.takes_value(item));
        let guess = || seen.item(self.focus_move.lock().tapped_field?);
        let reported = fields.find(|item| seen.element(item).focused == Some(true));
        reported.or_else(|| guess().filter(|_| !seen.tree.knows.focus))
    }

    /// Keeps the guess at the focus, and drops it on anything that may have moved the focus.
    pub(crate) fn note_sent(&self, sent: &SentInput) {
        if sent.input.touch().is_some() {
            self.note_touch();
        }
        let moves_on = |character: char| matches!(character, '\n' | '\t');
        let field = sent.hit.as_ref().filter(|hit| hit.element().is_text_input());
        let tapped_field = match &sent.input {
            Input::Gesture(Gesture::Tap { .. }) => field.and_then(Hit::reference),
            Input::Text(text) if text.contains(moves_on) => None,
            Input::Keys(presses) if presses.iter().any(|press| press.key.moves_focus()) => None,
            Input::Button(_) | Input::HideKeyboard => None,
            _ => return,
        };
        let outdated = self.latest().as_ref().map(Arc::downgrade).unwrap_or_default();
        *self.focus_move.lock() = FocusMove { tapped_field, outdated };
    }
}
