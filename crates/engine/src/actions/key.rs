use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Key, KeyPress, Result};

use crate::{Action, Call, Hints, Input, Reply, Scope};

/// Press a key by USB HID code: 40 Return, 41 Escape, 42 Backspace, 43 Tab, 79-82 right, left, down, up.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PressKey {
    keycode: u8,
    /// Held: 224 Control, 225 Shift, 226 Alt, 227 Command
    modifiers: Option<Vec<u8>>,
}

impl Action for PressKey {
    const NAME: &str = "key";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;
    const IGNORES_UNKNOWN: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let modifiers = self.modifiers.into_iter().flatten().map(Key).collect();
        let mut step = call.step().await?;
        step.send(Input::Keys(vec![KeyPress { key: Key(self.keycode), modifiers }])).await?;
        Ok(step.report().await?.behind_line(format!("pressed HID {}", self.keycode)))
    }
}
