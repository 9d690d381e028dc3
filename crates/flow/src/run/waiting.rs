//! Waits for elements and conditions. However little time is left, the screen is read once.

use std::sync::Arc;
use std::time::Duration;

use sim_engine::{Hit, Step as Turn};
use sim_model::{Error, NodeId, Observation, Rect, Result, text};
use tokio::time::Instant;

use super::Runner;
use super::commands::Doing;
use crate::flow::Condition;
use crate::outcome::{StepOutcome, Target, brief_duration, is_about_the_app};
use crate::script::Scope;
use crate::selector::{Matcher, Selector, View, texts};

pub const LOOKUP: Duration = Duration::from_secs(17);
pub const OPTIONAL_LOOKUP: Duration = Duration::from_secs(7);
/// An element that still moves after this long is taken where it is.
const DRIFT: Duration = Duration::from_secs(3);

pub(super) struct Found {
    pub seen: Arc<Observation>,
    pub node: NodeId,
    /// The part of it that is on screen.
    pub shown: Rect,
}

impl Found {
    pub fn first(seen: &Arc<Observation>, matcher: &Matcher) -> Option<Self> {
        let view = View::new(&seen.tree, seen.screen.bounds());
        let node = *matcher.find(&view).first()?;
        let shown = view.shown_part(node).unwrap_or(seen.tree[node].frame);
        Some(Self { seen: seen.clone(), node, shown })
    }

    pub fn frame(&self) -> Rect {
        self.seen.tree[self.node].frame
    }

    pub fn hit(&self) -> Option<Hit> {
        self.seen.item_of(self.node).map(|item| Hit::new(&self.seen, item))
    }

    pub fn target(&self) -> Target {
        let source = source_of(&self.seen, self.node);
        let line = describe(&self.seen, self.node);
        let description = line.strip_suffix(source.as_deref().unwrap_or_default()).unwrap_or(&line);
        let frame = self.seen.screen.ratio_rect(&self.shown);
        Target { description: description.trim_end().to_owned(), source, frame }
    }
}

fn source_of(seen: &Observation, node: NodeId) -> Option<String> {
    let element = &seen.tree[seen.item_of(node).map_or(node, |item| item.node)];
    Some(element.origin.as_ref()?.source.as_ref()?.brief())
}

/// Its line in a snapshot, without the ref, which means nothing once the run is over.
fn describe(seen: &Observation, node: NodeId) -> String {
    if let Some(line) = seen.item_of(node).map(|item| seen.line(item)) {
        return line.split_once(' ').map_or(line.clone(), |(_, rest)| rest.to_owned());
    }
    let element = &seen.tree[node];
    let label = texts(element).next().map(text::quote);
    let id = element.id.as_deref().map(|id| format!("#{}", text::word(id)));
    let words = [Some(element.role.word().to_owned()), label, id];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub(super) fn not_found(matcher: &Matcher, seen: &Observation, when: &str) -> Error {
    let nearest = matcher.nearest(&View::new(&seen.tree, seen.screen.bounds()));
    let next_step = match nearest.first() {
        Some((_, why)) if why.ends_with("is off screen") => {
            "Put `scrollUntilVisible` before this step."
        }
        Some(_) => "Text and ids must match whole; to match a part, write `.*part.*`.",
        None => "Compare the selector with the snapshot; to wait longer, use `extendedWaitUntil`.",
    };
    let line = |(node, why): &(NodeId, &str)| format!("nearest: {} ({why})", describe(seen, *node));
    let mut lines: Vec<_> = nearest.iter().map(line).collect();
    lines.dedup();
    let message = format!("nothing visible matches {matcher} {when}");
    Error::not_found(message, next_step).with_evidence(lines)
}

/// The step itself waited for less, if time had passed before it began.
fn after_last_input(patience: Duration) -> String {
    format!("{} after the last input", brief_duration(patience))
}

impl Runner<'_> {
    /// Inside a turn, the engine must see the reading too, or it would make its own.
    pub(super) async fn look(&mut self, turn: Option<&mut Turn<'_>>) -> Result<Arc<Observation>> {
        let before = self.session.latest();
        let seen = match turn {
            Some(turn) => turn.look().await?,
            None => self.session.observe().await?,
        };
        if before.is_some_and(|before| !Arc::ptr_eq(&before, &seen)) {
            self.last_picture = None;
        }
        Ok(seen)
    }

    /// Reads the screen until the element's presence is `wanted` or time is up; gives the last look.
    async fn watch(
        &mut self,
        matcher: &Matcher,
        wanted: bool,
        patience: Duration,
        mut turn: Option<&mut Turn<'_>>,
    ) -> Result<(Arc<Observation>, Option<Found>)> {
        let deadline = self.last_interaction + patience;
        loop {
            // Judged before the read, so that a slow read cannot use up the last chance.
            let is_last = Instant::now() >= deadline;
            match self.look(turn.as_deref_mut()).await {
                Ok(seen) => {
                    let found = Found::first(&seen, matcher);
                    if is_last || found.is_some() == wanted {
                        return Ok((seen, found));
                    }
                }
                // Reads fail for a while when an app starts.
                Err(error) if is_last || !is_about_the_app(&error) => return Err(error),
                Err(_) => {}
            }
            self.is_at_rest = false;
            self.session.pause_between_looks().await;
        }
    }

    /// The element to act on, once it is there and holds still. It becomes the step's target.
    pub(super) async fn find(
        &mut self,
        selector: &Selector,
        mut turn: Option<&mut Turn<'_>>,
        doing: &mut Doing<'_>,
    ) -> Result<Found> {
        let matcher = Matcher::new(selector, doing.scope).await?;
        let (mut previous, mut give_up) = (None::<Rect>, None);
        loop {
            let (seen, found) =
                self.watch(&matcher, true, doing.patience, turn.as_deref_mut()).await?;
            let found = found
                .ok_or_else(|| not_found(&matcher, &seen, &after_last_input(doing.patience)))?;
            let is_still =
                previous.replace(found.frame()).is_some_and(|old| old.is_near(&found.frame(), 0.5));
            let is_overdue = Instant::now() >= *give_up.get_or_insert(Instant::now() + DRIFT);
            if self.is_at_rest || is_still || is_overdue {
                doing.outcome.target = Some(found.target());
                doing.outcome.picture = self.picture().await;
                return Ok(found);
            }
            self.session.pause_between_looks().await;
        }
    }

    /// Why the condition does not hold, if it does not. The element that it saw goes in `outcome`.
    pub(super) async fn unmet(
        &mut self,
        condition: &Condition,
        patience: Duration,
        scope: &Scope,
        outcome: Option<&mut StepOutcome>,
    ) -> Result<Option<Error>> {
        let (mut unmet, mut target) = (None, None);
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
            let Some(selector) = selector.as_ref().filter(|_| unmet.is_none()) else { continue };
            let matcher = Matcher::new(selector, scope).await?;
            let (seen, found) = self.watch(&matcher, wanted, patience, None).await?;
            unmet = match &found {
                None if wanted => Some(not_found(&matcher, &seen, &after_last_input(patience))),
                Some(found) if !wanted => Some(
                    Error::timeout(
                        format!("{matcher} is still visible {}", after_last_input(patience)),
                        "An element counts as visible even under another; narrow the selector.",
                    )
                    .with_evidence([describe(&seen, found.node)]),
                ),
                _ => None,
            };
            target = found.map(|found| found.target()).or(target);
        }
        if let Some(outcome) = outcome {
            outcome.target = target;
        }
        Ok(unmet)
    }

    pub(super) async fn wait_for_stillness(&mut self, limit: Duration, doing: &mut Doing<'_>) {
        const QUIET: Duration = Duration::from_millis(250);
        let stillness = self.session.feed().watch_motion().await.settle(QUIET, limit).await;
        self.note_interaction(stillness.still);
        if !stillness.still {
            doing.outcome.notes.push(format!("still moving after {}", brief_duration(limit)));
        }
    }
}
