use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::Result;

use crate::{Action, Call, Hints, Reply, Scope, input::check_length};

/// Type any text into the focused field, and read it back.
#[derive(Deserialize, JsonSchema)]
pub(super) struct TypeText {
    #[schemars(length(min = 1))]
    text: String,
}

impl Action for TypeText {
    const NAME: &str = "type";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;
    const IGNORES_UNKNOWN: bool = true;

    async fn run(self, call: &Call) -> Result<Reply> {
        check_length(&self.text)?;
        let mut step = call.step().await?;
        let warning = step.type_text(&self.text).await?;
        let mut report = step.report().await?;
        report.warnings.extend(warning);
        Ok(report.behind_line(format!("typed {} char(s)", self.text.encode_utf16().count())))
    }
}
