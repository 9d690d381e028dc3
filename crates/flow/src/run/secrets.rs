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

/// For each of its characters, the ways that quoting and URLs spell it.
#[derive(Debug, PartialEq)]
struct Secret(Vec<Vec<String>>);

impl Secret {
    fn new(secret: &str) -> Self {
        let spellings = |character: char| {
            let plain = character.to_string();
            let percent: String = plain
                .bytes()
                .flat_map(|byte| format!("%{byte:02X}").into_bytes())
                .map(char::from)
                .collect();
            let mut all = vec![
                character.escape_debug().to_string(),
                text::escape(&plain, usize::MAX),
                percent.to_lowercase(),
                percent,
                plain.replace(' ', "+"),
                plain,
            ];
            all.sort();
            all.dedup();
            all
        };
        Self(secret.chars().map(spellings).collect())
    }

    /// How many bytes at the start of `text` spell it: whole, or as far as an ellipsis.
    fn length_in(&self, text: &str) -> Option<usize> {
        // The cut may fall inside an escape.
        let is_cut = |rest: &str| {
            let escape = rest
                .strip_prefix('%')
                .map(|it| it.trim_start_matches(|c: char| c == '%' || c.is_ascii_hexdigit()));
            escape.unwrap_or(rest).starts_with('…')
        };
        let (mut ends, mut cut) = (vec![0], None);
        for (count, spellings) in self.0.iter().enumerate() {
            if count >= SHORTEST {
                cut = ends.iter().copied().rfind(|end| is_cut(&text[*end..])).or(cut);
            }
            let further = ends.iter().flat_map(|&end| {
                let found = spellings.iter().filter(move |it| text[end..].starts_with(it.as_str()));
                found.map(move |spelling| end + spelling.len())
            });
            ends = further.collect();
            ends.sort_unstable();
            ends.dedup();
            if ends.is_empty() {
                return cut;
            }
        }
        ends.pop().filter(|end| *end > 0)
    }
}

#[derive(Debug, Default)]
pub struct Secrets(Vec<Secret>);

impl Secrets {
    pub fn add(&mut self, typed: &str) {
        let parts = typed.split(['\t', '\n']).filter(|part| part.chars().count() >= SHORTEST);
        for secret in parts.map(Secret::new) {
            if !self.0.contains(&secret) {
                self.0.push(secret);
            }
        }
    }

    pub fn hide(&self, text: &str) -> String {
        let (mut shown, mut rest) = (String::new(), text);
        while let Some(next) = rest.chars().next() {
            // The longest, so that no secret survives in part because it holds another.
            let hidden = self.0.iter().filter_map(|secret| secret.length_in(rest)).max();
            let (part, after) = rest.split_at(hidden.unwrap_or(next.len_utf8()));
            shown.push_str(if hidden.is_some() { MASK } else { part });
            rest = after;
        }
        shown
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
