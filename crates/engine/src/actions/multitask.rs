use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Button, Result};

use crate::{Action, Call, Hints, Input, Reply, Scope};

/// Open the app switcher.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Multitask {}

impl Action for Multitask {
    const NAME: &str = "multitask";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;
    const IGNORES_UNKNOWN: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let mut step = call.step().await?;
        step.send(Input::Button(Button::AppSwitcher)).await?;
        Ok(step.report().await?.behind_line("multitask gesture sent".to_owned()))
    }
}
