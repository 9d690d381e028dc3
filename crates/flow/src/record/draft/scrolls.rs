//! Scrolling becomes a search for what was used next, which a replay makes with the same engine.

use std::sync::Arc;
use std::time::Duration;

use sim_device::Gesture;
use sim_engine::{Hit, Input, SentInput};
use sim_model::{Direction, Observation, Point, Ratio};

use super::{Draft, Line};
use crate::selector::Written;
use crate::yaml_writer::{entry, map, point};

/// A search has 20 s unless it is told otherwise, which is enough for this many pages.
const USUAL_PAGES: usize = 10;
const MS_A_PAGE: usize = 2_000;

pub(super) struct Scrolled {
    /// `None` for a jump.
    stroke: Option<(Ratio, Ratio, Duration)>,
    /// Where the content that came into view lay, in ratios of the screen.
    offset: Point,
    before: Option<Arc<Observation>>,
    /// A real finger on an element may have meant more than to scroll.
    is_by_finger: bool,
}

impl Scrolled {
    pub fn of(sent: &SentInput, is_scroll: bool) -> Option<Self> {
        let between = |from: Ratio, to: Ratio| Point { x: from.x() - to.x(), y: from.y() - to.y() };
        let (stroke, offset) = match sent.input {
            Input::Gesture(Gesture::Swipe { from, to, duration }) => {
                (Some((from, to, duration)), between(from, to))
            }
            // A swipe is the only stroke that a flow has, and a slow one barely flings.
            Input::Gesture(Gesture::Drag { from, to, duration, .. }) => {
                (Some((from, to, duration.max(Duration::from_secs(1)))), between(from, to))
            }
            Input::ScrollBy { offset, .. } => {
                let size = sent.screen.as_ref()?.screen.size;
                (None, Point { x: offset.x / size.width, y: offset.y / size.height })
            }
            _ => return None,
        };
        let is_by_finger = sent.hit.is_some() && !is_scroll && !sent.incidental;
        Some(Self { stroke, offset, before: sent.screen.clone(), is_by_finger })
    }

    pub fn swipe(&self) -> Option<String> {
        let (from, to, duration) = self.stroke?;
        let duration = duration.as_millis().to_string();
        let pairs = [("start", point(from)), ("end", point(to)), ("duration", duration)];
        Some(entry("swipe", &map(&pairs)))
    }
}

impl Draft {
    /// Replaces the scrolling just done with a search, if all that it did was bring the element.
    pub(super) fn scroll_to(&mut self, selector: &Written, hit: &Hit) {
        let scrolls = self.steps.iter().rev().map_while(|line| match line {
            Line::Scrolled(it) if it.is_by_finger => Some(it)
                .filter(|it| it.before.as_ref().is_none_or(|seen| !selector.is_shown_on(seen))),
            Line::Scrolled(it) => Some(it),
            _ => None,
        });
        let scrolls: Vec<_> = scrolls.collect();
        let Some(first) = scrolls.last().filter(|_| selector.survives_scrolling()) else { return };
        let sum = |axis: fn(&Point) -> f64| scrolls.iter().map(|it| axis(&it.offset)).sum();
        let direction = Direction::of(Point { x: sum(|it| it.x), y: sum(|it| it.y) });
        // A finger that goes sideways reveals a row's actions or goes back more often than not.
        let is_sideways = matches!(direction, Direction::Left | Direction::Right);
        if is_sideways && scrolls.iter().any(|it| it.is_by_finger) {
            return;
        }
        let mut pairs = vec![("element", map(&selector.pairs()))];
        let within = first.before.as_ref().and_then(|before| anchor(before, hit, direction));
        pairs.extend(within.map(|within| ("within", map(&within.pairs()))));
        pairs.push(("direction", direction.word().to_uppercase()));
        if scrolls.len() > USUAL_PAGES {
            pairs.push(("timeout", (scrolls.len() * MS_A_PAGE).to_string()));
        }
        self.steps.truncate(self.steps.len() - scrolls.len());
        self.write("scrollUntilVisible", &map(&pairs));
    }
}

/// Names the list that scrolled, as it was `before`, unless a search would choose it by itself.
fn anchor(before: &Arc<Observation>, hit: &Hit, direction: Direction) -> Option<Written> {
    let after = &hit.observation;
    let list = after.list_for(Some(hit.node), direction).filter(|it| after.tree[*it].scrollable)?;
    let list = before.same_list(after, list)?;
    let is_known = hit.in_reading(before).is_some();
    if is_known || before.list_for(None, direction) == Some(list) {
        return None;
    }
    let shown = before.shown().into_iter().map(|item| item.node);
    let mut inside = shown.filter(|node| before.list_for(Some(*node), direction) == Some(list));
    inside.find_map(|node| {
        Written::for_touch(&Hit::new(before, node)).filter(Written::survives_scrolling)
    })
}
