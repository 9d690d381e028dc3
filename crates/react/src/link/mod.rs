//! The three ways into an app. Each carries the same requests to the same inspector script.

pub mod bridge;
mod calls;
pub mod page;
pub mod proxy;

use async_trait::async_trait;
use serde_json::Value;
use sim_model::{Error, LogEntry, LogLevel, Result};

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
    fn of_commit(json: &str) -> Option<Self> {
        let notice: Value = serde_json::from_str(json).ok()?;
        Some(Self::Commit { run: notice["run"].as_str()?.to_owned() })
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
