//! Scrolling becomes a search for what was used next, which a replay makes with the same engine.

use std::sync::Arc;
use std::time::Duration;

use sim_device::Gesture;
use sim_engine::{Hit, Input, SentInput};
use sim_model::{Direction, Observation, Point, Ratio};

use super::{Draft, Line};
use crate::selector::Written;
use crate::yaml_writer::{entry, map, point};

/// What a search has unless it is told otherwise.
const USUAL_SECONDS: f64 = 20.0;
/// For each length of its list that a search must cover, which may have to be loaded first.
const SECONDS_A_PAGE: f64 = 4.0;
/// A replay may be this many times slower than the recording.
const SLOWER: f64 = 2.0;

pub(super) struct Scrolled {
    /// `None` for a jump.
    stroke: Option<(Ratio, Ratio, Duration)>,
    /// Where the content that came into view lay, in ratios of the screen.
    offset: Point,
    before: Option<Arc<Observation>>,
    /// A real finger on an element may have meant more than to scroll.
    is_by_finger: bool,
    /// The engine's own, on its way to the target of the call that is being followed.
    is_for_target: bool,
    took: Duration,
}

impl Scrolled {
    fn of(sent: &SentInput, is_scroll: bool) -> Option<Self> {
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
        let (before, took) = (sent.screen.clone(), Duration::ZERO);
        Some(Self { stroke, offset, before, is_by_finger, is_for_target: sent.incidental, took })
    }

    fn is_vertical(&self) -> bool {
        Direction::of(self.offset).is_vertical()
    }

    fn began_with(&self, selector: &Written) -> bool {
        self.before.as_ref().is_some_and(|seen| selector.is_shown_on(seen))
    }

    pub fn swipe(&self) -> Option<String> {
        let (from, to, duration) = self.stroke?;
        let duration = duration.as_millis().to_string();
        let pairs = [("start", point(from)), ("end", point(to)), ("duration", duration)];
        Some(entry("swipe", &map(&pairs)))
    }
}

impl Draft {
    pub(super) fn scroll(&mut self, sent: &SentInput, is_scroll: bool) {
        let Some(scrolled) = Scrolled::of(sent, is_scroll) else { return };
        self.lists.note_scroll(sent, Direction::of(scrolled.offset));
        self.steps.push(Line::Scrolled(scrolled));
    }

    pub(super) fn note_scrolling_time(&mut self, took: Duration) {
        if let Some(Line::Scrolled(last)) = self.steps.last_mut() {
            last.took = last.took.max(took);
        }
    }

    /// Once a call is over, no later step will redo the scrolling that it has left.
    pub(super) fn keep_scrolls(&mut self) {
        for line in self.steps.iter_mut().rev() {
            let Line::Scrolled(scrolled) = line else { break };
            scrolled.is_for_target = false;
        }
    }

    /// Writes what a replay needs to have the element in view.
    pub(super) fn scroll_to(&mut self, selector: &Written, hit: &Hit) {
        if !selector.survives_scrolling() {
            return;
        }
        let search = self.take_scrolls(selector, hit).or_else(|| {
            let direction = self.lists.way_to(hit)?;
            Some(Search { direction, within: self.lists.anchor(hit, direction), seconds: 0.0 })
        });
        self.lists.note_use(selector, hit);
        let Some(Search { direction, within, seconds }) = search else { return };
        let mut pairs = vec![("element", map(&selector.pairs()))];
        pairs.extend(within.map(|within| ("within", map(&within.pairs()))));
        pairs.push(("direction", direction.word().to_uppercase()));
        if seconds > USUAL_SECONDS {
            pairs.push(("timeout", ((seconds / 10.0).ceil() * 10_000.0).to_string()));
        }
        self.write("scrollUntilVisible", &map(&pairs));
    }

    /// Gives a search in place of the scrolling just done, if all that it did was bring the element.
    fn take_scrolls(&mut self, selector: &Written, hit: &Hit) -> Option<Search> {
        let Some(Line::Scrolled(last)) = self.steps.last() else { return None };
        let scrolls = self.steps.iter().rev().map_while(|line| match line {
            Line::Scrolled(it) if it.is_by_finger && it.began_with(selector) => None,
            Line::Scrolled(it) if it.is_for_target => Some(it),
            Line::Scrolled(it) => Some(it).filter(|it| it.is_vertical() == last.is_vertical()),
            _ => None,
        });
        let mut scrolls: Vec<_> = scrolls.collect();
        // What began with the element in view was done for its own sake.
        if scrolls.last().is_some_and(|first| first.began_with(selector)) {
            scrolls.retain(|it| it.is_for_target);
        }
        let before = scrolls.last()?.before.as_ref();
        let sum = |axis: fn(&Point) -> f64| scrolls.iter().map(|it| axis(&it.offset)).sum();
        let offset = Point { x: sum(|it| it.x), y: sum(|it| it.y) };
        let direction = Direction::of(offset);
        // A finger that goes sideways reveals a row's actions or goes back more often than not.
        if !direction.is_vertical() && scrolls.iter().any(|it| it.is_by_finger) {
            return None;
        }
        let within = before.and_then(|before| anchor(before, hit, direction));
        let within = within.map(|first| self.lists.anchor(hit, direction).unwrap_or(first));
        let pages = pages(before.map(Arc::as_ref), hit, offset);
        let took: Duration = scrolls.iter().map(|it| it.took).sum();
        let seconds = (pages * SECONDS_A_PAGE).max(took.as_secs_f64() * SLOWER);
        self.steps.truncate(self.steps.len() - scrolls.len());
        Some(Search { direction, within, seconds })
    }
}

struct Search {
    direction: Direction,
    within: Option<Written>,
    seconds: f64,
}

/// How many of its own lengths the list went, where a replay has to go through them one by one.
fn pages(before: Option<&Observation>, hit: &Hit, offset: Point) -> f64 {
    let (after, direction) = (&hit.observation, Direction::of(offset));
    if before.is_some_and(|seen| hit.reference().and_then(|it| seen.item(it)).is_some()) {
        return 0.0;
    }
    let along = |x: f64, y: f64| if direction.is_vertical() { y.abs() } else { x.abs() };
    let list = after.list_for(Some(hit.node), direction).filter(|it| after.tree[*it].scrollable);
    // A fling goes further than its finger does.
    let measured = list.zip(before).and_then(|(list, before)| {
        let was = before.tree[before.same_list(after, list)?].scrolling?.offset;
        let now = after.tree[list].scrolling?.offset;
        Some(along(now.x - was.x, now.y - was.y))
    });
    let (size, area) = (after.screen.size, after.scroll_area(list));
    let distance = measured.unwrap_or(along(offset.x * size.width, offset.y * size.height));
    distance / along(area.width, area.height).max(1.0)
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
