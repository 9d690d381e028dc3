//! What the in-app script says unasked. Its TypeScript types are generated from these.

use serde::Deserialize;
use sim_model::request::{Body, Headers, RequestFailure, RequestKind};
use sim_model::{Fault, LogLevel};
use ts_rs::TS;

/// The global function that takes each [`Notice`], as JSON.
pub const NOTICE_BINDING: &str = "__agentSimulatorNotice";
/// The global function that takes the id of the run, when it begins and when React commits.
pub const COMMIT_BINDING: &str = "__agentSimulatorCommit";
/// The function that is on the stack of a console call that was sent as a notice.
pub const CONSOLE_FRAME: &str = "__agentSimulatorConsole";

/// The notices of one request share a `key`.
#[derive(Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Notice {
    Log {
        level: LogLevel,
        message: String,
        fault: Option<Fault>,
        stack: String,
    },
    Sent {
        key: String,
        kind: RequestKind,
        method: String,
        url: String,
        headers: Headers,
        body: Option<Body>,
        stack: String,
        held: bool,
    },
    Answered {
        key: String,
        status: u16,
        headers: Headers,
    },
    Message {
        key: String,
        outgoing: bool,
        body: Body,
    },
    Ended {
        key: String,
        body: Option<Body>,
        failure: Option<RequestFailure>,
        stubbed: bool,
        duration_ms: u64,
    },
}
