use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Button, Result};

use crate::{Action, Call, Done, Hints, Input, Reply, Scope, node_tool};

/// Press a hardware button.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PressButton {
    button: Button,
}

impl Action for PressButton {
    type Output = Done;
    const NAME: &str = "button";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        let mut step = call.step().await?;
        step.send(Input::Button(self.button)).await?;
        Ok(node_tool::line_then_report(
            format!("pressed {}", self.button.as_str()),
            step.report().await?,
        ))
    }
}
