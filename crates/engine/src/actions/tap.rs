use schemars::JsonSchema;
use serde::Deserialize;
use sim_device::Gesture;
use sim_model::Result;

use super::target::Placing;
use crate::{Action, Call, Done, Hints, Input, Reply, Scope, node_tool};

/// Tap an element by ref, label or id, or a point by x and y (ratios from the top left).
#[derive(Deserialize, JsonSchema)]
pub(super) struct Tap {
    #[serde(flatten)]
    placing: Placing,
}

impl Action for Tap {
    type Output = Done;
    const NAME: &str = "tap";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        let place = self.placing.required()?;
        let mut step = call.step().await?;
        let (at, hit) = place.reach(&mut step).await?;
        let tap = Input::Gesture(Gesture::Tap { at });
        let Some(hit) = hit else {
            let session = step.session().clone();
            step.send(tap.clone()).await?;
            let mut report = step.report().await?;
            if report.changed == Some(false) {
                report.warnings.push(match session.hit_by(&tap) {
                    Some(hit) => format!("that point is on {}", hit.name()),
                    None => "no element is at that point".to_owned(),
                });
            }
            return Ok(node_tool::line_then_report(
                format!("tapped at ({:.3}, {:.3})", at.x(), at.y()),
                report,
            ));
        };
        step.send_to(&hit, tap).await?;
        Ok(step.report().await?.after(&format!("tapped {}", hit.name())))
    }
}
