//! Works out which element a piece of input reaches, without reading the device.

use sim_device::Gesture;
use sim_model::{Item, Observation};

use super::Session;
use crate::{Deed, Hit, Input};

impl Session {
    /// What the input would reach, going by the latest reading.
    pub fn hit_by(&self, input: &Input) -> Option<Hit> {
        let observation = self.latest()?;
        let item = match (input.touch(), input) {
            (Some(at), _) => observation.item_at(observation.screen.locate(at)),
            (None, Input::Button(_) | Input::HideKeyboard) => None,
            (None, _) => self.focused_field(&observation),
        };
        Some(Hit::new(&observation, item?))
    }

    pub(crate) fn focused_field<'a>(&self, seen: &'a Observation) -> Option<&'a Item> {
        let mut fields = seen.items().iter().filter(|item| seen.element(item).is_text_input());
        let guess = || seen.item((*self.last_tapped_field.lock())?);
        let reported = fields.find(|item| seen.element(item).focused == Some(true));
        reported.or_else(|| guess().filter(|item| seen.element(item).focused.is_none()))
    }

    /// Keeps the guess at the focus, and drops it on anything that may have moved the focus.
    pub(crate) fn note_deed(&self, deed: &Deed) {
        let moves_on = |character: char| matches!(character, '\n' | '\t');
        let field = deed.hit.as_ref().filter(|hit| hit.element().is_text_input());
        let guess = match &deed.input {
            Input::Gesture(Gesture::Tap { .. }) => field.map(|hit| hit.item.reference),
            Input::Text(text) if text.contains(moves_on) => None,
            Input::Keys(presses) if presses.iter().any(|press| press.key.moves_focus()) => None,
            Input::Button(_) | Input::HideKeyboard => None,
            _ => return,
        };
        *self.last_tapped_field.lock() = guess;
    }
}
