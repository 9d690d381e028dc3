use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::{LogLevel, LogOrigin, Result};

use crate::{Action, Call, Hints, NumberedLog, Reply, Scope};

/// Recent JavaScript logs, failed requests and device logs, oldest first.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Logs {
    /// Only after this cursor
    since: Option<u64>,
    /// And above
    level: Option<LogLevel>,
    origin: Option<LogOrigin>,
    /// Text that lines must contain
    filter: Option<String>,
    #[serde(default = "usual_limit")]
    #[schemars(range(min = 1, max = 500))]
    limit: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct LogsOutput {
    entries: Vec<NumberedLog>,
    /// How many earlier lines match too.
    left_out: usize,
    /// The `since` of the next call.
    cursor: u64,
}

impl Action for Logs {
    type Output = LogsOutput;
    const NAME: &str = "logs";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply<LogsOutput>> {
        let session = call.session().await?;
        let cursor = session.logs().cursor();
        if cursor == 0 {
            session.device().logs()?;
        }
        // A cursor from before a restart would otherwise hide everything.
        let since = self.since.filter(|since| *since <= cursor).unwrap_or_default();
        let filter = self.filter.as_deref().map(str::to_lowercase);
        let (entries, left_out) = session
            .read_logs(since, self.limit, |log| {
                log.number <= cursor
                    && self.level.is_none_or(|least| log.entry.level >= least)
                    && self.origin.is_none_or(|origin| log.entry.origin == origin)
                    && filter
                        .as_ref()
                        .is_none_or(|part| log.entry.message.to_lowercase().contains(part))
            })
            .await;
        let mut lines: Vec<_> = entries.iter().map(|log| log.entry.line()).collect();
        if left_out > 0 {
            lines.insert(
                0,
                format!("({left_out} earlier lines left out; filter, or raise the limit)"),
            );
        }
        if entries.is_empty() {
            lines.push("no lines".to_owned());
        }
        lines.push(format!("cursor: {cursor}"));
        Ok(Reply::text(lines.join("\n"), LogsOutput { entries, left_out, cursor }))
    }
}

fn usual_limit() -> usize {
    50
}
