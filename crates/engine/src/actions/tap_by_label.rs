use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sim_device::Gesture;
use sim_model::{Result, Target};

use crate::{Action, Aim, Call, Hints, Input, Policy, Reply, Scope};

/// Tap the element whose label, id or value matches: exactly, else ignoring case, else as whole words.
#[derive(Deserialize, JsonSchema)]
pub(super) struct TapByLabel {
    #[schemars(length(min = 1))]
    label: String,
    /// Such as Button or TextField
    #[serde(rename = "type")]
    kind: Option<String>,
    /// Other text in the same row or card
    near: Option<String>,
}

impl Action for TapByLabel {
    const NAME: &str = "tap_by_label";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;
    const IGNORES_UNKNOWN: bool = true;
    const FAILS_IN_JSON: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        let target =
            Target::Label { text: self.label, kind: self.kind.filter(|kind| !kind.is_empty()) };
        let mut step = call.step().await?;
        let Aim { hit, at } = step.reach(&target.near(self.near), Policy::for_agent()).await?;
        step.send_to(&hit, Input::Gesture(Gesture::Tap { at })).await?;
        let element = hit.element();
        let matched = json!({
            "label": hit.item().map(|item| &item.label),
            "value": element.value.as_ref().filter(|_| !element.secure),
            "type": element.ios_type(),
            "frame": element.frame,
            "ref": hit.reference().map(|it| it.to_string()),
        });
        let answer = Reply::json(json!({"ok": true, "matched": matched, "tappedAt": at}));
        Ok(step.report().await?.behind(answer))
    }
}
