//! The unified log of the apps that the user installed. The system's own runs to thousands of lines
//! a second.

use async_stream::stream;
use futures::stream::BoxStream;
use serde::Deserialize;
use sim_model::{LogEntry, LogLevel, LogOrigin, Result};
use tokio::io::{AsyncBufReadExt, BufReader};

use super::Simctl;
use crate::last_words::LastWords;

const USERS_APPS: &str = r#"processImagePath CONTAINS "/Containers/Bundle/Application/""#;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    event_type: String,
    event_message: String,
    message_type: String,
    subsystem: String,
    process_image_path: String,
}

impl Simctl {
    pub fn follow_log(&self) -> Result<BoxStream<'static, LogEntry>> {
        let options = ["--style", "ndjson", "--level", "info", "--predicate", USERS_APPS];
        let mut child = self.command("spawn", ["log", "stream"]).args(options).spawn()?;
        let last_words = LastWords::of(&mut child);
        Ok(Box::pin(stream! {
            let Some(stdout) = child.stdout() else { return };
            let mut lines = BufReader::new(stdout).split(b'\n');
            while let Ok(Some(line)) = lines.next_segment().await {
                // The banner is not JSON.
                if let Some(entry) = serde_json::from_slice(&line).ok().and_then(Record::into_entry) {
                    yield entry;
                }
            }
            let words = last_words.read().await;
            tracing::debug!(?words, "the simulator's log ended");
        }))
    }
}

impl Record {
    fn into_entry(self) -> Option<LogEntry> {
        // Apple's frameworks chatter inside every app, and what they call an error seldom is one.
        let is_framework = self.subsystem.starts_with("com.apple.");
        let level = match (self.message_type.as_str(), is_framework) {
            _ if self.event_type != "logEvent" => return None,
            ("Fault", _) | ("Error", false) => LogLevel::Error,
            ("Error", true) => LogLevel::Warn,
            (_, true) => return None,
            ("Debug", false) => LogLevel::Debug,
            _ => LogLevel::Info,
        };
        let process = self.process_image_path.rsplit('/').next().unwrap_or_default();
        Some(LogEntry::now(level, LogOrigin::Device, format!("{process}: {}", self.event_message)))
    }
}
