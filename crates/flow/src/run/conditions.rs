//! Maestro's time limits for elements, and its conditions. The engine does the waiting.

use std::time::Duration;

use sim_engine::{Hit, Locator, Policy, Step as DeviceStep};
use sim_model::{Error, ErrorCode, Result};
use tokio::time::Instant;

use super::Runner;
use super::commands::Running;
use crate::flow::Condition;
use crate::outcome::{StepOutcome, Target, brief_duration};
use crate::script::Scope;
use crate::selector::{Matcher, Selector};

pub const LOOKUP: Duration = Duration::from_secs(17);
pub const OPTIONAL_LOOKUP: Duration = Duration::from_secs(7);

/// Without its ref, which means nothing once the run is over.
pub(super) fn target_of(Hit { observation: seen, node }: &Hit) -> Target {
    let frame = seen.visible_frame(*node).unwrap_or(seen.tree[*node].frame);
    let (description, source) = (seen.describe(*node), seen.source_line(*node));
    Target { description, source, frame: seen.screen.ratio_rect(&frame) }
}

/// The step itself waited for less, if time had passed before it began.
pub(super) fn after_last_input(mut error: Error, patience: Duration) -> Error {
    if matches!(error.code, ErrorCode::NotFound | ErrorCode::Covered) {
        error.message += &format!(" {} after the last input", brief_duration(patience));
    }
    error
}

impl Runner<'_> {
    /// Waits count from the last interaction, and a disabled or restless element is still touched.
    pub(super) fn policy(&self, patience: Duration) -> Policy {
        let deadline = self.last_interaction + patience;
        Policy { appear_by: deadline, clear_by: deadline, is_strict: false }
    }

    /// The element to read, once it is there and holds still. It becomes the step's target.
    pub(super) async fn find(
        &mut self,
        selector: &Selector,
        step: &mut DeviceStep<'_>,
        running: &mut Running<'_>,
    ) -> Result<Hit> {
        let matcher = Matcher::new(selector, running.scope).await?;
        let found = step.find_at_rest(&matcher, self.policy(running.patience)).await;
        let (hit, _) = found.map_err(|error| after_last_input(error, running.patience))?;
        self.note_target(&matcher, &hit, running).await;
        Ok(hit)
    }

    pub(super) async fn note_target(&mut self, by: &Matcher, hit: &Hit, running: &mut Running<'_>) {
        running.outcome.target = Some(target_of(hit));
        running.outcome.picture = self.picture().await;
        running.outcome.warn(by.warning_for(&hit.observation, hit.node));
    }

    /// Why the condition does not hold, if it does not. The element that it saw goes in `outcome`.
    pub(super) async fn unmet(
        &mut self,
        condition: &Condition,
        patience: Duration,
        scope: &Scope,
        mut outcome: Option<&mut StepOutcome>,
    ) -> Result<Option<Error>> {
        if condition.platform.is_some_and(|platform| platform != self.session.info().platform) {
            return Ok(Some(Error::failed("this is another platform", "Run it on that one.")));
        }
        if let Some(truth) = &condition.truth
            && !scope.is_true(truth).await?
        {
            let next_step =
                "To see the values in it, log them with `evalScript: ${console.log(…)}`.";
            return Ok(Some(Error::failed("the condition is false", next_step)));
        }
        for (selector, wanted) in [(&condition.visible, true), (&condition.not_visible, false)] {
            let Some(selector) = selector else { continue };
            let matcher = Matcher::new(selector, scope).await?;
            let holds = |seen: &_| Ok((matcher.find(seen)?.is_some() == wanted).then_some(()));
            let deadline = self.last_interaction + patience;
            let read_until = |deadline| self.session.wait_until(deadline, |seen| holds(seen));
            // An assertion waits its time out, so that a doubt here can never fail a flow.
            let is_assertion = outcome.is_some();
            let waited = tokio::select! {
                biased;
                read = read_until(deadline) => Some(read?),
                () = self.session.until_dormant(deadline), if !is_assertion => None,
            };
            let (seen, _) = match waited {
                Some(read) => read,
                None => read_until(Instant::now()).await?,
            };
            let found = matcher.find(&seen)?;
            if let Some((outcome, node)) = outcome.as_deref_mut().zip(found) {
                outcome.target = Some(target_of(&Hit::new(&seen, node)));
                outcome.warn(matcher.warning_for(&seen, node));
            }
            match found {
                None if wanted => {
                    return Ok(Some(after_last_input(matcher.missing(&seen), patience)));
                }
                Some(node) if !wanted => {
                    let waited = brief_duration(patience);
                    let error = Error::timeout(
                        format!("{matcher} is still visible {waited} after the last input"),
                        "An element counts as visible even under another; narrow the selector.",
                    );
                    return Ok(Some(error.with_evidence([seen.describe(node)])));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
