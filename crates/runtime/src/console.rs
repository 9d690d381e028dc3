//! What only the debugger hears of: uncaught errors, and console calls that were made before the
//! in-app script came or that went round it. Their values are put into words by the same code.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sim_model::{AppEvent, Fault, LogEntry, LogLevel, LogOrigin};
use tokio::sync::mpsc;

use crate::events::Publish;
use crate::notice::CONSOLE_FRAME;
use crate::{Connection, StackTrace, served_frames};

/// An app that logs faster than it can be asked loses the newest lines.
const BACKLOG: usize = 1024;
/// After this, the debugger's own bare names for the values have to do.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct RemoteObject {
    #[serde(default, skip_serializing)]
    subtype: String,
    #[serde(skip_serializing)]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unserializable_value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConsoleCall {
    #[serde(rename = "type")]
    method: String,
    args: Vec<RemoteObject>,
    timestamp: Option<f64>,
    execution_context_id: Option<i64>,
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
    execution_context_id: Option<i64>,
    #[serde(default)]
    stack_trace: StackTrace,
}

/// An entry whose message still lacks its values.
struct Unworded {
    entry: LogEntry,
    values: Vec<RemoteObject>,
    context: Option<i64>,
}

/// `hears_notices` is false until a first line has come as a notice. What is replayed comes before.
pub(crate) fn follow(
    connection: &Arc<Connection>,
    session: Option<Arc<str>>,
    hears_notices: Arc<AtomicBool>,
    publish: Publish,
) {
    let (calls, mut unworded) = mpsc::channel(BACKLOG);
    let (thrown, publish_now) = (calls.clone(), Arc::clone(&publish));
    connection.listen("Runtime.consoleAPICalled", move |call: ConsoleCall| {
        let is_known = hears_notices.load(Ordering::Relaxed) && call.stack_trace.has(CONSOLE_FRAME);
        if let Some(call) = call.unworded().filter(|_| !is_known) {
            let _ = calls.try_send(call);
        }
        true
    });
    connection.listen("Runtime.exceptionThrown", move |Thrown { exception_details }| {
        match exception_details.unworded() {
            Unworded { entry, values, .. } if values.is_empty() => {
                publish_now(AppEvent::Log(entry))
            }
            other => drop(thrown.try_send(other)),
        }
        true
    });
    let connection = Arc::clone(connection);
    tokio::spawn(async move {
        while let Some(next) = unworded.recv().await {
            publish(AppEvent::Log(next.worded(&connection, session.as_deref()).await));
        }
    });
}

/// Of a console call that is known to be nothing more.
pub(crate) fn fault_of(level: LogLevel) -> Option<Fault> {
    (level == LogLevel::Error).then_some(Fault::Logged)
}

impl ConsoleCall {
    fn unworded(self) -> Option<Unworded> {
        let level = match self.method.as_str() {
            "error" | "assert" => LogLevel::Error,
            "warning" | "warn" => LogLevel::Warn,
            "debug" | "trace" => LogLevel::Debug,
            "endGroup" | "clear" => return None,
            _ => LogLevel::Info,
        };
        let mut entry = LogEntry::now(level, LogOrigin::Console, "");
        entry.fault = fault_of(level);
        entry.time_ms = self.timestamp.map_or(entry.time_ms, |ms| entry.time_ms.min(ms as u64));
        // An error's own stack leads to the throw rather than to the report.
        let error = self.args.iter().find_map(RemoteObject::error);
        entry.stack = served_frames(error.unwrap_or_default());
        entry.stack.extend(self.stack_trace.into_frames());
        Some(Unworded { entry, values: self.args, context: self.execution_context_id })
    }
}

impl Exception {
    fn unworded(self) -> Unworded {
        let Self { mut text, exception, execution_context_id: context, stack_trace } = self;
        // The protocol has no other sign of a rejection.
        let is_rejection = text.starts_with("Uncaught (in promise");
        let fault = Some(if is_rejection { Fault::Rejection } else { Fault::Uncaught });
        let (plain, values): (Vec<_>, _) =
            exception.into_iter().partition(|it| it.object_id.is_none() || it.error().is_some());
        if let Some(name) = plain.first().map(RemoteObject::name).filter(|it| !text.contains(it)) {
            text = format!("{text} {name}");
        }
        let entry = LogEntry::now(LogLevel::Error, LogOrigin::Console, text);
        Unworded {
            entry: LogEntry { fault, stack: stack_trace.into_frames(), ..entry },
            values,
            context,
        }
    }
}

impl RemoteObject {
    /// An error's message, and then its stack.
    fn error(&self) -> Option<&str> {
        self.description.as_deref().filter(|_| self.subtype == "error")
    }

    fn name(&self) -> String {
        match (&self.value, &self.description) {
            (Some(Value::String(text)), _) => text.clone(),
            (_, Some(text)) => text.split("\n    at ").next().unwrap_or_default().to_owned(),
            (Some(value), _) => value.to_string(),
            (None, None) if self.subtype.is_empty() => "undefined".to_owned(),
            (None, None) => self.subtype.clone(),
        }
    }

    fn as_argument(&self) -> Value {
        if self.subtype == "null" { json!({ "value": null }) } else { json!(self) }
    }
}

impl Unworded {
    async fn worded(self, connection: &Arc<Connection>, session: Option<&str>) -> LogEntry {
        let Self { mut entry, values, context } = self;
        let function = format!(
            "function () {{ var logged = Array.from(arguments), answer = {{}};\n{}\nreturn answer.line }}",
            sim_scripts::CONSOLE_LINE
        );
        let params = json!({
            "functionDeclaration": function,
            "executionContextId": context,
            "arguments": values.iter().map(RemoteObject::as_argument).collect::<Vec<_>>(),
            "returnByValue": true,
        });
        let answer = connection.call::<Value>(session, "Runtime.callFunctionOn", params, PATIENCE);
        let line = match answer.await.unwrap_or_default()["result"]["value"].as_str() {
            Some(line) => line.to_owned(),
            None => values.iter().map(RemoteObject::name).collect::<Vec<_>>().join(" "),
        };
        entry.message = format!("{} {line}", entry.message).trim_start().to_owned();
        entry
    }
}
