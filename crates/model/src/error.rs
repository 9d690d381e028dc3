//! Every failure has a stable code, a cause and a next step, and says whether input was sent.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    NotFound,
    Ambiguous,
    StaleRef,
    Covered,
    Disabled,
    Unsupported,
    Timeout,
    DeviceLost,
    Invalid,
    /// The request was sound, but a tool or the device did not carry it out.
    Failed,
}

impl ErrorCode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NotFound => "not_found",
            Self::Ambiguous => "ambiguous",
            Self::StaleRef => "stale_ref",
            Self::Covered => "covered",
            Self::Disabled => "disabled",
            Self::Unsupported => "unsupported",
            Self::Timeout => "timeout",
            Self::DeviceLost => "device_lost",
            Self::Invalid => "invalid",
            Self::Failed => "failed",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Failure")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    pub next_step: String,
    /// Lines that back the message up: candidates, a tool's own words.
    pub evidence: Vec<String>,
    /// Whether the device may have received input before the failure.
    pub input_sent: bool,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, next_step: impl Into<String>) -> Self {
        let (message, next_step) = (message.into(), next_step.into());
        Self { code, message, next_step, evidence: Vec::new(), input_sent: false }
    }

    pub fn not_found(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message, next_step)
    }

    pub fn unsupported(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ErrorCode::Unsupported, message, next_step)
    }

    pub fn timeout(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ErrorCode::Timeout, message, next_step)
    }

    pub fn device_lost(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ErrorCode::DeviceLost, message, next_step)
    }

    pub fn invalid(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message, next_step)
    }

    pub fn failed(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self::new(ErrorCode::Failed, message, next_step)
    }

    #[must_use]
    pub fn with_evidence(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.evidence.extend(lines.into_iter().map(Into::into));
        self
    }

    #[must_use]
    pub fn after_input(mut self) -> Self {
        self.input_sent = true;
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.code.as_str(), self.message)?;
        for line in &self.evidence {
            write!(out, "\n  {line}")?;
        }
        write!(out, "\nnext: {}", self.next_step)
    }
}

impl std::error::Error for Error {}
