//! The lists that have scrolled. A replay leaves each near where it was, but not at the same place,
//! so a row that was in view in the recording may need a search of its own.

use std::sync::Arc;

use sim_engine::{Hit, Input, SentInput};
use sim_model::{Direction, NodeId, Observation, Rect};

use crate::selector::Written;

/// Each keeps a reading of the screen.
const REMEMBERED: usize = 16;

#[derive(Default)]
pub(super) struct ScrolledLists(Vec<ScrolledList>);

struct ScrolledList {
    list: Hit,
    is_vertical: bool,
    /// What was last used in it, which a replay has in view too, with its frame until it scrolls.
    landmark: Option<(Written, Option<Rect>)>,
}

impl ScrolledList {
    fn node_in(&self, seen: &Observation) -> Option<NodeId> {
        seen.same_list(&self.list.observation, self.list.node)
    }

    fn holds(&self, hit: &Hit) -> bool {
        let list = self.node_in(&hit.observation);
        hit.observation.lists_around(hit.node).any(|around| Some(around) == list)
    }
}

impl ScrolledLists {
    pub fn note_scroll(&mut self, sent: &SentInput, direction: Direction) {
        let Some(seen) = &sent.screen else { return };
        let Some(list) = list_moved_by(&sent.input, seen, direction) else { return };
        let known = self.0.iter().position(|it| it.node_in(seen) == Some(list));
        let landmark = known.and_then(|place| self.0.remove(place).landmark);
        if self.0.len() == REMEMBERED {
            self.0.remove(0);
        }
        self.0.push(ScrolledList {
            list: Hit::new(seen, list),
            is_vertical: direction.is_vertical(),
            // After a swipe that stays one, it may be out of view.
            landmark: landmark.filter(|_| sent.incidental).map(|(selector, _)| (selector, None)),
        });
    }

    pub fn note_use(&mut self, selector: &Written, hit: &Hit) {
        for list in self.0.iter_mut().filter(|list| list.holds(hit)) {
            list.landmark = Some((selector.clone(), Some(hit.frame())));
        }
    }

    /// Where a replay should look for the element. `None` if it is sure to have it in view.
    pub fn way_to(&self, hit: &Hit) -> Option<Direction> {
        let (seen, frame) = (&hit.observation, hit.frame());
        self.0.iter().rev().filter(|list| list.holds(hit)).find_map(|list| {
            let span = |it: Rect| match list.is_vertical {
                true => (it.y, it.bottom()),
                false => (it.x, it.right()),
            };
            let ((start, end), area) = (span(frame), span(seen.scroll_area(list.node_in(seen))));
            let landmark = list.landmark.as_ref().and_then(|(_, frame)| *frame).map(span);
            let is_beside = landmark.is_some_and(|(from, to)| start < to && from < end);
            // A search asks for all of an element.
            if is_beside || end - start > area.1 - area.0 {
                return None;
            }
            let (from, to) = landmark.unwrap_or(area);
            Some(match (list.is_vertical, start + end > from + to) {
                (true, true) => Direction::Down,
                (true, false) => Direction::Up,
                (false, true) => Direction::Right,
                (false, false) => Direction::Left,
            })
        })
    }

    /// Names the element's list, unless a search would choose that by itself.
    pub fn anchor(&self, hit: &Hit, direction: Direction) -> Option<Written> {
        let seen = &hit.observation;
        let own = seen.list_for(Some(hit.node), direction);
        let list = self.0.iter().find(|list| list.node_in(seen) == own)?;
        let (selector, _) = list.landmark.as_ref()?;
        (seen.list_for(None, direction) != own).then(|| selector.clone())
    }
}

fn list_moved_by(input: &Input, seen: &Arc<Observation>, direction: Direction) -> Option<NodeId> {
    if let Input::ScrollBy { handle, .. } = input {
        return seen.tree.ids().find(|node| seen.tree[*node].handle == Some(*handle));
    }
    let touched = seen.item_at(seen.screen.locate(input.touch()?)).map(|item| item.node);
    let lists = [touched, None].map(|anchor| seen.list_for(anchor, direction));
    lists.into_iter().flatten().find(|list| seen.tree[*list].scrollable)
}
