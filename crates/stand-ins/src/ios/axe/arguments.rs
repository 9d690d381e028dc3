//! Reads a command line by Swift ArgumentParser's rules, and fails in its words.

use std::collections::BTreeMap;
use std::ops::RangeBounds;

use crate::{Exit, Outcome};

pub(super) fn usage(message: impl AsRef<str>) -> Exit {
    Exit::new(64, format!("Error: {}", message.as_ref()))
}

#[derive(Default)]
pub(super) struct Arguments {
    options: BTreeMap<String, Vec<String>>,
    pub positional: Option<String>,
}

impl Arguments {
    /// In `spec`, `--name=` takes a value, `--name` is a flag and `_` is a positional argument.
    pub fn parse(spec: &str, words: &[String]) -> Outcome<Self> {
        let accepts = |entry: &str| spec.split(' ').any(|known| known == entry);
        let mut parsed = Self::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            if accepts(&format!("{word}=")) {
                // A negative number reads as another option.
                let value = words.next().filter(|value| !value.starts_with('-'));
                let missing = || usage(format!("Missing value for '{}'", placeholder(word)));
                let value = value.ok_or_else(missing)?.clone();
                parsed.options.entry(word.clone()).or_default().push(value);
            } else if word.starts_with('-') && accepts(word) {
                parsed.options.entry(word.clone()).or_default();
            } else if word.starts_with('-') {
                return Err(usage(format!("Unknown option '{word}'")));
            } else if !accepts("_") || parsed.positional.replace(word.clone()).is_some() {
                return Err(usage(format!("Unexpected argument '{word}'")));
            }
        }
        Ok(parsed)
    }

    pub fn has(&self, name: &str) -> bool {
        self.options.contains_key(name)
    }

    pub fn all(&self, name: &str) -> &[String] {
        self.options.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn text(&self, name: &str) -> Outcome<&str> {
        let missing = || usage(format!("Missing expected argument '{}'", placeholder(name)));
        self.all(name).last().map(String::as_str).ok_or_else(missing)
    }

    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Outcome<T> {
        let text = self.text(name)?;
        text.parse().map_err(|_| invalid(text, name))
    }

    /// The option's value or its default, if within `range`.
    pub fn within<T: std::str::FromStr + PartialOrd>(
        &self,
        name: &str,
        default: T,
        range: impl RangeBounds<T>,
        complaint: &str,
    ) -> Outcome<T> {
        let value = if self.has(name) { self.number(name)? } else { default };
        if range.contains(&value) { Ok(value) } else { Err(usage(complaint)) }
    }

    /// The option's value, or else the first of `choices`.
    pub fn choice<'a>(&'a self, name: &str, choices: &[&'a str]) -> Outcome<&'a str> {
        let chosen = self.text(name).unwrap_or(choices[0]);
        if choices.contains(&chosen) { Ok(chosen) } else { Err(invalid(chosen, name)) }
    }
}

fn invalid(value: &str, name: &str) -> Exit {
    usage(format!("The value '{value}' is invalid for '{}'", placeholder(name)))
}

fn placeholder(name: &str) -> String {
    format!("{name} <{}>", name.trim_start_matches('-'))
}
