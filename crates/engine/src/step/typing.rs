//! Types, reads the field back, and repairs it once. A secure field's text is never echoed.

use sim_model::{Element, Error, Observation, Result, text};

use super::Step;
use crate::{Hit, Input};

const ECHOED_CHARACTERS: usize = 500;
const MISMATCH: &str = "does not hold the text that was typed";

impl Step<'_> {
    /// Types at the caret. Gives a warning where the field holds something other than the text.
    pub async fn type_text(&mut self, typed: &str) -> Result<Option<String>> {
        self.send(Input::Text(typed.to_owned())).await?;
        let Some(before) = self.before.clone().filter(|_| self.can_read_back(typed)) else {
            return Ok(None);
        };
        self.settle().await?;
        let Ok(after) = self.look().await else { return Ok(None) };
        let Some(field) = self.receiving_field(&before, &after) else { return Ok(None) };
        let field = Hit::new(&after, field);
        let held = before.item(field.item.reference).map(|item| contents(before.element(item)));
        let (held, holds) = (held.unwrap_or_default(), contents(field.element()));
        if field.element().secure {
            // What it held is unknown, so it can be retyped only if it is known to have been empty.
            let was_empty = held.is_empty() && before.item(field.item.reference).is_some();
            return if was_empty { self.verify(field, typed).await } else { Ok(None) };
        }
        if holds != held && holds.contains(typed) {
            return Ok(None);
        }
        if holds == held {
            // Typing over a selection of the same text changes nothing either.
            let is_retyped = holds.contains(typed);
            return if is_retyped { Ok(None) } else { Err(mismatch(&field, typed)) };
        }
        // Retyping replaces the whole field, so it must be clear what the field should hold.
        // Where the platform shows a placeholder as the value, that has vanished by now.
        match holds.strip_prefix(held) {
            Some(_) => self.verify(field.clone(), &format!("{held}{typed}")).await,
            None if holds.chars().count() <= typed.chars().count() => {
                self.verify(field, typed).await
            }
            None => Ok(Some(reformatted(&field, typed))),
        }
    }

    /// Replaces what the focused `field` holds.
    pub async fn replace_text(&mut self, field: &Hit, wanted: &str) -> Result<Option<String>> {
        self.session.unless_lost(self.session.device().input().check_text(wanted)).await?;
        let characters = contents(field.element()).chars().count();
        // A secure field may hold text that it does not report.
        if characters > 0 || field.element().secure {
            self.send_to(field, Input::Clear(characters)).await?;
        }
        if !wanted.is_empty() {
            self.send_to(field, Input::Text(wanted.to_owned())).await?;
        }
        if !self.can_read_back(wanted) {
            return Ok(None);
        }
        match self.read_back(field).await? {
            Some(now) if wanted.is_empty() && now.element().placeholder.is_none() => {
                let holds = contents(now.element());
                Ok((!holds.is_empty()).then(|| {
                    format!(
                        "{} now shows {}, which may be its placeholder",
                        now.name(),
                        echo(&now, holds)
                    )
                }))
            }
            Some(now) => self.verify(now, wanted).await,
            None => Ok(Some(unreadable(field))),
        }
    }

    /// Return and Tab may submit the field or leave it, and then retyping would do harm.
    fn can_read_back(&self, typed: &str) -> bool {
        self.call.settles && !typed.contains(['\n', '\r', '\t'])
    }

    fn receiving_field<'o>(
        &self,
        before: &Observation,
        after: &'o Observation,
    ) -> Option<&'o sim_model::Item> {
        let mut changed = after.items().iter().filter(|item| {
            let element = after.element(item);
            let was = || before.item(item.reference).map(|was| &before.element(was).value);
            element.is_text_input() && was().is_some_and(|was| *was != element.value)
        });
        match (changed.next(), changed.next()) {
            (Some(only), None) => {
                Some(only).filter(|item| after.element(item).focused != Some(false))
            }
            (None, _) => self
                .session
                .focused_field(after)
                .filter(|item| after.element(item).focused.is_some()),
            // A code that is spread over several boxes.
            (Some(_), Some(_)) => None,
        }
    }

    async fn verify(&mut self, field: Hit, wanted: &str) -> Result<Option<String>> {
        match judge(field.element(), wanted) {
            Verdict::Exact => return Ok(None),
            Verdict::Formatted => return Ok(Some(reformatted(&field, wanted))),
            Verdict::Wrong if field.element().focused == Some(false) => {
                return Err(mismatch(&field, wanted));
            }
            Verdict::Wrong => {}
        }
        let first = contents(field.element());
        self.send_incidental(Input::Clear(first.chars().count())).await?;
        // A password must not be left on the clipboard.
        let again = if field.element().secure { Input::Text } else { Input::Paste };
        if !wanted.is_empty() {
            self.send_incidental(again(wanted.to_owned())).await?;
        }
        let Some(now) = self.read_back(&field).await? else { return Ok(Some(unreadable(&field))) };
        let is_deliberate =
            !first.is_empty() && contents(now.element()) == first && is_subsequence(first, wanted);
        match judge(now.element(), wanted) {
            Verdict::Exact => Ok(Some(format!(
                "{} first read {}, so the text was entered again",
                now.name(),
                echo(&field, first)
            ))),
            Verdict::Formatted => Ok(Some(reformatted(&now, wanted))),
            Verdict::Wrong if is_deliberate => Ok(Some(reformatted(&now, wanted))),
            Verdict::Wrong => Err(mismatch(&now, wanted)),
        }
    }

    async fn read_back(&mut self, field: &Hit) -> Result<Option<Hit>> {
        self.settle().await?;
        let Ok(seen) = self.look().await else { return Ok(None) };
        Ok(seen.item(field.item.reference).map(|item| Hit::new(&seen, item)))
    }
}

enum Verdict {
    Exact,
    /// The field added characters or changed their case, as masks and capitalisation do.
    Formatted,
    Wrong,
}

fn judge(field: &Element, wanted: &str) -> Verdict {
    let holds = contents(field);
    if field.secure {
        // Platforms give one bullet a character, one a UTF-16 unit, or no value at all.
        let lengths = [wanted.chars().count(), wanted.encode_utf16().count(), 0];
        return if lengths.contains(&holds.chars().count()) {
            Verdict::Exact
        } else {
            Verdict::Wrong
        };
    }
    match holds == wanted {
        true => Verdict::Exact,
        false if !wanted.is_empty() && is_subsequence(wanted, holds) => Verdict::Formatted,
        false => Verdict::Wrong,
    }
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars().flat_map(char::to_lowercase);
    part.chars().flat_map(char::to_lowercase).all(|wanted| rest.any(|c| c == wanted))
}

fn contents(field: &Element) -> &str {
    field
        .value
        .as_deref()
        .filter(|_| field.value != field.placeholder || field.handle.is_some())
        .unwrap_or_default()
}

fn echo(field: &Hit, value: &str) -> String {
    match field.element().secure {
        true => format!("{} hidden character(s)", value.chars().count()),
        false => text::quote_within(value, ECHOED_CHARACTERS),
    }
}

fn reformatted(field: &Hit, wanted: &str) -> String {
    let holds = echo(field, contents(field.element()));
    format!(
        "{} formats its input: {} was typed, and it holds {holds}",
        field.name(),
        echo(field, wanted)
    )
}

fn unreadable(field: &Hit) -> String {
    format!("{} could not be read back", field.name())
}

/// Whether typing failed only in that the field, read back, held something else.
pub fn is_typing_mismatch(error: &Error) -> bool {
    error.message.ends_with(MISMATCH)
}

fn mismatch(field: &Hit, wanted: &str) -> Error {
    let holds = echo(field, contents(field.element()));
    Error::failed(
        format!("{} {MISMATCH}", field.name()),
        "Check that the field accepts this text; if nothing arrives, run `agent-simulator doctor --self-test`.",
    )
    .with_evidence([format!("typed: {}", echo(field, wanted)), format!("holds: {holds}")])
}
