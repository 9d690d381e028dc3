use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::explanation::Explanation;
use sim_model::request::Request;
use sim_model::text::MASK;
use sim_model::{Error, Result, now_ms};

use crate::{Action, Call, Hints, Redactor, Reply, Scope, Session};

/// What an app does this soon after an action, or after the answer to its request, belongs to it.
const AFTERMATH_MS: u64 = 1_000;

/// Why the last action did what it did: its handler, requests, state changes and renders, each
/// with its source line. Also finds state mutated in place, and needless renders.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Explain {
    /// Instead, watch the app for this long
    #[serde(rename = "durationMs")]
    #[schemars(range(min = 1, max = 30_000))]
    duration_ms: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct ExplainOutput {
    /// The action, or the time that was watched.
    subject: String,
    /// One line each.
    requests: Vec<String>,
    #[serde(flatten)]
    explanation: Explanation,
}

/// Times are in milliseconds since the Unix epoch.
struct Span {
    subject: String,
    from_ms: u64,
    to_ms: u64,
    was_touched: bool,
}

impl Action for Explain {
    type Output = ExplainOutput;
    const NAME: &str = "explain";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply<ExplainOutput>> {
        let session = call.session().await?;
        let Span { subject, from_ms, to_ms, was_touched } = match self.duration_ms {
            Some(duration_ms) => watch(&session, duration_ms).await?,
            None => last_action(&session).await?,
        };
        let requests = session.requests_between(from_ms, to_ms).await;
        let requests: Vec<_> = requests.iter().map(Request::timed_line).collect();
        let mut explanation = session.unless_lost(session.react().explain(from_ms, to_ms)).await?;
        let redactor = call.engine().redactor();
        explanation.edit_values(|name, value| hide(redactor, name, value));
        // Most projects have several files called `store.ts`.
        let files = call.engine().react().workspace().short_names();
        let text = explanation.text(&subject, requests.clone(), was_touched, &files);
        Ok(Reply::text(text, ExplainOutput { subject, requests, explanation }))
    }
}

/// Takes no turn on the device, so that a person or another caller can act meanwhile.
async fn watch(session: &Session, duration_ms: u64) -> Result<Span> {
    session.unless_lost(session.react().check()).await?;
    let from_ms = now_ms();
    let waiting = async {
        tokio::time::sleep(Duration::from_millis(duration_ms)).await;
        Ok(())
    };
    session.unless_lost(waiting).await?;
    let subject = format!("watched for {duration_ms} ms");
    Ok(Span { subject, from_ms, to_ms: from_ms + duration_ms, was_touched: false })
}

async fn last_action(session: &Session) -> Result<Span> {
    let event = session.shared.record.last_action(&session.info().id).ok_or_else(|| {
        Error::not_found(
            format!("there is no recent action on {} to explain", session.info().name),
            "Act first, or give durationMs to watch the app.",
        )
    })?;
    let from_ms = event.acted_ms.unwrap_or(event.time_ms);
    let requests = session.requests_between(from_ms, event.time_ms + AFTERMATH_MS).await;
    let ends = requests.iter().filter_map(|it| Some(it.time_ms.saturating_add(it.duration_ms?)));
    let to_ms = now_ms().min(ends.fold(event.time_ms, u64::max).saturating_add(AFTERMATH_MS));
    let subject = format!("{}, over {} ms", event.summary, to_ms.saturating_sub(from_ms));
    Ok(Span { subject, from_ms, to_ms, was_touched: !event.touches.is_empty() })
}

/// Before it is cut, so that no secret survives in part.
fn hide(redactor: &Redactor, name: &str, value: &mut String) {
    let mut named = format!("{name}: {value}");
    redactor.hide_credentials(&mut named);
    *value = named.split_once(": ").map_or(MASK, |(_, value)| value).to_owned();
}
