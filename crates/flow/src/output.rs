//! The data in the `flow` action's replies. A flow that fails is an error, and has none.

use schemars::JsonSchema;
use serde::Serialize;
use sim_model::ErrorCode;

use crate::outcome::Status;

#[derive(Clone, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum FlowOutput {
    #[schemars(extend("x-verbs" = ["run", "wait", "cancel"]))]
    Passed(PassedFlow),
    #[schemars(extend("x-verbs" = ["run", "wait", "cancel"]))]
    Running(RunningFlow),
    #[schemars(extend("x-verbs" = ["record", "stop", "assert", "status", "save"]))]
    Draft(FlowDraft),
    #[schemars(extend("x-verbs" = ["selector"]))]
    Selector(FlowSelector),
    #[schemars(extend("x-verbs" = ["list"]))]
    List(FlowList),
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PassedFlow {
    #[schemars(extend("const" = true))]
    pub passed: bool,
    pub name: String,
    pub duration_ms: u64,
    pub steps: Vec<FlowStep>,
    /// Reasons to doubt the verdict, such as a question that was left unanswered.
    pub warnings: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlowStep {
    pub title: String,
    /// How many blocks or flows it is inside.
    pub depth: usize,
    /// From 1.
    pub line: usize,
    pub status: Status,
    pub duration_ms: u64,
    pub notes: Vec<String>,
    pub code: Option<ErrorCode>,
    pub error: Option<String>,
}

/// It has neither passed nor failed within `waitMs`.
#[derive(Clone, Serialize, JsonSchema)]
pub struct RunningFlow {
    #[schemars(extend("const" = true))]
    pub running: bool,
    /// The handle for `wait` and `cancel`.
    pub run: String,
    /// The title of the step that it is at.
    pub step: String,
}

/// What has been recorded on the device.
#[derive(Clone, Serialize, JsonSchema)]
pub struct FlowDraft {
    pub recording: bool,
    pub unsaved: bool,
    pub steps: usize,
    pub yaml: String,
    /// Where `save` wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct FlowSelector {
    /// As YAML on one line.
    pub selector: String,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct FlowList {
    pub flows: Vec<FlowFile>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct FlowFile {
    pub path: String,
    pub name: String,
}
