use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::matching::normalise;
use sim_model::{Checked, Error, Item, Observation, Result, Target, text};
use tokio::time::Instant;

use super::target::Naming;
use crate::{Action, Call, Hints, Hit, Reply, Scope};

/// Wait until an element appears, disappears, or has a value.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Wait {
    #[serde(flatten)]
    naming: Naming,
    /// Wait for it to disappear
    gone: Option<bool>,
    /// Its exact value or text, or on, off, mixed, selected, busy, enabled, disabled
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
        let deadline = started + Duration::from_millis(self.timeout_ms);
        let (seen, met) = session.wait_until(deadline, |seen| self.met(seen, &target)).await?;
        let done = match (met, &self.value) {
            (None, _) => return Err(self.unmet(&seen, &target)),
            (Some(Some(item)), _) => {
                call.note_found(Hit::new(&seen, item.node));
                format!("found {}", seen.line(&item))
            }
            (Some(None), Some(value)) => {
                format!("{target} no longer has the value {}", text::quote(value))
            }
            (Some(None), None) => format!("{target} is gone"),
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
    /// Once the wait is over, what was found; nothing, for what had to go.
    fn met(&self, seen: &Observation, target: &Target) -> Result<Option<Option<Item>>> {
        let has_value = |item: &&Item| self.value.as_ref().is_none_or(|it| holds(seen, item, it));
        let shown = seen.matches_on_screen(target).into_iter().find(has_value);
        if self.gone == Some(true) {
            return Ok(shown.is_none().then_some(None));
        }
        if target.reference().is_some() {
            seen.find(target)?;
        }
        Ok(shown.map(|item| Some(item.clone())))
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
        let nearest = (found.len() == 0).then(|| seen.missing(target).evidence);
        Error::timeout(
            format!("{target} did not {state} within {} ms", self.timeout_ms),
            "Take a snapshot to see the screen, scroll, or wait longer.",
        )
        .with_evidence(found.chain(nearest.unwrap_or_default()))
    }
}

fn holds(seen: &Observation, item: &Item, wanted: &str) -> bool {
    let (element, is_enabled) = (seen.element(item), seen.is_enabled(item.node));
    let states = [
        seen.checked(item.node).map(Checked::word),
        seen.is_selected(item.node).then_some("selected"),
        item.busy.then_some("busy"),
        Some(if is_enabled { "enabled" } else { "disabled" }),
    ];
    let own_text = if element.is_text_input() { Some("") } else { item.label.as_deref() };
    let text = element.value.as_deref().or(own_text);
    states.contains(&Some(wanted)) || text.is_some_and(|it| normalise(it) == normalise(wanted))
}
