//! Scrolling. A search drags without a fling, so that it cannot overshoot what it looks for.

use std::time::Duration;

use sim_device::Gesture;
use sim_engine::Input;
use sim_model::{Observation, Point, Ratio, Rect, Result};
use tokio::time::Instant;

use super::Runner;
use super::commands::Doing;
use super::waiting::{Found, not_found};
use crate::flow::ScrollUntilVisible;
use crate::literal::Direction;
use crate::outcome::{brief_duration, is_about_the_app};
use crate::selector::{Matcher, View};

/// Of the scrolling area, from its centre.
const STRIDE: f64 = 0.4;
/// Of the screen, either side of its centre.
const NEAR_CENTRE: f64 = 0.2;
/// A list's last rows cannot be centred.
const CENTRING_DRAGS: u32 = 4;
/// Frames are rounded differently from the windows that clip them.
const ROUNDING: f64 = 0.02;

impl Runner<'_> {
    pub(super) async fn scroll(&mut self, doing: &mut Doing<'_>) -> Result<()> {
        let (to, duration) = (Ratio::clamped(0.5, 0.5 - STRIDE), Duration::from_millis(333));
        self.send(Input::Gesture(Gesture::Swipe { from: Ratio::CENTRE, to, duration }), doing).await
    }

    pub(super) async fn scroll_until_visible(
        &mut self,
        scroll: &ScrollUntilVisible,
        doing: &mut Doing<'_>,
    ) -> Result<()> {
        let scope = doing.scope;
        let matcher = Matcher::new(&scroll.element, scope).await?;
        let (direction, timeout) =
            (scope.value(&scroll.direction).await?, scope.value(&scroll.timeout).await?);
        let duration =
            Duration::from_secs_f64(0.1 + 0.4 * (1.0 - scope.value(&scroll.speed).await?.0));
        let enough = scope.value(&scroll.visibility).await?.0 - ROUNDING;
        let (deadline, mut centring) = (Instant::now() + timeout, 0);
        let mut turn = doing.call.step().await?;
        loop {
            let is_last = Instant::now() >= deadline;
            let seen = match self.look(Some(&mut turn)).await {
                Ok(seen) => seen,
                Err(error) if is_last || !is_about_the_app(&error) => return Err(error),
                Err(_) => {
                    self.session.pause_between_looks().await;
                    continue;
                }
            };
            let found = Found::first(&seen, &matcher);
            let share = found
                .as_ref()
                .map(|found| View::new(&seen.tree, seen.screen.bounds()).share_shown(found.node));
            if let Some(found) = &found {
                let at = seen.screen.ratio_of(found.frame().centre());
                let (x, y) = heading(direction);
                let is_central = (at.x() - 0.5) * x + (at.y() - 0.5) * y <= NEAR_CENTRE;
                let is_placed = !scroll.centre || is_central || centring == CENTRING_DRAGS;
                doing.outcome.target = Some(found.target());
                if is_placed && share >= Some(enough) {
                    self.last_interaction = Instant::now();
                    return Ok(());
                }
                centring = CENTRING_DRAGS.min(centring + 1);
            }
            if is_last {
                let mut error =
                    not_found(&matcher, &seen, &format!("after {}", brief_duration(timeout)));
                if let Some(share) = share {
                    error.message =
                        format!("only {:.0}% of {matcher} could be shown", share * 100.0);
                    error.evidence.clear();
                }
                error.next_step =
                    "Check `direction`, raise `timeout` or lower `visibilityPercentage`.".into();
                return Err(error);
            }
            doing.outcome.target = None;
            let (from, to) = stride(&seen, scrolling_area(&seen, &matcher), direction);
            turn.send(Input::Gesture(Gesture::Drag { from, to, hold: Duration::ZERO, duration }))
                .await?;
            self.settle(&mut turn, scroll.settle, doing).await?;
        }
    }
}

/// Where the content that comes into view lies.
fn heading(direction: Direction) -> (f64, f64) {
    match direction {
        Direction::Up => (0.0, -1.0),
        Direction::Down => (0.0, 1.0),
        Direction::Left => (-1.0, 0.0),
        Direction::Right => (1.0, 0.0),
    }
}

/// The innermost list on screen that hides the element, where the tree tells; else the screen.
fn scrolling_area(seen: &Observation, matcher: &Matcher) -> Rect {
    let holder = matcher.find(&View::unclipped(&seen.tree)).first().and_then(|node| {
        let hides = |list: &Rect| {
            list.intersection(&seen.tree[*node].frame) != Some(seen.tree[*node].frame)
        };
        let mut lists = seen.tree.ancestors(*node).filter(|list| seen.tree[*list].scrollable);
        lists.find(|list| seen.visible_frame(*list).is_some() && hides(&seen.tree[*list].frame))
    });
    seen.scroll_area(holder)
}

fn stride(seen: &Observation, area: Rect, direction: Direction) -> (Ratio, Ratio) {
    let (from, (x, y)) = (area.centre(), heading(direction));
    let to = Point { x: from.x - x * area.width * STRIDE, y: from.y - y * area.height * STRIDE };
    (seen.screen.ratio_of(from), seen.screen.ratio_of(to))
}
