//! Writes YAML that reads back as exactly the text given, and is plain wherever it can be.

use std::fmt::Write;

use sim_model::Ratio;

pub type Pairs = Vec<(&'static str, String)>;

/// Text that must not be taken for an expression.
pub fn text(text: &str) -> String {
    let text = text.replace("${", "\\${");
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " -_./@!?'".contains(c))
        // Other tools read these as something else than text.
        && !["null", "true", "false", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    if is_plain {
        return text;
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        let is_unseen = character.is_control()
            || (character.is_whitespace() && character != ' ')
            || matches!(character, '\u{feff}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
        let _ = match character {
            '"' | '\\' => write!(quoted, "\\{character}"),
            '\n' => write!(quoted, "\\n"),
            _ if is_unseen => write!(quoted, "\\u{:04X}", u32::from(character)),
            _ => write!(quoted, "{character}"),
        };
    }
    quoted + "\""
}

/// In whole percentages, which is all that Maestro reads.
pub fn point(at: Ratio) -> String {
    format!("{:.0}%, {:.0}%", at.x() * 100.0, at.y() * 100.0)
}

/// What follows a key's colon. A lone `text` is written as Maestro's shorthand.
pub fn map(pairs: &[(&str, String)]) -> String {
    match pairs {
        [("text", text)] => text.clone(),
        _ => pairs
            .iter()
            .map(|(key, value)| format!("\n{}", entry(key, value)))
            .collect::<String>()
            .replace('\n', "\n  "),
    }
}

/// The same on one line, with every text in quotes.
pub fn inline(pairs: &[(&str, String)]) -> String {
    let quoted = |value: &String| match value.starts_with(char::is_alphabetic) {
        true => format!("\"{value}\""),
        false => value.clone(),
    };
    let entries: Vec<_> = pairs.iter().map(|(key, value)| entry(key, &quoted(value))).collect();
    format!("{{ {} }}", entries.join(", "))
}

pub fn entry(key: &str, value: &str) -> String {
    format!("{key}:{}{value}", if value.starts_with('\n') { "" } else { " " })
}
