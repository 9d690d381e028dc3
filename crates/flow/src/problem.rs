//! A mistake in a file: where it is, what is wrong, and what to write instead.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// Both count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub file: Arc<Path>,
    pub at: Position,
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file.display(), self.at.line, self.at.column)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    /// The flow still runs.
    Warning,
    Error,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub severity: Severity,
    pub location: Location,
    pub message: String,
    pub hint: String,
}

impl Problem {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// In the form that editors and CI annotations recognise. The line itself is not quoted, since it
/// may hold a password.
impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(out, "{}: {severity}: {}. {}", self.location, self.message, self.hint)
    }
}

/// A problem whose file is not known yet.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub at: Position,
    pub message: String,
    pub hint: String,
}

pub(crate) type Parsed<T> = Result<T, Mistake>;

impl Mistake {
    pub fn new(at: Position, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { at, message: message.into(), hint: hint.into() }
    }

    pub fn in_file(self, file: &Arc<Path>, severity: Severity) -> Problem {
        let location = Location { file: file.clone(), at: self.at };
        Problem { severity, location, message: self.message, hint: self.hint }
    }
}

/// Text from a file or an app, made safe and short enough for one line of a message.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 120;
    let mut shown: String = text.chars().take(SHOWN).collect();
    if shown.len() < text.len() {
        shown.push('…');
    }
    format!("{shown:?}")
}

/// From 0 to 1, ignoring case; bounded in cost however long the texts are.
pub(crate) fn likeness(a: &str, b: &str) -> f64 {
    let folded = |text: &str| text.chars().take(80).collect::<String>().to_lowercase();
    let (a, b) = (folded(a), folded(b));
    let spelling = strsim::normalized_damerau_levenshtein(&a, &b);
    let overlaps = a.len().min(b.len()) >= 3 && (a.contains(&b) || b.contains(&a));
    if overlaps { 0.6 + 0.4 * spelling } else { spelling }
}

pub(crate) fn nearest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = valid.into_iter().map(|candidate| (likeness(name, candidate), candidate));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.5).then_some(best.1)
}

/// The nearest valid name, or all of them when none is near.
pub(crate) fn suggestion(name: &str, valid: &[&str]) -> String {
    match nearest(name, valid.iter().copied()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("Use one of: {}.", valid.join(", ")),
    }
}
