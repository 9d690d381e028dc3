//! Every text that one secure field may hold. Where the app does not say, a touch may have put the
//! caret anywhere, so an edit is tried at each place and all the results are masked.

use std::collections::BTreeSet;

use sim_device::FocusedText;

use super::field_text::{Edit, FieldText};
use crate::record::SecrecyState::{Doubtful, Secret};
use crate::{Redactor, Secrecy};

const MOST_GUESSES: usize = 256;
/// Of all guesses together, since each slows the masking of every text.
const MOST_GUESSED_BYTES: usize = 4096;
/// The shortest text that the redactor masks.
const RUN: usize = 4;

pub(super) struct SecureField {
    /// Never empty. The likeliest comes first.
    guesses: Vec<FieldText>,
    knows_caret: bool,
    /// What the latest edit gave the redactor.
    stages: Vec<(String, Secrecy)>,
}

impl Default for SecureField {
    fn default() -> Self {
        Self { guesses: vec![FieldText::default()], knows_caret: true, stages: Vec::new() }
    }
}

impl SecureField {
    pub fn lose_caret(&mut self) {
        self.knows_caret = false;
        self.stages.clear();
    }

    /// Takes the app's word for it.
    pub fn learn(&mut self, held: FocusedText, public: &str, redactor: &Redactor) {
        let held = FieldText::from(held);
        let text = held.text();
        if self.stages.iter().all(|(stage, _)| *stage != text) {
            mask(text, true, public, redactor);
        }
        (self.guesses, self.knows_caret) = (vec![held], true);
    }

    /// Drops the guesses that its bullets rule out. In the midst of typing, those may lag.
    pub fn note_length(&mut self, bullets: usize) {
        let fits = |guess: &FieldText| guess.text().chars().count() == bullets;
        if !self.knows_caret && self.guesses.iter().any(fits) {
            self.guesses.retain(fits);
        }
    }

    pub fn drop_stages(&mut self, redactor: &Redactor) {
        self.stages.drain(..).for_each(|(text, secrecy)| redactor.remove(&text, &secrecy));
    }

    pub fn edit(&mut self, edit: Edit, public: &str, redactor: &Redactor) {
        if !self.knows_caret {
            self.try_each_caret(public, redactor);
        }
        self.knows_caret = true;
        for guess in &mut self.guesses {
            self.knows_caret &= guess.apply(edit);
        }
        let texts = self.texts();
        let is_sure = texts.len() == 1;
        self.stages =
            texts.into_iter().filter_map(|it| mask(it, is_sure, public, redactor)).collect();
    }

    fn texts(&self) -> Vec<String> {
        let mut seen = BTreeSet::new();
        self.guesses.iter().map(FieldText::text).filter(|it| seen.insert(it.clone())).collect()
    }

    fn try_each_caret(&mut self, public: &str, redactor: &Redactor) {
        let texts = self.texts();
        let longest = texts.iter().map(String::len).max().unwrap_or_default();
        let most = (MOST_GUESSED_BYTES / longest.max(1)).clamp(1, MOST_GUESSES);
        let mut guesses = texts.iter().flat_map(|text| FieldText::with_each_caret(text));
        self.guesses = guesses.by_ref().take(most).collect();
        // All of it may have been selected.
        self.guesses.push(FieldText::default());
        if guesses.next().is_some() {
            // With too many to follow, its pieces are masked wherever they end up.
            let mut seen = BTreeSet::new();
            let runs = texts.iter().flat_map(|text| runs_of(text));
            for run in runs.filter(|run| seen.insert(*run)).take(MOST_GUESSES) {
                mask(run.into(), false, public, redactor);
            }
        }
    }
}

fn runs_of(text: &str) -> impl Iterator<Item = &str> {
    let places = || text.char_indices().map(|(at, _)| at).chain([text.len()]);
    places().zip(places().skip(RUN)).map(|(start, end)| &text[start..end])
}

/// A guess is doubtful, so that a full redactor forgets it before any real secret.
fn mask(
    text: String,
    is_sure: bool,
    public: &str,
    redactor: &Redactor,
) -> Option<(String, Secrecy)> {
    text.chars().nth(RUN - 1)?;
    let secrecy = Secrecy::new(if is_sure { Secret } else { Doubtful });
    redactor.add(&text, public, &secrecy);
    Some((text, secrecy))
}
