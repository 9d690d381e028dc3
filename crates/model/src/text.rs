//! App text is quoted and escaped wherever it is shown, so that it cannot pass for a line of ours.

use std::fmt::Write;

/// What a secret shows as.
pub const MASK: &str = "••••";
const SHOWN_CHARACTERS: usize = 160;

/// One line in double quotes, cut short with an ellipsis where it is long.
pub fn quote(text: &str) -> String {
    quote_within(text, SHOWN_CHARACTERS)
}

pub fn quote_within(text: &str, characters: usize) -> String {
    format!("\"{}\"", escape(text, characters).replace('"', "\\\""))
}

/// One line without quotes, for text that follows a prefix of ours.
pub fn escape(text: &str, characters: usize) -> String {
    let mut line = String::new();
    for (count, character) in text.chars().filter(|c| !is_direction_mark(*c)).enumerate() {
        match character {
            _ if count == characters => return line + "…",
            '\\' => line.push_str("\\\\"),
            '\n' => line.push_str("\\n"),
            '\t' => line.push_str("\\t"),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                let _ = write!(line, "\\u{:04x}", u32::from(character));
            }
            _ => line.push(character),
        }
    }
    line
}

/// A name as it stands if it is one plain word, else quoted.
pub fn word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.:/".contains(c);
    let fits = (1..=SHOWN_CHARACTERS).contains(&text.len());
    if fits && text.chars().all(is_plain) { text.to_owned() } else { quote(text) }
}

/// iOS wraps names in these, and they could reorder the rest of a line.
fn is_direction_mark(character: char) -> bool {
    matches!(character, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
