//! What a server tells an app to do with its requests.

use serde::Serialize;
use ts_rs::TS;

use super::{Headers, RequestFailure};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
pub struct Interception {
    /// Each request waits for a verdict.
    pub holds: bool,
    /// Sockets are cut, and a page is told that it is offline.
    pub offline: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub delay_ms: u64,
    pub outcome: Outcome,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Outcome {
    /// It goes to the network.
    Pass,
    Respond {
        status: u16,
        headers: Headers,
        body: String,
    },
    Fail {
        failure: RequestFailure,
    },
}
