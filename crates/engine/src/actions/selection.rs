use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::Result;
use tokio::time::timeout;

use super::inspect::{InspectOutput, for_agent};
use crate::{Action, Call, Hints, Reply, Scope};

/// What the person has selected in the viewer, with its source. Use it when they say "this one".
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Selection {
    /// Only one made after this cursor
    after: Option<u64>,
    /// How long to wait if there is none
    #[schemars(range(max = 120_000))]
    timeout_ms: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SelectionOutput {
    /// The `after` of the next call.
    cursor: u64,
    selection: Option<InspectOutput>,
}

impl Action for Selection {
    type Output = SelectionOutput;
    const NAME: &str = "selection";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply<SelectionOutput>> {
        let session = call.session().await?;
        let (react, log) = (session.react(), session.react().selection_log());
        // A cursor from before a restart would otherwise hide everything.
        let after = self.after.unwrap_or(u64::MAX).min(log.cursor());
        let mut selection = match self.after {
            Some(_) => log.first_after(after),
            None => react.current_selection().await,
        };
        if selection.is_none() {
            react.check().await?;
            let waiting =
                timeout(Duration::from_millis(self.timeout_ms.unwrap_or(0)), log.next_after(after));
            selection = session.unless_lost(async { Ok(waiting.await.ok()) }).await?;
        }
        let cursor = selection.as_ref().map_or(after, |selection| selection.number);
        let selection = selection.map(|selection| for_agent(selection.inspection));
        Ok(Reply::json(SelectionOutput { cursor, selection }))
    }
}
