use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Button, Result};

use crate::{Action, Call, Done, Hints, Input, Reply, Scope, node_tool};

/// Open the app switcher.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Multitask {}

impl Action for Multitask {
    type Output = Done;
    const NAME: &str = "multitask";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        let mut step = call.step().await?;
        step.send(Input::Button(Button::AppSwitcher)).await?;
        Ok(node_tool::line_then_report("multitask gesture sent".to_owned(), step.report().await?))
    }
}
