use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::Result;
use sim_model::describe_ui::{self, FlatElement, NestedElement};

use crate::{Action, Call, Hints, Reply, Scope};

/// The whole accessibility tree as JSON, with frames in points. Large; prefer the snapshot.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Tree {
    /// Only elements with a label or value
    #[serde(default)]
    flat: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum TreeOutput {
    Nested(Vec<NestedElement>),
    Flat(Vec<FlatElement>),
}

impl Action for Tree {
    type Output = TreeOutput;
    const NAME: &str = "tree";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply<TreeOutput>> {
        let seen = call.step().await?.look().await?;
        Ok(Reply::json(if self.flat {
            TreeOutput::Flat(describe_ui::render_flat(&seen.tree))
        } else {
            TreeOutput::Nested(describe_ui::render(&seen.tree))
        }))
    }
}
