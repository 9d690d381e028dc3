//! A command line for the device's shell. `adb shell` joins its arguments without quoting them,
//! so text from outside gets in only as quoted words.

use sim_model::{Error, Result};

/// adb refuses a command of about 64 KiB.
const LONGEST: usize = 60_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    line: String,
    /// The first program's name. Its arguments may be secrets.
    title: String,
}

impl Script {
    /// One program and its arguments, each of which arrives unchanged.
    pub fn new(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let words: Vec<_> = words.into_iter().collect();
        let quote = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
        let quoted: Vec<_> = words.iter().map(|word| quote(word.as_ref())).collect();
        let title = words.first().map(|word| word.as_ref().to_owned()).unwrap_or_default();
        Self { line: quoted.join(" "), title }
    }

    /// Shell syntax, which only a constant may hold.
    pub(crate) fn fixed(line: &'static str) -> Self {
        Self { line: line.to_owned(), title: line.split(' ').next().unwrap_or(line).to_owned() }
    }

    /// Runs `next` if this succeeds.
    #[must_use]
    pub(crate) fn then(self, next: Self) -> Self {
        Self { line: format!("{} && {}", self.line, next.line), ..self }
    }

    /// Runs `other` at the same time, and waits for both.
    #[must_use]
    pub(crate) fn beside(self, other: Self) -> Self {
        Self { line: format!("{} & {} && wait $!", self.line, other.line), ..self }
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    /// The single argument to give `adb shell`.
    pub fn line(&self) -> Result<&str> {
        if self.line.contains('\0') {
            return Err(Error::invalid("the text holds a NUL character", "Remove it."));
        }
        if self.line.len() > LONGEST {
            return Err(Error::invalid(
                format!("the `{}` command is longer than adb's {LONGEST} bytes", self.title),
                "Shorten the text.",
            ));
        }
        Ok(&self.line)
    }
}
