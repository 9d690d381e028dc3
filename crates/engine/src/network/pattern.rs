//! Patterns over a whole URL, in which `*` matches anything.

use std::fmt;

use sim_model::{Error, Result, text};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UrlPattern(String);

impl UrlPattern {
    pub fn new(pattern: &str) -> Result<Self> {
        if pattern.starts_with('*') || pattern.contains("://") {
            return Ok(Self(pattern.to_owned()));
        }
        Err(Error::invalid(
            format!("{} can match no URL, since a pattern covers the whole", text::quote(pattern)),
            format!("Use {}.", text::quote(&format!("*{}*", pattern.trim_end_matches('*')))),
        ))
    }

    pub fn matches(&self, url: &str) -> bool {
        matches_parts(&self.0.split('*').collect::<Vec<_>>(), url)
    }
}

impl fmt::Display for UrlPattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&text::escape(&self.0, 100))
    }
}

/// Whether `text` is these parts, with anything between them.
pub(super) fn matches_parts(parts: &[impl AsRef<str>], text: &str) -> bool {
    let [first, middle @ .., last] = parts else {
        return parts.first().is_some_and(|only| only.as_ref() == text);
    };
    let inner = text.strip_prefix(first.as_ref()).and_then(|it| it.strip_suffix(last.as_ref()));
    let rest = |inner| {
        middle.iter().try_fold(inner, |rest: &str, part| Some(rest.split_once(part.as_ref())?.1))
    };
    inner.and_then(rest).is_some()
}
