//! What actions do only because clients of the Node Agent-Simulator parse it. A new action needs
//! nothing from here.

mod first_instance;
mod label_tap;
mod stream_config;

pub(crate) use first_instance::FirstInstance;
pub(crate) use label_tap::LabelTap;
use serde::Serialize;
use sim_model::Error;
pub use stream_config::{Simulator, StreamConfig};

use crate::{Block, Done, Reply, Report};

const TOOLS: [&str; 15] = [
    "button",
    "info",
    "inspect",
    "key",
    "multitask",
    "screenshot",
    "select_by_source",
    "source",
    "subscribe_selections",
    "swipe",
    "tap",
    "tap_by_label",
    "tree",
    "type",
    "unsubscribe_selections",
];
const TOOLS_THAT_FAIL_IN_JSON: [&str; 2] = ["select_by_source", "tap_by_label"];

/// The Node tool ignored unknown arguments, so its actions warn of them where others refuse.
pub(crate) fn ignores_unknown_arguments(action: &str) -> bool {
    TOOLS.contains(&action)
}

/// The text of a failure, for the actions whose clients parse that too.
pub(crate) fn failure_json(action: &str, error: &Error) -> Option<String> {
    #[derive(Serialize)]
    struct Failure<'a> {
        #[serde(flatten)]
        error: &'a Error,
        ok: bool,
    }
    let failure =
        TOOLS_THAT_FAIL_IN_JSON.contains(&action).then_some(Failure { error, ok: false })?;
    serde_json::to_string(&failure).ok()
}

/// Clients parse the whole of the first block, so the report is a further one.
pub(crate) fn then_report<Data>(mut reply: Reply<Data>, report: &Report) -> Reply<Data> {
    reply.blocks.push(Block::Text(report.text(&report.status)));
    reply
}

/// [`then_report`], where the first block is one line.
pub(crate) fn line_then_report(line: String, report: Report) -> Reply<Done> {
    then_report(Reply::text(line.clone(), line), &report).map(|message| Done { message, report })
}
