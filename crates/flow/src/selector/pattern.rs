//! A selector's text: a regex that must match the whole string, ignoring case.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use regex::Regex;
use sim_model::matching::normalise;
use sim_model::{Error, Result};

use super::java;
use crate::problem::quoted;
use crate::slips::inside_curly_quotes;

const SYMBOLS: &str = r"\.+*?()|[]{}^$";
/// For a pattern that backtracks: how often it may on one text, and for how long on one screen.
const MOST_BACKTRACKS: usize = 1_000_000;
const TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct Pattern {
    pub source: String,
    /// The source as it looks, which is what is compared.
    plain: String,
    /// Empty for plain words, which are far cheaper to compare than to compile.
    regexes: Vec<Compiled>,
    /// Without the curly quotes that an editor put around it.
    unquoted: Option<Box<Self>>,
    /// On backtracking, for the present screen.
    spent: Mutex<Duration>,
}

#[derive(Debug)]
enum Compiled {
    Linear(Regex),
    /// For look-around, back-references and atomic groups.
    Backtracking(Box<fancy_regex::Regex>),
}

#[derive(PartialEq)]
struct Translated {
    pattern: String,
    backtracks: bool,
}

impl Pattern {
    pub fn new(source: String) -> Result<Self> {
        let unquoted = inside_curly_quotes(&source).map(|inner| Self::as_written(inner.into()));
        let unquoted = unquoted.transpose()?.map(Box::new);
        Ok(Self { unquoted, ..Self::as_written(source)? })
    }

    fn as_written(source: String) -> Result<Self> {
        let plain = normalise(&source).into_owned();
        // Spaces may be the pattern's own syntax, as in ` +`, so it is tried as written too.
        let own = as_regex(&source)?;
        let other = as_regex(&plain).unwrap_or_default();
        let other = other.filter(|other| own.as_ref().is_some_and(|own| own != other));
        let regexes = own.iter().chain(&other).map(|it| compile(it, &source));
        let regexes = regexes.collect::<Result<_>>()?;
        Ok(Self { source, plain, regexes, unquoted: None, spent: Mutex::default() })
    }

    /// Compiles only what can fail to, since compiling would be most of the time that `--check` takes.
    pub fn check(source: &str) -> Result<()> {
        match as_regex(source)? {
            Some(it) if it.backtracks || it.pattern.contains('{') => compile(&it, source).map(drop),
            _ => Ok(()),
        }
    }

    /// Fails if it gave up on a text since the last call, so that "no match" cannot be trusted.
    pub fn take_overrun(&self) -> Result<()> {
        if std::mem::take(&mut *self.spent.lock()) < TIME_LIMIT {
            return self.unquoted.as_deref().map_or(Ok(()), Self::take_overrun);
        }
        Err(Error::invalid(
            format!("the pattern {} takes too long to match this screen", quoted(&self.source)),
            "Simplify it: a repetition inside another, as in `(a+)+`, is the usual cause.",
        ))
    }

    pub fn matches_text(&self, text: &str) -> bool {
        let as_it_looks = normalise(text);
        let as_written =
            || self.matches_whole(text) || self.matches_whole(&text.replace('\n', " "));
        (self.plain == as_it_looks && !self.plain.is_empty())
            || self.matches_whole(&as_it_looks)
            || (!self.regexes.is_empty() && as_it_looks != text && as_written())
            || self.unquoted.as_ref().is_some_and(|it| it.matches_text(text))
    }

    /// Android prefixes an id with its package and a slash.
    pub fn matches_id(&self, id: &str) -> bool {
        self.matches_whole(id)
            || id.rsplit_once('/').is_some_and(|(_, end)| self.matches_whole(end))
            || self.unquoted.as_ref().is_some_and(|it| it.matches_id(id))
    }

    fn matches_whole(&self, text: &str) -> bool {
        if self.regexes.is_empty() {
            let wanted = self.plain.chars().flat_map(char::to_lowercase);
            return !text.is_empty() && wanted.eq(text.chars().flat_map(char::to_lowercase));
        }
        self.regexes.iter().any(|regex| match regex {
            Compiled::Linear(regex) => regex.is_match(text),
            Compiled::Backtracking(regex) => {
                let (mut spent, started) = (self.spent.lock(), Instant::now());
                let answer = (*spent < TIME_LIMIT).then(|| regex.is_match(text).ok()).flatten();
                *spent = if answer.is_some() { *spent + started.elapsed() } else { TIME_LIMIT };
                answer == Some(true)
            }
        })
    }
}

/// What is not a regex at all is taken literally, as Maestro does. One that only Java's engine
/// could run is refused, since taking it literally would let `assertNotVisible` always pass.
fn as_regex(source: &str) -> Result<Option<Translated>> {
    let is_plain = !source.contains(|c| SYMBOLS.contains(c));
    let Some(pattern) = (!is_plain).then(|| java::translate(source)).flatten() else {
        return Ok(None);
    };
    match regex_syntax::parse(&pattern) {
        Ok(_) => Ok(Some(Translated { pattern, backtracks: false })),
        Err(error) if java::also_refuses(&error) => Ok(None),
        Err(error) if !java::needs_backtracking(&pattern) => Err(cannot_run(source, &error)),
        Err(_) => match fancy_regex::Expr::parse_tree(&pattern) {
            Ok(_) => Ok(Some(Translated { pattern, backtracks: true })),
            Err(error) if java::is_unbalanced(&error) => Ok(None),
            Err(error) => Err(cannot_run(source, &error)),
        },
    }
}

fn compile(Translated { pattern, backtracks }: &Translated, source: &str) -> Result<Compiled> {
    let whole = format!(r"(?ims)\A(?:{pattern})\z");
    if !backtracks {
        return Regex::new(&whole).map(Compiled::Linear).map_err(|it| cannot_run(source, &it));
    }
    let built = fancy_regex::RegexBuilder::new(&whole).backtrack_limit(MOST_BACKTRACKS).build();
    built.map(|it| Compiled::Backtracking(it.into())).map_err(|it| cannot_run(source, &it))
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
