use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_device::Gesture;
use sim_model::{Result, Target};

use crate::node_tool::{self, LabelTap};
use crate::{Action, Aim, Call, Hints, Input, Policy, Reply, Report, Scope};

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

#[derive(Serialize, JsonSchema)]
pub(super) struct TapByLabelOutput {
    #[serde(flatten)]
    tap: LabelTap,
    #[serde(flatten)]
    report: Report,
}

impl Action for TapByLabel {
    type Output = TapByLabelOutput;
    const NAME: &str = "tap_by_label";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<TapByLabelOutput>> {
        let target =
            Target::Label { text: self.label, kind: self.kind.filter(|kind| !kind.is_empty()) };
        let mut step = call.step().await?;
        let Aim { hit, at } = step.reach(&target.near(self.near), Policy::for_agent()).await?;
        step.send_to(&hit, Input::Gesture(Gesture::Tap { at })).await?;
        let (answer, report) = (Reply::json(LabelTap::new(&hit, at)), step.report().await?);
        Ok(node_tool::then_report(answer, &report).map(|tap| TapByLabelOutput { tap, report }))
    }
}
