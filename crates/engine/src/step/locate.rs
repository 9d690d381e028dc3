//! Finds where to touch a target: once it exists, holds still and shows. Otherwise it refuses.

use std::sync::Arc;
use std::time::Duration;

use sim_model::{
    Cover, Element, Error, ErrorCode, Item, Observation, Ratio, Reach, Rect, Result, Target, text,
};
use tokio::time::Instant;

use super::Step;
use crate::Hit;

/// How long a target that exists may take to stop moving, or to come out from under something.
const STEADYING: Duration = Duration::from_secs(3);
const UNBLOCKING: Duration = Duration::from_millis(500);
const SCROLLING: Duration = Duration::from_secs(30);
const STILL_POINTS: f64 = 1.0;

#[derive(Debug, Clone)]
pub struct Aim {
    pub hit: Hit,
    pub at: Ratio,
}

impl Step<'_> {
    /// Waits up to `patience` for the target to appear, and scrolls to it if need be.
    pub async fn locate(&mut self, target: &Target, patience: Duration) -> Result<Aim> {
        let hit = self.find(target, patience).await?;
        self.approach(target, hit).await
    }

    /// [`Self::locate`], for a target that has just been found as `hit`.
    pub async fn approach(&mut self, target: &Target, mut hit: Hit) -> Result<Aim> {
        let (mut found, mut earlier) = (Instant::now(), None);
        let (started, mut may_scroll) = (found, true);
        loop {
            let (seen, item) = (&hit.observation, &hit.item);
            let is_still = self.is_still(&hit, earlier);
            let waited = found.elapsed();
            earlier = Some(hit.element().frame);
            let reach = seen.aim(item);
            match reach {
                _ if !is_still && waited < STEADYING => {}
                Reach::At(_) if !seen.is_enabled(item) && waited < UNBLOCKING => {}
                Reach::At(_) if !seen.is_enabled(item) => return Err(disabled(&hit)),
                Reach::At(_) if !is_still => return Err(restless(&hit)),
                Reach::At(point) => {
                    let aim = Aim { at: seen.screen.ratio_of(point), hit };
                    return self.confirm(&aim).await.map(|()| aim);
                }
                _ if may_scroll
                    && started.elapsed() < SCROLLING
                    && scrolling_may_help(seen, item, reach) =>
                {
                    let frame = hit.element().frame;
                    self.scroll_towards(&hit).await?;
                    hit = self.find(target, Duration::ZERO).await?;
                    may_scroll = !hit.element().frame.is_near(&frame, STILL_POINTS);
                    // Settling has just shown that the screen is at rest.
                    (found, earlier) = (Instant::now(), Some(hit.element().frame));
                    continue;
                }
                Reach::Covered(_) if waited < UNBLOCKING => {}
                Reach::Covered(cover) => return Err(covered(&hit, cover)),
                Reach::OffScreen => return Err(out_of_reach(&hit)),
            }
            self.session.pause_between_looks().await;
            hit = self.find(target, UNBLOCKING).await?;
        }
    }

    /// Waits up to `patience` for exactly one match. A ref that has gone will not come back.
    pub async fn find(&mut self, target: &Target, patience: Duration) -> Result<Hit> {
        let started = Instant::now();
        let previous = self.session.latest();
        if let Target::Ref(reference) = target {
            // This read's new refs were shown to nobody, so a match would be a coincidence.
            previous
                .as_ref()
                .and_then(|seen| seen.item(*reference))
                .ok_or_else(|| reference.stale())?;
        }
        self.previous = previous;
        loop {
            let found =
                self.look().await.and_then(|seen| Ok(Hit::new(&seen, seen.resolve(target)?)));
            // An app that is starting has no tree for a while.
            let may_pass =
                |error: &Error| matches!(error.code, ErrorCode::NotFound | ErrorCode::Failed);
            if !found.as_ref().is_err_and(may_pass) || started.elapsed() >= patience {
                return found;
            }
            self.session.pause_between_looks().await;
        }
    }

    /// An element is still if it is where an earlier reading had it.
    fn is_still(&self, hit: &Hit, earlier: Option<Rect>) -> bool {
        let remembered = || {
            let previous =
                self.previous.as_ref().filter(|_| self.session.device().activity().is_err())?;
            Some(previous.element(previous.item(hit.item.reference)?).frame)
        };
        let frame = hit.element().frame;
        self.session.was_at_rest()
            || earlier.or_else(remembered).is_some_and(|was| was.is_near(&frame, STILL_POINTS))
    }

    /// Without paint order, only the device knows what is on top: iOS keeps an app in the tree
    /// beneath a system alert.
    async fn confirm(&self, aim: &Aim) -> Result<()> {
        let (target, screen) = (aim.hit.element(), &aim.hit.observation.screen);
        if aim.hit.observation.tree.knows.alerts || !target.is_control() {
            return Ok(());
        }
        // A probe that fails proves nothing.
        let Ok(Some(top)) = self.session.device().accessibility()?.element_at(aim.at).await else {
            return Ok(());
        };
        let what = match &top.label {
            _ if is_part_of(&top, target, &aim.hit.observation, &aim.hit.item) => return Ok(()),
            None if !top.is_control() && top.frame.is_near(&screen.bounds(), STILL_POINTS) => {
                "an alert or another window".to_owned()
            }
            Some(label) if top.is_control() => {
                format!("{} {}", text::word(top.ios_type()), text::quote(label))
            }
            _ => return Ok(()),
        };
        Err(covered_by(&aim.hit, &what, "Take a screenshot to see it, and dismiss it first."))
    }
}

/// Whether the probed element is the target, lies inside it, or holds it.
fn is_part_of(top: &Element, target: &Element, seen: &Arc<Observation>, item: &Item) -> bool {
    let is_same = |other: &Element| top.label == other.label && top.role == other.role;
    let is_inside = target.frame.union(&top.frame).is_near(&target.frame, STILL_POINTS);
    let mut holders = seen.tree.ancestors(item.node).map(|node| &seen.tree[node]);
    is_inside || is_same(target) || (top.label.is_some() && holders.any(is_same))
}

fn scrolling_may_help(seen: &Observation, item: &Item, reach: Reach) -> bool {
    let has_scroller = seen.tree.ancestors(item.node).any(|node| seen.tree[node].scrollable);
    match reach {
        // Some trees list no scroll views at all, though the screen scrolls.
        Reach::OffScreen => true,
        Reach::Covered(Cover::Keyboard | Cover::Element(_)) => has_scroller,
        Reach::Covered(Cover::Modal(_)) | Reach::At(_) => false,
    }
}

fn disabled(hit: &Hit) -> Error {
    let next_step = "Do what enables it first, such as filling in the form.";
    Error::new(ErrorCode::Disabled, format!("{} is disabled", hit.name()), next_step)
}

fn restless(hit: &Hit) -> Error {
    Error::timeout(
        format!("{} was still moving after {STEADYING:?}", hit.name()),
        "Wait for it to stop, or tap by coordinates.",
    )
}

fn out_of_reach(hit: &Hit) -> Error {
    Error::not_found(
        format!("{} is off the screen, and scrolling did not bring it into view", hit.name()),
        "Open the page or panel that holds it, or scroll its own container.",
    )
}

fn covered(hit: &Hit, cover: Cover) -> Error {
    let (Cover::Modal(node) | Cover::Element(node)) = cover else {
        return covered_by(
            hit,
            "the keyboard",
            "Put the keyboard away first, with Return or a tap outside the field.",
        );
    };
    let seen = &hit.observation;
    let mut inside =
        std::iter::once(node).chain(seen.tree.descendants(node)).filter_map(|n| seen.item_of(n));
    let layer = seen.item_of(node);
    let name = layer.map_or_else(|| "a layer".to_owned(), |item| seen.name(item));
    let what = match inside.find(|item| item.label.is_some()) {
        Some(item) if Some(item) != layer => format!("{name}, which holds {}", seen.name(item)),
        _ => name,
    };
    covered_by(hit, &what, "Dismiss what covers it first.")
}

fn covered_by(hit: &Hit, what: &str, next_step: &str) -> Error {
    Error::new(ErrorCode::Covered, format!("{} is covered by {what}", hit.name()), next_step)
}
