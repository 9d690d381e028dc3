use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sim_model::component::ComponentNode;
use sim_model::{Ratio, Rect, Result};

use crate::{Action, Call, Hints, Reply, Scope};

const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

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

impl Action for SelectBySource {
    const NAME: &str = "select_by_source";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;
    const IGNORES_UNKNOWN: bool = true;
    const FAILS_IN_JSON: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let session = call.session().await?;
        let react = session.react();
        let found = react.find_by_source(&self.file_name, self.line.saturating_sub(1)).await?;
        let shown = found.instances.iter().find(|node| probe(node).is_some());
        let first = shown.unwrap_or(&found.instances[0]);
        let depth = react.inspect_component(first.id).await?.stack.len();
        let instances = found.instances.iter().map(|node| {
            let rounded = |ratio: f64| (ratio * 1e4).round() / 1e4;
            let frame = node.frame.map(|it| [it.x, it.y, it.width, it.height].map(rounded));
            json!({"componentId": node.id, "frame": frame.map(|[x, y, w, h]| Rect::new(x, y, w, h))})
        });
        let mut fields = json!({
            "probe": probe(first),
            "match": {"componentName": first.component_name, "source": first.source, "frame": first.frame},
            "frame": first.frame,
            "stackDepth": depth,
            "instances": instances.collect::<Vec<_>>(),
        });
        if !found.notes.is_empty() {
            fields["notes"] = json!(found.notes);
        }
        Ok(Reply::json(fields))
    }
}

/// The middle of the part that is on the screen.
fn probe(node: &ComponentNode) -> Option<Ratio> {
    let frame = node.frame?;
    let middle =
        Rect::new(frame.x, frame.y, frame.width, frame.height).intersection(&UNIT)?.centre();
    Some(Ratio::clamped(middle.x, middle.y))
}
