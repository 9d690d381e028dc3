use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::{Error, Result, text};
use sim_react::Evaluated;

use crate::{Action, Call, Hints, Intent, Reply, Report, Scope};

const CODE_CHARACTERS: usize = 100_000;

/// Run JavaScript in the app and await its value. module("src/store.ts") is a file's or package's live exports.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Eval {
    code: String,
    #[serde(default = "usual_limit")]
    #[schemars(range(min = 100, max = 60_000))]
    timeout_ms: u64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct EvalOutput {
    /// As a console would show it.
    value: String,
    #[serde(flatten)]
    report: Report,
}

impl Action for Eval {
    type Output = EvalOutput;
    const NAME: &str = "eval";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::DESTROYS;

    async fn run(self, call: &Call) -> Result<Reply<EvalOutput>> {
        if self.code.chars().count() > CODE_CHARACTERS {
            let message = format!("the code is over {CODE_CHARACTERS} characters");
            return Err(Error::invalid(
                message,
                "Put it in a file of the app, and call that with module().",
            ));
        }
        let masked = |mut text: String| {
            call.engine().redactor().hide_credentials(&mut text);
            text
        };
        call.summarise(format!("evaluated {}", text::quote(&masked(self.code.clone()))));
        let mut step = call.step().await?;
        let (session, limit) = (step.session().clone(), Duration::from_millis(self.timeout_ms));
        call.note_intent(Intent::Intervention);
        let value = match step.change(session.react().evaluate(self.code, limit)).await? {
            Evaluated::Value(value) => masked(value),
            Evaluated::Thrown { text, source } => {
                let line =
                    source.map(|source| format!(" ({})", source.brief())).unwrap_or_default();
                let message =
                    format!("the code threw {}{line}", text::escape(&masked(text), 2_000));
                let error =
                    Error::failed(message, "Mend the code, or what it ran into, and run it again.");
                return Err(error.with_evidence(step.report().await?.errors));
            }
        };
        let report = step.report().await?;
        // A look at a store must not take the place of the tap that is to be explained.
        if report.changed == Some(false) && report.errors.is_empty() {
            call.note_only_looked();
        }
        let headline = value.replace(char::is_control, " ");
        // Most code only reads, and then there is nothing to add.
        let changes =
            if report.changed == Some(true) { report.changes.clone() } else { Vec::new() };
        let text = Report { changes, ..report.clone() }.text(&headline);
        Ok(Reply::text(text, EvalOutput { value, report }))
    }
}

fn usual_limit() -> u64 {
    5_000
}
