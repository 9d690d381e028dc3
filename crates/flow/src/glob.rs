//! The patterns of a config's `flows`. They follow Java's rules, as Maestro's do, in which `**`
//! is any text and so `**/` needs a folder. No crate's globs agree with that.

use std::path::Path;

use regex::Regex;

#[derive(Debug)]
pub struct Glob(Regex);

impl Glob {
    /// The error says what is wrong with it.
    pub fn new(source: &str) -> Result<Self, &'static str> {
        let (mut regex, mut is_in_group) = (String::new(), false);
        let mut rest = source.chars().peekable();
        while let Some(character) = rest.next() {
            match character {
                '*' if rest.next_if_eq(&'*').is_some() => regex.push_str(".*"),
                '*' => regex.push_str("[^/]*"),
                '?' => regex.push_str("[^/]"),
                '[' => regex.push_str(&class(&mut rest)?),
                '{' if is_in_group => return Err("one `{` is inside another"),
                '{' => {
                    is_in_group = true;
                    regex.push_str("(?:");
                }
                ',' if is_in_group => regex.push('|'),
                '}' if is_in_group => {
                    is_in_group = false;
                    regex.push(')');
                }
                '\\' => regex.push_str(&literal(rest.next().ok_or("it ends in a backslash")?)),
                _ => regex.push_str(&literal(character)),
            }
        }
        if is_in_group {
            return Err("a `{` is not closed");
        }
        match Regex::new(&format!(r"(?s)\A{regex}\z")) {
            Ok(regex) => Ok(Self(regex)),
            Err(regex::Error::CompiledTooBig(_)) => Err("it is too long"),
            Err(_) => Err("a `[…]` is empty, or has a range that runs backwards"),
        }
    }

    pub fn matches(&self, relative: &Path) -> bool {
        self.0.is_match(&relative.to_string_lossy())
    }
}

/// `rest` begins after the `[`.
fn class(rest: &mut impl Iterator<Item = char>) -> Result<String, &'static str> {
    let mut members = String::new();
    loop {
        match rest.next().ok_or("a `[` is not closed")? {
            ']' => return Ok(format!("[[^/]&&[{members}]]")),
            '/' => return Err("a `[…]` holds a `/`"),
            '!' if members.is_empty() => members.push('^'),
            '-' => members.push('-'),
            member => members.push_str(&literal(member)),
        }
    }
}

fn literal(character: char) -> String {
    regex::escape(&character.to_string())
}
