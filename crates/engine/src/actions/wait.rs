use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Error, Item, Observation, Result, Target, text};
use tokio::time::Instant;

use super::target::Naming;
use crate::{Action, Call, Hints, Reply, Scope};

/// Wait until an element appears, disappears, or has a value.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Wait {
    #[serde(flatten)]
    naming: Naming,
    /// Wait for it to disappear
    gone: Option<bool>,
    /// Its exact value or text; on or off for a switch
    value: Option<String>,
    #[serde(rename = "timeoutMs", default = "usual_timeout")]
    #[schemars(range(max = 120_000))]
    timeout_ms: u64,
}

impl Action for Wait {
    const NAME: &str = "wait";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply> {
        let (target, started) = (self.naming.required()?, Instant::now());
        // Only the first look takes a turn: what is awaited may be another caller's doing.
        let session = call.step().await?.session().clone();
        let done = loop {
            let outcome = session.observe().await;
            let is_late = started.elapsed() >= Duration::from_millis(self.timeout_ms);
            match outcome {
                Ok(seen) => match self.met(&seen, &target) {
                    Some(done) => break done,
                    None if matches!(target, Target::Ref(_))
                        && seen.matches(&target).is_empty() =>
                    {
                        seen.resolve(&target)?;
                    }
                    None if is_late => return Err(self.unmet(&seen, &target)),
                    None => {}
                },
                // An app that is starting has no tree for a while.
                Err(error) if is_late || !session.is_open() => return Err(error),
                Err(_) => {}
            }
            session.pause_between_looks().await;
        };
        call.summarise(&done);
        let done = format!("{done} after {} ms", started.elapsed().as_millis());
        Ok(call.step().await?.report().await?.after(&done))
    }
}

fn usual_timeout() -> u64 {
    10_000
}

impl Wait {
    fn met(&self, seen: &Observation, target: &Target) -> Option<String> {
        let has_value =
            |item: &&Item| self.value.as_ref().is_none_or(|value| holds(seen, item, value));
        let mut shown = seen
            .whole_word_matches(target)
            .into_iter()
            .filter(|item| seen.visible_frame(item.node).is_some());
        match (shown.find(has_value), self.gone == Some(true)) {
            (Some(item), false) => Some(format!("found {}", seen.line(item))),
            (None, true) => Some(match &self.value {
                Some(value) => format!("{target} no longer has the value {}", text::quote(value)),
                None => format!("{target} is gone"),
            }),
            _ => None,
        }
    }

    fn unmet(&self, seen: &Observation, target: &Target) -> Error {
        const LISTED: usize = 5;
        let state = match &self.value {
            _ if self.gone == Some(true) => "disappear".to_owned(),
            Some(value) => format!("have the value {}", text::quote(value)),
            None => "appear".to_owned(),
        };
        let found = seen.matches(target).into_iter().take(LISTED).map(|item| {
            let place =
                if seen.visible_frame(item.node).is_some() { "on screen" } else { "off screen" };
            format!("{place}: {}", seen.line(item))
        });
        let nearest =
            seen.resolve(target).err().filter(|_| found.len() == 0).map(|error| error.evidence);
        Error::timeout(
            format!("{target} did not {state} within {} ms", self.timeout_ms),
            "Take a snapshot to see the screen, scroll, or wait longer.",
        )
        .with_evidence(found.chain(nearest.unwrap_or_default()))
    }
}

fn holds(seen: &Observation, item: &Item, wanted: &str) -> bool {
    let element = seen.element(item);
    let state = element.checked.map(sim_model::Checked::word);
    let own_text = if element.is_text_input() { Some("") } else { item.label.as_deref() };
    state == Some(wanted) || element.value.as_deref().or(own_text) == Some(wanted)
}
