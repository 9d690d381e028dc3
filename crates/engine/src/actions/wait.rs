use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::matching::normalise;
use sim_model::{Checked, Error, Item, Observation, Result, Target, text};
use tokio::time::{Instant, timeout_at};

use super::target::Naming;
use crate::{Action, Call, Done, Hints, Hit, Intent, Reply, Scope};

/// For a read that is under way when the time is up.
const GRACE: Duration = Duration::from_millis(300);
/// However short its limit, a wait gets this long to look once.
const FIRST_LOOK: Duration = Duration::from_millis(1500);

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

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum WaitOutput {
    Reported(Done),
    /// The time was up before the changes could be read. They lead the next result.
    Unreported {
        message: String,
    },
}

impl Action for Wait {
    type Output = WaitOutput;
    const NAME: &str = "wait";
    const SCOPE: Scope = Scope::Device;
    const HINTS: Hints = Hints::READS;

    async fn run(self, call: &Call) -> Result<Reply<WaitOutput>> {
        let (target, started) = (self.naming.required()?, Instant::now());
        call.summarise(format!("waited for {target} to {}", self.awaited()));
        let patience = Duration::from_millis(self.timeout_ms);
        let deadline = started + patience;
        let mut limit = (deadline + GRACE).max(started + FIRST_LOOK);
        // Only the first look takes a turn: what is awaited may be another caller's doing.
        let Ok(step) = timeout_at(limit, call.step()).await else {
            return Err(unseen(&target, "the device was busy or still starting", started));
        };
        let session = step?.session().clone();
        limit = limit.max(started + session.device().profile().tree_cost * 2);
        let mut last = None;
        let waiting = session.wait_until(deadline, |seen| {
            last = Some(seen.clone());
            self.met(seen, &target)
        });
        let (seen, met) = match (timeout_at(limit, waiting).await, last) {
            (Ok(ended), _) => ended?,
            (Err(_), Some(seen)) => (seen, None),
            (Err(_), None) => return Err(unseen(&target, "the screen could not be read", started)),
        };
        let gone = || Intent::WaitUntilGone {
            absence: self.naming.absence(self.value.is_some()),
            patience,
        };
        let (done, intent) = match (met, &self.value) {
            (None, _) => return Err(self.unmet(&seen, &target, started)),
            (Some(Some(item)), _) => {
                let found = Hit::new(&seen, item.node);
                (format!("found {}", seen.line(&item)), Intent::WaitFor { found, patience })
            }
            (Some(None), Some(value)) => {
                (format!("{target} no longer has the value {}", text::quote(value)), gone())
            }
            (Some(None), None) => (format!("{target} is gone"), gone()),
        };
        call.note_intent(intent);
        call.summarise(&done);
        let done = format!("{done} after {} ms", started.elapsed().as_millis());
        let reporting = async { call.step().await?.report().await };
        match timeout_at(limit.max(Instant::now() + GRACE), reporting).await {
            Ok(report) => Ok(report?.after(&done).map(WaitOutput::Reported)),
            Err(_) => Ok(Reply::text(done.clone(), WaitOutput::Unreported { message: done })),
        }
    }
}

fn unseen(target: &Target, cause: &str, started: Instant) -> Error {
    Error::timeout(
        format!(
            "{target} could not be looked for in {} ms: {cause}",
            started.elapsed().as_millis()
        ),
        "Wait again, for longer. If that fails too, read the logs or run `agent-simulator doctor`.",
    )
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

    /// What the target is to do, such as `appear`.
    fn awaited(&self) -> String {
        match &self.value {
            _ if self.gone == Some(true) => "disappear".to_owned(),
            Some(value) => format!("have the value {}", text::quote(value)),
            None => "appear".to_owned(),
        }
    }

    fn unmet(&self, seen: &Observation, target: &Target, started: Instant) -> Error {
        const LISTED: usize = 5;
        let found = seen.matches(target).into_iter().take(LISTED).map(|item| {
            let place =
                if seen.visible_frame(item.node).is_some() { "on screen" } else { "off screen" };
            format!("{place}: {}", seen.line(item))
        });
        let nearest = (found.len() == 0).then(|| seen.missing(target).evidence);
        let (asked, took) = (Duration::from_millis(self.timeout_ms), started.elapsed());
        let took = if took > asked + GRACE * 2 { took } else { asked }.as_millis();
        Error::timeout(
            format!("{target} did not {} within {took} ms", self.awaited()),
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
