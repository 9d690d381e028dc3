use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Key, KeyPress, Result};

use crate::{Action, Call, Done, Hints, Input, Reply, Scope, node_tool};

/// Press a key by USB HID code: 40 Return, 41 Escape, 42 Backspace, 43 Tab, 79-82 right, left, down, up.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PressKey {
    keycode: u8,
    /// Held: 224 Control, 225 Shift, 226 Alt, 227 Command
    modifiers: Option<Vec<u8>>,
}

impl Action for PressKey {
    type Output = Done;
    const NAME: &str = "key";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        let modifiers = self.modifiers.into_iter().flatten().map(Key).collect();
        let mut step = call.step().await?;
        step.send(Input::Keys(vec![KeyPress { key: Key(self.keycode), modifiers }])).await?;
        Ok(node_tool::line_then_report(
            format!("pressed HID {}", self.keycode),
            step.report().await?,
        ))
    }
}
