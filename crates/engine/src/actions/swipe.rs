use schemars::JsonSchema;
use serde::Deserialize;
use std::time::Duration;

use sim_device::Gesture;
use sim_model::{Ratio, Result};

use crate::{Action, Call, Done, Hints, Input, Reply, Scope, node_tool};

/// Swipe between two points, given as ratios of the screen. Content may fling on.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Swipe {
    #[schemars(range(min = 0, max = 1))]
    x1: f64,
    #[schemars(range(min = 0, max = 1))]
    y1: f64,
    #[schemars(range(min = 0, max = 1))]
    x2: f64,
    #[schemars(range(min = 0, max = 1))]
    y2: f64,
    #[serde(rename = "durationMs", default = "usual_duration")]
    #[schemars(range(min = 50, max = 3000))]
    duration_ms: u64,
}

impl Action for Swipe {
    type Output = Done;
    const NAME: &str = "swipe";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        let Self { x1, y1, x2, y2, duration_ms } = self;
        let (from, to) = (Ratio::new(x1, y1)?, Ratio::new(x2, y2)?);
        let mut step = call.step().await?;
        let duration = Duration::from_millis(duration_ms);
        step.send(Input::Gesture(Gesture::Swipe { from, to, duration })).await?;
        let done = format!("swiped ({x1:.3},{y1:.3}) → ({x2:.3},{y2:.3}) in {duration_ms}ms");
        Ok(node_tool::line_then_report(done, step.report().await?))
    }
}

fn usual_duration() -> u64 {
    250
}
