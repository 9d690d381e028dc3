//! The page's console, uncaught errors and failed requests, and the windows that it asks for.
//! Nobody can see a second window, so it is closed at once, and logged.

use std::collections::HashMap;
use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use sim_device::Logs;
use sim_model::component::BundleFrame;
use sim_model::{LogEntry, LogLevel, LogOrigin, Result};
use tokio::sync::broadcast;
use tokio_stream::wrappers::BroadcastStream;

use crate::console::{self, RemoteObject, StackTrace};
use crate::tab::Tab;
use crate::{crashes, dialogs};

/// A follower that falls further behind than this loses the oldest entries.
const BACKLOG: usize = 1024;
const MESSAGE_CHARACTERS: usize = 4000;

pub(crate) struct PageLogs {
    /// Holds what was logged while the app started, for the first follower.
    first: Mutex<Option<broadcast::Receiver<LogEntry>>>,
    entries: broadcast::WeakSender<LogEntry>,
}

/// Lives in the tab's listeners, so followers' streams end when the browser does.
#[derive(Clone)]
pub(crate) struct LogWriter(broadcast::Sender<LogEntry>);

impl LogWriter {
    /// As an error, so that it reaches the caller's result.
    pub fn error(&self, message: &str) {
        self.write(LogLevel::Error, LogOrigin::Console, message, Vec::new());
    }

    pub fn crash(&self, message: &str) {
        let entry = LogEntry::now(LogLevel::Error, LogOrigin::Console, message);
        let _ = self.0.send(LogEntry { is_crash: true, ..entry });
    }

    fn write(&self, level: LogLevel, origin: LogOrigin, message: &str, stack: Vec<BundleFrame>) {
        let message: String = message.chars().take(MESSAGE_CHARACTERS).collect();
        let _ = self.0.send(LogEntry { stack, ..LogEntry::now(level, origin, message) });
    }
}

impl PageLogs {
    pub fn of(tab: &Tab) -> Arc<Self> {
        let (sender, first) = broadcast::channel(BACKLOG);
        let logs = Self { first: Mutex::new(Some(first)), entries: sender.downgrade() };
        let writer = LogWriter(sender);
        log_console(tab, &writer);
        log_requests(tab, &writer);
        dismiss_windows(tab, &writer);
        dialogs::watch(tab, writer.clone());
        crashes::watch(tab, writer);
        Arc::new(logs)
    }
}

#[async_trait]
impl Logs for PageLogs {
    async fn follow(&self) -> Result<BoxStream<'static, LogEntry>> {
        let first = self.first.lock().take();
        let receiver = first.or_else(|| Some(self.entries.upgrade()?.subscribe()));
        let entries = futures::stream::iter(receiver).flat_map(BroadcastStream::new);
        Ok(entries.filter_map(async |entry| entry.ok()).boxed())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConsoleCall {
    #[serde(rename = "type")]
    method: String,
    args: Vec<RemoteObject>,
    #[serde(default)]
    stack_trace: StackTrace,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thrown {
    exception_details: Exception,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Exception {
    /// Such as "Uncaught (in promise)".
    text: String,
    exception: Option<RemoteObject>,
    #[serde(default)]
    stack_trace: StackTrace,
}

fn log_console(tab: &Tab, writer: &LogWriter) {
    let calls = writer.clone();
    tab.on("Runtime.consoleAPICalled", move |_, call: ConsoleCall| {
        let level = match call.method.as_str() {
            "error" | "assert" => LogLevel::Error,
            "warning" => LogLevel::Warn,
            "debug" | "trace" => LogLevel::Debug,
            "endGroup" | "clear" => return,
            _ => LogLevel::Info,
        };
        let stack = call.stack_trace.into_frames();
        calls.write(level, LogOrigin::Console, &console::format(&call.args), stack);
    });
    let errors = writer.clone();
    tab.on("Runtime.exceptionThrown", move |_, Thrown { exception_details: details }| {
        let thrown = details.exception.as_ref().map(RemoteObject::text).unwrap_or_default();
        let message = match details.text.contains(&thrown) {
            true => details.text,
            false => format!("{} {thrown}", details.text),
        };
        errors.write(
            LogLevel::Error,
            LogOrigin::Console,
            &message,
            details.stack_trace.into_frames(),
        );
    });
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    request_id: String,
    request: Request,
    initiator: Initiator,
}

#[derive(Deserialize)]
struct Request {
    method: String,
    url: String,
}

#[derive(Deserialize)]
struct Initiator {
    #[serde(default)]
    stack: StackTrace,
}

/// A response, a failure or a clean end.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    request_id: String,
    response: Option<Response>,
    error_text: Option<String>,
    #[serde(default)]
    canceled: bool,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
}

fn log_requests(tab: &Tab, writer: &LogWriter) {
    let open = Arc::new(Mutex::new(HashMap::new()));
    let sent = Arc::clone(&open);
    tab.on("Network.requestWillBeSent", move |_, request: Sent| {
        let mut sent = sent.lock();
        // Requests that a navigation cut off are never reported as ended.
        if sent.len() == BACKLOG {
            sent.clear();
        }
        // The browser asks for the icon by itself; the app does not miss it.
        if !request.request.url.ends_with("/favicon.ico") {
            sent.insert(request.request_id, (request.request, request.initiator.stack));
        }
    });
    for event in ["Network.responseReceived", "Network.loadingFailed", "Network.loadingFinished"] {
        let (open, writer) = (Arc::clone(&open), writer.clone());
        tab.on(event, move |_, progress: Progress| {
            let failure = match progress.response {
                Some(Response { status: ..400 }) => return,
                Some(Response { status }) => Some(format!("HTTP {status}")),
                None => progress.error_text.filter(|_| !progress.canceled),
            };
            if let Some((Request { method, url }, stack)) = open.lock().remove(&progress.request_id)
                && let Some(failure) = failure
            {
                let message = format!("{method} {url} failed: {failure}");
                writer.write(LogLevel::Error, LogOrigin::Network, &message, stack.into_frames());
            }
        });
    }
}

fn dismiss_windows(tab: &Tab, writer: &LogWriter) {
    let windows = writer.clone();
    tab.on("Page.windowOpen", move |_, window: Value| {
        windows.error(&format!("the page's new window on {} was closed", window["url"]));
    });
    let choosers = writer.clone();
    tab.on("Page.fileChooserOpened", move |_, _: Value| {
        choosers.error("the page asked for a file, and the web device has none");
    });
    tab.on("Target.targetCreated", |tab, created: Value| {
        let target = &created["targetInfo"];
        if target["type"] == "page" && target["openerId"] == *tab.target {
            tab.connection.send(
                None,
                "Target.closeTarget",
                json!({ "targetId": target["targetId"] }),
            );
            tab.send("Page.bringToFront", json!({}));
        }
    });
}
