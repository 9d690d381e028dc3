use schemars::JsonSchema;
use serde::Deserialize;
use std::time::Duration;

use sim_model::{Diff, Error, ErrorCode, NodeId, Observation, Reach, Result, Target};
use tokio::time::Instant;

use super::target::{Naming, PATIENCE};
use crate::{Action, Call, Direction, Hints, Hit, Reply, Scope, Step};

/// Scroll one page in a direction, or until the element named by ref, label or id shows.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Scroll {
    #[serde(default)]
    direction: Direction,
    #[serde(flatten)]
    until: Naming,
    /// Ref, label or id of something in the list to scroll
    within: Option<String>,
}

impl Action for Scroll {
    const NAME: &str = "scroll";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply> {
        let until = self.until.optional()?;
        let mut step = call.step().await?;
        let anchor = match &self.within {
            Some(name) => {
                let target = name.parse().map_or_else(|_| Target::label(name), Target::Ref);
                Some(step.find(&target, PATIENCE).await?)
            }
            None => None,
        };
        let done = match &until {
            Some(target) => self.scroll_until(&mut step, anchor, target).await?,
            None => {
                let seen = match &anchor {
                    Some(anchor) => Ok(anchor.observation.clone()),
                    None => step.glance().await,
                };
                let screen = step.session().current_status().await?.screen;
                // Scrolling must work on a screen whose tree cannot be read.
                let area = seen.map_or(screen.bounds(), |seen| {
                    seen.scroll_area(container(&seen, anchor.as_ref()))
                });
                step.scroll(&screen, area, self.direction).await?;
                format!("scrolled {}", self.direction_name())
            }
        };
        call.summarise(&done);
        Ok(step.report().await?.after(&done))
    }
}

const SEARCH_LIMIT: Duration = Duration::from_secs(45);

impl Scroll {
    async fn scroll_until(
        &self,
        step: &mut Step<'_>,
        anchor: Option<Hit>,
        target: &Target,
    ) -> Result<String> {
        let started = Instant::now();
        let mut seen = match &anchor {
            Some(anchor) => anchor.observation.clone(),
            None => step.look().await?,
        };
        let area = seen.scroll_area(container(&seen, anchor.as_ref()));
        loop {
            let matches = seen.matches(target);
            let is_reachable = |item: &&&sim_model::Item| matches!(seen.aim(item), Reach::At(_));
            if let Some(item) = matches.iter().find(is_reachable) {
                return Ok(format!("scrolled to {}", seen.name(item)));
            }
            match matches.as_slice() {
                [only] => step.scroll_towards(&Hit::new(&seen, only)).await?,
                [] if matches!(target, Target::Ref(_)) => _ = seen.resolve(target)?,
                _ => {
                    step.scroll(&seen.screen, area, self.direction).await?;
                    step.settle().await?;
                }
            }
            let before = std::mem::replace(&mut seen, step.look().await?);
            if seen.diff_from(&before) == Diff::Same {
                let is_listed = !seen.matches(target).is_empty();
                let why = if is_listed { "the list stopped moving" } else { "the end was reached" };
                return Err(self.not_shown(&seen, target, ErrorCode::NotFound, why));
            }
            if started.elapsed() > SEARCH_LIMIT {
                return Err(self.not_shown(&seen, target, ErrorCode::Timeout, "time ran out"));
            }
        }
    }

    fn not_shown(&self, seen: &Observation, target: &Target, code: ErrorCode, why: &str) -> Error {
        let evidence =
            seen.resolve(target).map_or_else(|error| error.evidence, |item| vec![seen.line(item)]);
        Error::new(
            code,
            format!("{target} did not come into view scrolling {}; {why}", self.direction_name()),
            match code {
                ErrorCode::Timeout => "Scroll again to go on.",
                _ => "Scroll the other way, or name its list with `within`.",
            },
        )
        .with_evidence(evidence)
    }

    fn direction_name(&self) -> String {
        format!("{:?}", self.direction).to_lowercase()
    }
}

/// What scrolls the anchor; without one, the largest list that no dialog covers.
fn container(seen: &Observation, anchor: Option<&Hit>) -> Option<NodeId> {
    let scrolls = |node: &NodeId| seen.tree[*node].scrollable;
    if let Some(anchor) = anchor {
        let node = anchor.item.node;
        return std::iter::once(node).chain(seen.tree.ancestors(node)).find(scrolls).or(Some(node));
    }
    let dialog = seen.tree.ids().rfind(|node| seen.tree[*node].modal);
    let lists =
        seen.tree.ids().filter(scrolls).filter(|node| dialog.is_none_or(|dialog| *node >= dialog));
    let area = |node: &NodeId| seen.visible_frame(*node).map_or(0.0, |frame| frame.area());
    lists.filter(|node| area(node) > 0.0).max_by(|a, b| area(a).total_cmp(&area(b))).or(dialog)
}
