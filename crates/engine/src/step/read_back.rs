//! Judges what a field holds against what was typed. A secure field's text is never echoed.

use sim_model::{Element, Error, Item, text};

use crate::Hit;

const ECHOED_CHARACTERS: usize = 500;

pub enum Verdict {
    Exact,
    /// The field added characters or changed their case, as masks and capitalisation do.
    Formatted,
    /// A secure field that reports nothing, which on some platforms it never does.
    Unknown,
    Wrong,
}

/// Return and Tab may submit the field or leave it, and then retyping would do harm.
pub fn may_submit(typed: &str) -> bool {
    typed.contains(['\n', '\r', '\t'])
}

/// The name of another field that changed while the one that was meant did not.
pub fn field_changed_instead(meant: &Hit, now: &Hit) -> Option<String> {
    let (before, after) = (&meant.observation, &now.observation);
    let has_changed = |item: &&Item| {
        let was = before.item(item.reference).map(|was| contents(before.element(was)));
        after.element(item).is_text_input()
            && was.is_some_and(|was| was != contents(after.element(item)))
    };
    let is_in_doubt = !after.tree.knows.focus && !now.item().is_some_and(|item| has_changed(&item));
    after.items().iter().find(has_changed).filter(|_| is_in_doubt).map(|item| after.name(item))
}

/// As when a number's field drops dashes and spaces. A lost letter or digit is lost meaning.
pub fn lost_only_punctuation(holds: &str, wanted: &str) -> bool {
    let essence: String = wanted.chars().filter(|c| c.is_alphanumeric()).collect();
    !holds.is_empty() && is_subsequence(holds, wanted) && is_subsequence(&essence, holds)
}

pub fn judge(field: &Element, wanted: &str) -> Verdict {
    let holds = contents(field);
    if field.secure {
        // Platforms give one bullet a character, one a UTF-16 unit, or no value at all.
        let lengths = [wanted.chars().count(), wanted.encode_utf16().count()];
        return match holds.chars().count() {
            length if lengths.contains(&length) => Verdict::Exact,
            0 => Verdict::Unknown,
            _ => Verdict::Wrong,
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

pub fn contents(field: &Element) -> &str {
    field.value.as_deref().unwrap_or_default()
}

pub fn echo(field: &Hit, value: &str) -> String {
    match field.element().secure {
        true => format!("{} hidden character(s)", value.chars().count()),
        false => text::quote_within(value, ECHOED_CHARACTERS),
    }
}

pub fn reformatted(field: &Hit, wanted: &str) -> String {
    let holds = echo(field, contents(field.element()));
    format!(
        "{} formats its input: {} was typed, and it holds {holds}",
        field.name(),
        echo(field, wanted)
    )
}

pub fn unreadable(field: &Hit) -> String {
    format!("{} could not be read back", field.name())
}

pub fn mismatch(field: &Hit, wanted: &str) -> Error {
    let holds = echo(field, contents(field.element()));
    Error::failed(
        format!("{} does not hold the text that was typed", field.name()),
        "Check that the field accepts this text; if nothing arrives, run `agent-simulator doctor --self-test`.",
    )
    .with_evidence([format!("typed: {}", echo(field, wanted)), format!("holds: {holds}")])
}
