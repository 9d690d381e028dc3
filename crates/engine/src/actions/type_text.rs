use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::Result;

use crate::{Action, Call, Done, Hints, Reply, Scope, input::check_length, node_tool};

/// Type any text into the focused field, and read it back.
#[derive(Deserialize, JsonSchema)]
pub(super) struct TypeText {
    #[schemars(length(min = 1))]
    text: String,
}

impl Action for TypeText {
    type Output = Done;
    const NAME: &str = "type";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        check_length(&self.text)?;
        let mut step = call.step().await?;
        let warning = step.type_text(&self.text).await?;
        let mut report = step.report().await?;
        report.warnings.extend(warning);
        Ok(node_tool::line_then_report(
            format!("typed {} char(s)", self.text.encode_utf16().count()),
            report,
        ))
    }
}
