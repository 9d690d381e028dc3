//! The Node tool's `select_by_source` found one instance, by probing points on the screen.

use schemars::JsonSchema;
use serde::Serialize;
use sim_model::component::{ComponentNode, Source};
use sim_model::{Ratio, RatioRect, Rect, Result};
use sim_react::React;

const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FirstInstance {
    /// A point on the first instance that is on the screen.
    probe: Option<Ratio>,
    #[serde(rename = "match")]
    matched: MatchedComponent,
    frame: Option<RatioRect>,
    /// The length of that instance's chain of owners.
    stack_depth: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct MatchedComponent {
    component_name: String,
    source: Option<Source>,
    frame: Option<RatioRect>,
}

impl FirstInstance {
    /// `instances` is not empty.
    pub async fn among(instances: &[ComponentNode], react: &React) -> Result<Self> {
        let first = instances.iter().find(|node| probe(node).is_some()).unwrap_or(&instances[0]);
        let stack_depth = react.inspect_component(first.id).await?.stack.len();
        let ComponentNode { component_name, source, frame, .. } = first.clone();
        let matched = MatchedComponent { component_name, source, frame };
        Ok(Self { probe: probe(first), matched, frame, stack_depth })
    }
}

/// The middle of the part that is on the screen.
fn probe(node: &ComponentNode) -> Option<Ratio> {
    let frame = node.frame?;
    let middle =
        Rect::new(frame.x, frame.y, frame.width, frame.height).intersection(&UNIT)?.centre();
    Some(Ratio::clamped(middle.x, middle.y))
}
