//! Keeps what was typed into a secure field out of everything that a run shows, even where the app
//! repeats it in a log or on the screen.

use sim_engine::Hit;
use sim_model::{Error, Observation, text};

use crate::outcome::{Failure, StepOutcome};

pub const MASK: &str = "••••";
/// Shorter text occurs everywhere by chance, and masking it there would give it away.
const SHORTEST: usize = 4;

/// `field` has the keyboard, if that is known; `seen` is the screen, if it could be read.
pub fn may_be_secret(text: &str, field: Option<&Hit>, seen: Option<&Observation>) -> bool {
    let may_move_on = text.trim_end().contains(['\t', '\n']);
    match field {
        Some(field) if field.element().secure => true,
        Some(_) if !may_move_on => false,
        _ => seen.is_none_or(|seen| seen.tree.iter().any(|(_, element)| element.secure)),
    }
}

#[derive(Debug, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    pub fn add(&mut self, typed: &str) {
        for secret in typed.split(['\t', '\n']).filter(|part| part.chars().count() >= SHORTEST) {
            let spellings = [text::quote_within(secret, usize::MAX), format!("{secret:?}")];
            let unquoted = spellings.map(|quoted| quoted[1..quoted.len() - 1].to_owned());
            self.0.extend(
                unquoted.into_iter().chain([text::escape(secret, usize::MAX), secret.into()]),
            );
        }
        // Longest first, so that no secret survives in part because it holds another.
        self.0.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        self.0.dedup();
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
    }

    fn hide_all<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| *text = self.hide(text));
    }

    pub fn hide_in_error(&self, mut error: Error) -> Error {
        self.hide_all(error.evidence.iter_mut().chain([&mut error.message, &mut error.next_step]));
        error
    }

    pub fn hide_in_step(&self, step: &mut StepOutcome) {
        let target = step.target.as_mut().map(|target| &mut target.description);
        self.hide_all(step.notes.iter_mut().chain(target).chain([&mut step.title]));
        step.error = step.error.take().map(|error| self.hide_in_error(error));
    }

    pub fn hide_in_failure(&self, failure: &mut Failure) {
        self.hide_all(
            failure.logs.iter_mut().chain(&mut failure.snapshot).chain([&mut failure.title]),
        );
        failure.error = self.hide_in_error(failure.error.clone());
    }
}
