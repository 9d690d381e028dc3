use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sim_model::Result;

use crate::{Action, Call, Hints, Reply, Scope};

/// The screen as compact text: one line an element, with its ref, state and source line.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Snapshot {}

impl Action for Snapshot {
    const NAME: &str = "snapshot";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply> {
        let mut step = call.step().await?;
        let seen = step.look().await?;
        let session = step.session();
        let text = seen.snapshot(&session.title(call.engine()));
        call.client().note_shown(session, |shown| shown.observation = Some(seen));
        let data = json!({"deviceId": session.info().id, "snapshot": text});
        Ok(Reply::text(text, data))
    }
}
