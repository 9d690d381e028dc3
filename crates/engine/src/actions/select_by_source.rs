use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::{RatioRect, Result};

use super::inspect::round;
use crate::node_tool::FirstInstance;
use crate::{Action, Call, Hints, Reply, Scope};

/// Find every instance of the JSX at a source line, and highlight them in the viewer.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SelectBySource {
    /// A path, or the end of one
    file_name: String,
    #[schemars(range(min = 1))]
    line: u32,
    /// Ignored
    #[serde(rename = "gridSize")]
    #[schemars(range(min = 4, max = 40))]
    _grid_size: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SelectBySourceOutput {
    #[serde(flatten)]
    first: FirstInstance,
    instances: Vec<Instance>,
    /// Why some may be missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Instance {
    component_id: u32,
    frame: Option<RatioRect>,
}

impl Action for SelectBySource {
    type Output = SelectBySourceOutput;
    const NAME: &str = "select_by_source";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply<SelectBySourceOutput>> {
        let session = call.session().await?;
        let react = session.react();
        let found = react.find_by_source(&self.file_name, self.line.saturating_sub(1)).await?;
        let first = FirstInstance::among(&found.instances, react).await?;
        let instances = found.instances.iter().map(|node| {
            let mut frame = node.frame;
            frame.iter_mut().for_each(round);
            Instance { component_id: node.id, frame }
        });
        let instances = instances.collect();
        Ok(Reply::json(SelectBySourceOutput { first, instances, notes: found.notes }))
    }
}
