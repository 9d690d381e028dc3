//! All that happens in an app without being asked for.

use crate::request::Request;
use crate::{Fault, LogEntry, LogLevel, LogOrigin, text};

const QUOTED_CHARACTERS: usize = 400;

#[derive(Debug, Clone, PartialEq)]
pub enum AppEvent {
    Log(LogEntry),
    /// As far as it has got. It replaces earlier events of the same request.
    Request(Box<Request>),
    Dialog(Dialog),
    Crash(Crash),
}

/// Something that the app put before its user, outside its own screen.
#[derive(Debug, Clone, PartialEq)]
pub struct Dialog {
    pub time_ms: u64,
    pub kind: DialogKind,
    /// Its message, or a window's address.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DialogKind {
    /// It offers no choice, so it has been acknowledged.
    Alert,
    /// It stays open until someone answers it.
    Question,
    Answer {
        accepted: bool,
    },
    /// Nobody could see it, so it has been closed.
    Window,
    FileChooser,
}

/// The app died, which every client must hear of.
#[derive(Debug, Clone, PartialEq)]
pub struct Crash {
    pub time_ms: u64,
    /// What happened, and what was lost.
    pub message: String,
}

/// Where in an event a text stands, which decides what in it is a credential.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextRole<'a> {
    /// Words of the app's, or data that it logged or received.
    Message,
    /// An address or a body that the app sent.
    Sent,
    Header(&'a str),
}

impl AppEvent {
    /// Every text that came from the app. No field is skipped with `..`, so a new one cannot be
    /// added without saying whether it is such a text.
    pub fn edit_texts(&mut self, edit: &mut dyn FnMut(TextRole, &mut String)) {
        match self {
            Self::Log(LogEntry {
                message: text,
                time_ms: _,
                level: _,
                origin: _,
                fault: _,
                stack: _,
                source: _,
            })
            | Self::Dialog(Dialog { text, time_ms: _, kind: _ })
            | Self::Crash(Crash { message: text, time_ms: _ }) => edit(TextRole::Message, text),
            Self::Request(request) => request.edit_texts(edit),
        }
    }

    /// How it reads in the log, where a request shows only once it has failed.
    pub fn into_log_entry(self) -> Option<LogEntry> {
        let entry = |time_ms, level, message| LogEntry {
            time_ms,
            ..LogEntry::now(level, LogOrigin::Console, message)
        };
        match self {
            Self::Log(entry) => Some(entry),
            Self::Request(request) => request.log_entry(),
            Self::Dialog(dialog) => {
                let level = if dialog.was_dismissed() { LogLevel::Error } else { LogLevel::Info };
                Some(entry(dialog.time_ms, level, dialog.line()))
            }
            Self::Crash(crash) => Some(LogEntry {
                fault: Some(Fault::Crash),
                ..entry(crash.time_ms, LogLevel::Error, crash.message)
            }),
        }
    }
}

impl Dialog {
    pub fn now(kind: DialogKind, text: impl Into<String>) -> Self {
        Self { time_ms: crate::now_ms(), kind, text: text.into() }
    }

    /// The device has dealt with it, so it never showed on the screen.
    pub fn was_dismissed(&self) -> bool {
        matches!(self.kind, DialogKind::Alert | DialogKind::Window | DialogKind::FileChooser)
    }

    pub fn line(&self) -> String {
        let text = text::quote_within(&self.text, QUOTED_CHARACTERS);
        match self.kind {
            DialogKind::Alert => format!("the page's alert {text} was answered with OK"),
            DialogKind::Question => format!("the page asks {text}"),
            DialogKind::Answer { accepted } => {
                let button = if accepted { "OK" } else { "Cancel" };
                format!("the page's question {text} was answered with {button}")
            }
            DialogKind::Window => format!("the page's new window on {text} was closed"),
            DialogKind::FileChooser => {
                "the page asked for a file, and the web device has none".to_owned()
            }
        }
    }
}
