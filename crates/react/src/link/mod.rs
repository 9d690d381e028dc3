//! The three ways into an app. Each carries the same requests to the same inspector script.

pub mod bridge;
mod calls;
pub mod page;
pub mod proxy;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use sim_model::component::BundleFrame;
use sim_model::{Error, LogEntry, LogLevel, LogOrigin, Result};

use crate::parse_stack;
use crate::protocol::expression;

#[async_trait]
pub trait Link: Send + Sync {
    /// The inspector's reply to a request; both are JSON.
    async fn ask(&self, request: &str) -> Result<String>;

    fn is_open(&self) -> bool;
}

/// What an app says without being asked.
#[derive(Debug, Clone)]
pub enum Notice {
    /// React committed in this run, or a new run began.
    Commit {
        run: String,
    },
    Log(LogEntry),
    Opened,
    Closed,
}

impl Notice {
    /// One that the inspector or the bridge wrote.
    fn parse(json: &str) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(tag = "type", rename_all = "lowercase")]
        enum Written {
            Commit { run: String },
            Log { level: String, message: String, stack: String },
            Request { message: String, stack: String },
        }
        let (level, origin, message, stack) = match serde_json::from_str(json).ok()? {
            Written::Commit { run } => return Some(Self::Commit { run }),
            Written::Log { level, message, stack } => {
                (log_level(&level), LogOrigin::Console, message, stack)
            }
            Written::Request { message, stack } => {
                (LogLevel::Error, LogOrigin::Network, message, stack)
            }
        };
        Some(Self::log(LogEntry::now(level, origin, message), parse_stack(&stack)))
    }

    /// Frames with no URL are those of our own evaluated code.
    fn log(entry: LogEntry, mut stack: Vec<BundleFrame>) -> Self {
        stack.retain(|frame| frame.file.contains("://"));
        Self::Log(LogEntry { stack, ..entry })
    }
}

/// Where a link delivers its notices.
pub type Notify = Box<dyn Fn(Notice) + Send + Sync>;

/// Asks through a debugger, installing the inspector first if a reload has removed it.
async fn ask_by_evaluating<Evaluation: Future<Output = Result<Value>>>(
    request: &str,
    evaluate: impl Fn(String) -> Evaluation,
) -> Result<String> {
    let asking = expression(request);
    if let Value::String(reply) = evaluate(asking.clone()).await? {
        return Ok(reply);
    }
    match evaluate(format!("{};\n{asking}", sim_scripts::INSPECTOR)).await? {
        Value::String(reply) => Ok(reply),
        _ => Err(Error::failed("the inspector did not start in the app", "Reload the app.")),
    }
}

fn log_level(console_method: &str) -> LogLevel {
    match console_method {
        "error" | "assert" => LogLevel::Error,
        "warn" | "warning" => LogLevel::Warn,
        "debug" | "trace" => LogLevel::Debug,
        _ => LogLevel::Info,
    }
}
