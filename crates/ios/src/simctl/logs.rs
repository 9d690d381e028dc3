//! The unified log of the apps that the user installed. The system's own runs to thousands of lines
//! a second.

use std::time::Duration;

use async_stream::stream;
use futures::stream::BoxStream;
use serde::Deserialize;
use sim_model::{Fault, LogEntry, LogLevel, LogOrigin, Result};
use sim_process::StderrTail;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::Simctl;

const USERS_APPS: &str = r#"processImagePath CONTAINS "/Containers/Bundle/Application/""#;
const STOP_GRACE: Duration = Duration::from_secs(3);

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Record {
    event_type: String,
    event_message: String,
    message_type: String,
    subsystem: String,
    process_image_path: String,
    sender_image_path: String,
}

/// `log` runs inside the simulator, outside our process group. `simctl` can pass an interrupt on to
/// it, but not a kill.
#[derive(Default)]
pub(crate) struct LogFollowers {
    closing: CancellationToken,
    running: TaskTracker,
}

impl LogFollowers {
    pub async fn close(&self) {
        self.closing.cancel();
        self.running.close();
        self.running.wait().await;
    }

    pub fn follow(&self, simctl: &Simctl) -> Result<BoxStream<'static, LogEntry>> {
        let options = ["--style", "ndjson", "--level", "info", "--predicate", USERS_APPS];
        let mut child = simctl.command("spawn", ["log", "stream"]).args(options).spawn()?;
        let (stderr_tail, stdout) = (StderrTail::of(&mut child), child.stdout());
        let unwanted = self.closing.child_token();
        let stop_on_drop = unwanted.clone().drop_guard();
        self.running.spawn(async move {
            unwanted.cancelled().await;
            child.stop(STOP_GRACE).await
        });
        Ok(Box::pin(stream! {
            let _stop_on_drop = stop_on_drop;
            let Some(stdout) = stdout else { return };
            let mut lines = BufReader::new(stdout).split(b'\n');
            while let Ok(Some(line)) = lines.next_segment().await {
                // The banner is not JSON.
                if let Some(entry) = serde_json::from_slice(&line).ok().and_then(Record::into_entry) {
                    yield entry;
                }
            }
            let words = stderr_tail.read().await;
            tracing::debug!(?words, "the simulator's log ended");
        }))
    }
}

impl Record {
    /// The last words of Objective-C's runtime, or of Swift's.
    fn is_crash(&self) -> bool {
        let is_swift = self.sender_image_path.ends_with("/libswiftCore.dylib");
        self.event_message.starts_with("*** Terminating app due to uncaught exception")
            || (is_swift && self.event_message.contains("Fatal error"))
    }

    fn into_entry(self) -> Option<LogEntry> {
        // Apple's frameworks chatter inside every app, and what they call an error seldom is one.
        let is_framework = self.subsystem.starts_with("com.apple.");
        let level = match (self.message_type.as_str(), is_framework) {
            _ if self.event_type != "logEvent" => return None,
            _ if self.is_crash() => LogLevel::Error,
            ("Fault", _) | ("Error", false) => LogLevel::Error,
            ("Error", true) => LogLevel::Warn,
            (_, true) => return None,
            ("Debug", false) => LogLevel::Debug,
            _ => LogLevel::Info,
        };
        let process = self.process_image_path.rsplit('/').next().unwrap_or_default();
        let entry =
            LogEntry::now(level, LogOrigin::Device, format!("{process}: {}", self.event_message));
        Some(LogEntry { fault: self.is_crash().then_some(Fault::Crash), ..entry })
    }
}
