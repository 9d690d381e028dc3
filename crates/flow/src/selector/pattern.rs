//! A selector's text: a regex that must match the whole string, ignoring case.

use regex::{Regex, RegexBuilder};
use sim_model::matching::normalise;
use sim_model::{Error, Result};

use super::java;
use crate::problem::quoted;

const SYMBOLS: &str = r"\.+*?()|[]{}^$";

#[derive(Debug)]
pub struct Pattern {
    pub source: String,
    /// The source as it looks, which is what is compared.
    plain: String,
    /// `None` for plain words, which are far cheaper to compare than to compile.
    regex: Option<Regex>,
}

impl Pattern {
    pub fn new(source: String) -> Result<Self> {
        let build = |pattern: String| {
            let mut builder = RegexBuilder::new(&format!(r"\A(?:{pattern})\z"));
            builder.case_insensitive(true).dot_matches_new_line(true).multi_line(true);
            builder.build().map_err(|error| cannot_run(&source, &error))
        };
        let plain = normalise(&source).into_owned();
        // Spaces may be the pattern's own syntax, as in ` +`, so it is tried as written too.
        let regex = match (as_regex(&source)?, as_regex(&plain).unwrap_or_default()) {
            (Some(own), Some(other)) if own != other => Some(format!("(?:{own})|(?:{other})")),
            (own, _) => own,
        };
        Ok(Self { regex: regex.map(build).transpose()?, source, plain })
    }

    /// Reads the syntax alone, since compiling would be most of the time that `--check` takes.
    pub fn check(source: &str) -> Result<()> {
        as_regex(source).map(drop)
    }

    pub fn matches_text(&self, text: &str) -> bool {
        let as_it_looks = normalise(text);
        let as_written =
            || self.matches_whole(text) || self.matches_whole(&text.replace('\n', " "));
        (self.plain == as_it_looks && !self.plain.is_empty())
            || self.matches_whole(&as_it_looks)
            || (self.regex.is_some() && as_it_looks != text && as_written())
    }

    /// Android prefixes an id with its package and a slash.
    pub fn matches_id(&self, id: &str) -> bool {
        self.matches_whole(id)
            || id.rsplit_once('/').is_some_and(|(_, end)| self.matches_whole(end))
    }

    fn matches_whole(&self, text: &str) -> bool {
        match &self.regex {
            Some(regex) => regex.is_match(text),
            None => {
                let wanted = self.plain.chars().flat_map(char::to_lowercase);
                !text.is_empty() && wanted.eq(text.chars().flat_map(char::to_lowercase))
            }
        }
    }
}

/// What is not a regex at all is taken literally, as Maestro does. One that only Java's engine
/// could run is refused, since taking it literally would let `assertNotVisible` always pass.
fn as_regex(source: &str) -> Result<Option<String>> {
    let is_plain = !source.contains(|c| SYMBOLS.contains(c));
    let Some(translated) = (!is_plain).then(|| java::translate(source)).flatten() else {
        return Ok(None);
    };
    match regex_syntax::parse(&translated) {
        Ok(_) => Ok(Some(translated)),
        Err(error) if java::also_refuses(&error) => Ok(None),
        Err(error) => Err(cannot_run(source, &error)),
    }
}

fn cannot_run(source: &str, error: &dyn std::error::Error) -> Error {
    Error::invalid(
        format!("the pattern {} cannot run here: {}", quoted(source), java::reason(error)),
        "Simplify the pattern, or combine selectors such as `text`, `id` and `below`.",
    )
}

/// A pattern for just this text.
pub fn escape(text: &str) -> String {
    text.chars().flat_map(|c| SYMBOLS.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
