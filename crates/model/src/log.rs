//! One line of a device's, an app's or the network's log.

use std::time::{SystemTime, UNIX_EPOCH};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::component::{BundleFrame, Source};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, TS,
)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Debug,
    Info,
    Warn,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum LogOrigin {
    /// The operating system's log.
    Device,
    /// The app's JavaScript console, uncaught errors included.
    Console,
    /// A failed request.
    Network,
}

/// The kind of error that an app had, as whatever reported it knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    Uncaught,
    /// By an error boundary.
    Caught,
    /// The app's process died.
    Crash,
    /// Its code could not be bundled.
    Build,
    /// React got over it, as it does over a hydration mismatch.
    Recovered,
    /// A promise's, which nothing handled.
    Rejection,
    /// The app wrote it to the console as an error.
    Logged,
}

impl Fault {
    /// Whether some of the app stopped working.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Uncaught | Self::Caught | Self::Crash | Self::Build)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct LogEntry {
    /// Milliseconds since the Unix epoch.
    pub time_ms: u64,
    pub level: LogLevel,
    pub origin: LogOrigin,
    pub message: String,
    #[serde(skip)]
    pub fault: Option<Fault>,
    /// Where in the bundle it was logged, innermost first.
    #[serde(skip)]
    pub stack: Vec<BundleFrame>,
    /// The nearest line of the user's code, once `stack` is symbolicated.
    pub source: Option<Source>,
}

impl LogEntry {
    pub fn now(level: LogLevel, origin: LogOrigin, message: impl Into<String>) -> Self {
        let (time_ms, message) = (now_ms(), message.into());
        Self { time_ms, level, origin, message, fault: None, stack: Vec::new(), source: None }
    }

    /// `console error: Request failed (api.ts:19)`, on one line whatever the message holds.
    pub fn line(&self) -> String {
        const SHOWN_CHARACTERS: usize = 400;
        let kind = format!("{:?} {:?}", self.origin, self.level).to_lowercase();
        let source = self.source.as_ref().map(|source| format!(" ({})", source.brief()));
        let message = crate::text::escape(self.message.trim_end(), SHOWN_CHARACTERS);
        format!("{kind}: {message}{}", source.unwrap_or_default())
    }
}

/// Milliseconds since the Unix epoch.
pub fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
