use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Button, Result};

use crate::{Action, Call, Hints, Input, Reply, Scope};

/// Press a hardware button.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PressButton {
    button: Button,
}

impl Action for PressButton {
    const NAME: &str = "button";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;
    const IGNORES_UNKNOWN: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let mut step = call.step().await?;
        step.send(Input::Button(self.button)).await?;
        Ok(step.report().await?.behind_line(format!("pressed {}", self.button.as_str())))
    }
}
