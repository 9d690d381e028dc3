//! Scrolls until an element shows: straight to it where the tree has it, else page by page.

use std::sync::Arc;
use std::time::Duration;

use sim_model::{Direction, Error, ErrorCode, NodeId, Observation, Reach, Result, Role, Scroll};
use tokio::time::Instant;

use super::scroll::{DRAG, DRAGS_BEFORE_A_JUMP};
use super::{Step, settle};
use crate::{Hit, Locator};

const AGENT_LIMIT: Duration = Duration::from_secs(45);
/// How long a spinner at a list's end may take to bring more.
const LOADING: Duration = Duration::from_secs(5);
/// Frames are rounded differently from the windows that clip them.
const ROUNDING: f64 = 0.02;
/// Of the screen, either side of its centre.
const NEAR_CENTRE: f64 = 0.2;

#[derive(Debug, Clone)]
pub struct Search {
    pub direction: Direction,
    /// Something in the list to scroll, or the list itself. Without it, the main list.
    pub within: Option<Hit>,
    pub limit: Duration,
    /// How much of the element must show, from 0 to 1.
    pub share: f64,
    pub centres: bool,
    /// Goes on until the limit, in case more arrives, rather than stopping at the list's end.
    pub outlasts_the_end: bool,
    pub drag: Duration,
    pub settle: Duration,
}

impl Search {
    pub fn new(direction: Direction, within: Option<Hit>) -> Self {
        Self {
            direction,
            within,
            limit: AGENT_LIMIT,
            share: 1.0,
            centres: false,
            outlasts_the_end: false,
            drag: DRAG,
            settle: settle::LIMIT,
        }
    }

    fn list(&self, seen: &Observation) -> Option<NodeId> {
        let Some(anchor) = &self.within else { return seen.list_for(None, self.direction) };
        let first = &anchor.observation;
        seen.same_list(first, first.list_for(Some(anchor.node), self.direction)?)
    }

    fn is_placed(&self, seen: &Observation, node: NodeId) -> bool {
        let (at, heading) =
            (seen.screen.ratio_of(seen.tree[node].frame.centre()), self.direction.heading());
        let is_central = (at.x() - 0.5) * heading.x + (at.y() - 0.5) * heading.y <= NEAR_CENTRE;
        seen.share_clear(node) >= self.share - ROUNDING
            && seen.obstruction(node).is_none()
            && (is_central || !self.centres)
    }

    /// Whether it will do, once scrolling can show no more of it.
    fn will_do(&self, seen: &Observation, node: NodeId) -> bool {
        match self.outlasts_the_end {
            true => seen.is_visible(node) && seen.share_shown(node) >= self.share - ROUNDING,
            false => matches!(seen.aim(node), Reach::At(_)),
        }
    }

    /// Towards the nearest match that way, or the only one wherever it is.
    fn scroll_towards(&self, seen: &Observation, found: &[NodeId]) -> Option<Scroll> {
        let scrolls = found.iter().filter_map(|node| seen.scroll_towards(*node));
        let ahead =
            scrolls.filter(|it| found.len() == 1 || Direction::of(it.offset) == self.direction);
        ahead.min_by(|a, b| a.drags().total_cmp(&b.drags()))
    }
}

impl Step<'_> {
    pub async fn search(&mut self, locator: &dyn Locator, mut search: Search) -> Result<Hit> {
        let (started, asked) = (Instant::now(), search.direction);
        let deadline = started + search.limit;
        let (mut has_passed_a_part, mut takes_a_part) = (false, false);
        let (mut last_moved, mut is_stuck, mut has_dragged) = (started, false, false);
        let (mut is_busy, mut has_stalled) = (false, false);
        let mut seen = self.look_by(deadline).await?;
        loop {
            let is_part = !takes_a_part && locator.matches_in_part(&seen);
            has_passed_a_part |= is_part;
            let found = if is_part { Vec::new() } else { locator.find_anywhere(&seen)? };
            let towards = search.scroll_towards(&seen, &found);
            let is_as_far_as_it_goes =
                |node: NodeId| is_stuck || seen.scroll_towards(node).is_none();
            let mut nodes = found.iter().copied();
            let shown = nodes.clone().find(|node| search.is_placed(&seen, *node)).or_else(|| {
                nodes.find(|node| is_as_far_as_it_goes(*node) && search.will_do(&seen, *node))
            });
            if let Some(node) = shown {
                self.call.note_intent(crate::Intent::Scroll { found: Some(Hit::new(&seen, node)) });
                return Ok(Hit::new(&seen, node));
            }
            let list = search.list(&seen);
            let has_room = match list.filter(|list| seen.tree[*list].scrollable) {
                Some(list) => seen.has_room(list, search.direction),
                // A drag on a sheet that has no list would dismiss it.
                None => !(seen.tree.knows.lists && seen.has_modal()),
            };
            let is_hidden = !found.is_empty() && found.iter().all(|it| seen.is_behind_modal(*it));
            let has_room = has_room && !is_hidden;
            let is_at_end = is_stuck || (towards.is_none() && !has_room);
            let may_load = (is_busy || is_loading(&seen)) && last_moved.elapsed() < LOADING;
            if is_at_end && !may_load && has_passed_a_part && !takes_a_part {
                (takes_a_part, is_stuck, search.direction) = (true, false, asked.opposite());
                continue;
            }
            let has_ended = is_at_end && !may_load && !search.outlasts_the_end;
            if has_ended || Instant::now() >= deadline {
                let waited = (!is_at_end).then_some(search.limit);
                return Err(not_shown(locator, &seen, &found, asked, waited));
            }
            // A drag past the top of a list would refresh it.
            let scroll =
                towards.or_else(|| has_room.then(|| seen.page_scroll(list, search.direction)));
            match scroll {
                // The first drag is a real one, for sheets and headers that move with the finger.
                Some(scroll) => {
                    let may_jump = has_dragged || scroll.drags() > DRAGS_BEFORE_A_JUMP;
                    self.scroll_with(&seen, scroll, may_jump, search.drag).await?;
                    is_busy = self.settle_within(search.settle).await?.unfinished.is_some();
                    has_dragged = true;
                }
                None => self.session.pause_between_reads().await,
            }
            let before = std::mem::replace(&mut seen, self.look_by(deadline).await?);
            let moved = towards.map_or_else(|| search.list(&seen), |_| None);
            let has_moved = seen.has_scrolled_since(&before, moved);
            // A busy app can lose a drag, so a list that says it has room gets a second one.
            let says_room = has_room && list.is_some_and(|it| before.tree[it].scrolling.is_some());
            is_stuck = !has_moved && (has_stalled || !says_room);
            has_stalled = !has_moved;
            if has_moved {
                last_moved = Instant::now();
            }
        }
    }

    /// The next reading that succeeds.
    async fn look_by(&mut self, deadline: Instant) -> Result<Arc<Observation>> {
        Ok(self.wait_until(deadline, |_| Ok(Some(()))).await?.0)
    }
}

fn is_loading(seen: &Observation) -> bool {
    seen.shown()
        .iter()
        .any(|item| item.role == Role::Progress && seen.element(item).value.is_none())
}

/// `waited` is the limit, if that is what ended the search.
fn not_shown(
    locator: &dyn Locator,
    seen: &Arc<Observation>,
    found: &[NodeId],
    direction: Direction,
    waited: Option<Duration>,
) -> Error {
    let failure = format!("{locator} did not come into view scrolling {}", direction.word());
    let first = found.first().map(|node| (Hit::new(seen, *node), seen.obstruction(*node)));
    let error = match (first, waited) {
        (Some((hit, Some(Reach::Covered(cover)))), _) => {
            return super::refusals::covered(&hit, cover);
        }
        (_, Some(limit)) => Error::timeout(
            format!("{failure}; scrolling ran out of time after {limit:?}"),
            "Scroll again to go on, or in a flow raise `timeout`.",
        ),
        (Some((hit, None)), None) => Error::new(
            ErrorCode::NotFound,
            format!("only {:.0}% of {locator} could be shown", seen.share_shown(hit.node) * 100.0),
            "Act on the part that shows, or in a flow lower `visibilityPercentage`.",
        ),
        (None, None) if seen.has_modal() => Error::not_found(
            format!("{failure}; a dialog or a sheet is in front"),
            "Dismiss it first.",
        ),
        (found, None) => Error::not_found(
            format!(
                "{failure}; {}",
                found.map_or("the end was reached", |_| "the list stopped moving")
            ),
            "Scroll the other way, or name its list with `within`.",
        ),
    };
    match found.first() {
        Some(node) => error.with_evidence([seen.describe(*node)]),
        None => error.with_evidence(locator.missing(seen).evidence),
    }
}
