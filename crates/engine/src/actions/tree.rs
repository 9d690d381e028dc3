use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Result, describe_ui};

use crate::{Action, Call, Hints, Reply, Scope};

/// The whole accessibility tree as JSON, with frames in points. Large; prefer the snapshot.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Tree {
    /// Only elements with a label or value
    #[serde(default)]
    flat: bool,
}

impl Action for Tree {
    const NAME: &str = "tree";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;
    const IGNORES_UNKNOWN: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let seen = call.step().await?.look().await?;
        let render = if self.flat { describe_ui::render_flat } else { describe_ui::render };
        Ok(Reply::json(render(&seen.tree)))
    }
}
