//! Which list to scroll, by how much, and where a finger can drag it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aim::subtract;
use super::placement::share_in;
use super::{Cover, Observation, Part};
use crate::{NodeId, Point, Rect, Role};

/// Where the content that should come into view lies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Up,
    #[default]
    Down,
    Left,
    Right,
}

impl Direction {
    /// A step of length 1 towards it.
    pub fn heading(self) -> Point {
        let (x, y) = match self {
            Self::Up => (0.0, -1.0),
            Self::Down => (0.0, 1.0),
            Self::Left => (-1.0, 0.0),
            Self::Right => (1.0, 0.0),
        };
        Point { x, y }
    }

    pub fn of(offset: Point) -> Self {
        match (offset.x.abs() > offset.y.abs(), offset.x > 0.0, offset.y > 0.0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Down,
            (false, _, false) => Self::Up,
        }
    }

    pub fn opposite(self) -> Self {
        let Point { x, y } = self.heading();
        Self::of(Point { x: -x, y: -y })
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

/// A movement of one list, or of the screen where the tree names none, along one axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scroll {
    pub list: Option<NodeId>,
    /// The part of it that shows, clear of the keyboard and the bars.
    pub area: Rect,
    /// How far away the content lies that should come to the middle.
    pub offset: Point,
}

/// The share of an area that one drag spans, which keeps clear of the system's edge gestures.
const SPAN: f64 = 0.7;
/// Less would be taken for a tap.
const LEAST_POINTS: f64 = 40.0;
/// Shares of an area's breadth. None is at the far edge, where a scroll bar can be grabbed.
const LANES: [f64; 6] = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02];
const STILL: f64 = 1.0;

impl Scroll {
    /// One page of an area.
    pub fn page(list: Option<NodeId>, area: Rect, direction: Direction) -> Self {
        let Point { x, y } = direction.heading();
        Self { list, area, offset: Point { x: x * area.width * SPAN, y: y * area.height * SPAN } }
    }

    /// How many drags it takes.
    pub fn drags(&self) -> f64 {
        (self.offset.x / self.area.width).hypot(self.offset.y / self.area.height) / SPAN
    }

    /// The first drag, across the middle of the area.
    pub fn stroke(&self) -> (Point, Point) {
        let half = |wanted: f64, side: f64| wanted.clamp(-side * SPAN, side * SPAN) / 2.0;
        let (dx, dy) =
            (half(self.offset.x, self.area.width), half(self.offset.y, self.area.height));
        let Point { x, y } = self.area.centre();
        (Point { x: x + dx, y: y + dy }, Point { x: x - dx, y: y - dy })
    }
}

impl Observation {
    /// The list that a scroll in this direction means: the one around `anchor`, or the largest that
    /// nothing lies over.
    pub fn list_for(&self, anchor: Option<NodeId>, direction: Direction) -> Option<NodeId> {
        let scrolls = |node: &NodeId| self.scrolls_along(*node, direction);
        if let Some(anchor) = anchor {
            let mut outward = std::iter::once(anchor).chain(self.lists_around(anchor));
            return outward.find(scrolls).or(self.placement(anchor).list).or(Some(anchor));
        }
        let dialog = self.tree.ids().rfind(|node| self.tree[*node].modal);
        let is_open = |node: &NodeId| {
            let holds_dialog = dialog.is_some_and(|dialog| self.tree.is_ancestor(*node, dialog));
            !holds_dialog && self.obstruction(*node).is_none()
        };
        let area = |node: &NodeId| self.scroll_area(Some(*node)).area();
        let lists = self.tree.ids().filter(scrolls).filter(is_open);
        lists.max_by(|a, b| area(a).total_cmp(&area(b))).or(dialog)
    }

    /// A list of another reading. Its rows scroll away, so it is known by its own view or place.
    pub fn same_list(&self, other: &Self, list: NodeId) -> Option<NodeId> {
        let list = &other.tree[list];
        self.tree.ids().rfind(|node| match &self.tree[*node] {
            it if self.tree.knows.identity => it.handle == list.handle,
            it => it.role == list.role && it.frame.is_near(&list.frame, STILL),
        })
    }

    pub fn page_scroll(&self, list: Option<NodeId>, direction: Direction) -> Scroll {
        Scroll::page(list, self.scroll_area(list), direction)
    }

    /// What would bring a node to the middle of the list that hides it. `None` if nothing can.
    pub fn scroll_towards(&self, node: NodeId) -> Option<Scroll> {
        if self.is_behind_modal(node) {
            return None;
        }
        let mut subject = self.whole_frame(node);
        let mut lists: Vec<Option<NodeId>> = Vec::new();
        for list in self.lists_around(node) {
            // A carousel that is itself out of sight must be brought into view first.
            if self.obstruction(list).is_some() {
                subject = self.tree[list].frame;
            } else {
                lists.push(Some(list));
            }
        }
        // Some trees list no scroll views at all, though the screen scrolls.
        lists.extend((!self.tree.knows.lists).then_some(None));
        let hides = |list: &&Option<NodeId>| {
            list.is_some_and(|list| share_in(&subject, &self.tree[list].frame) < 0.99)
        };
        let in_order = lists.iter().filter(hides).chain(lists.iter().filter(|it| !hides(it)));
        in_order.into_iter().find_map(|list| self.centring(subject, *list))
    }

    fn centring(&self, subject: Rect, list: Option<NodeId>) -> Option<Scroll> {
        let (area, centre) = (self.scroll_area(list), subject.centre());
        let overhang = (area.x - subject.x).max(subject.right() - area.right());
        let is_beside = overhang > STILL && subject.width <= area.width;
        let sideways = Point { x: centre.x - area.centre().x, y: 0.0 };
        let upright = Point { x: 0.0, y: centre.y - area.centre().y };
        let is_level = (area.y..area.bottom()).contains(&centre.y);
        let is_sideways = is_beside
            && list.map_or(is_level, |list| self.scrolls_along(list, Direction::Right))
            && (is_level || list.is_some_and(|list| !self.scrolls_along(list, Direction::Down)));
        let offset = if is_sideways { sideways } else { upright };
        let can_move = list.is_none_or(|list| self.has_room(list, Direction::of(offset)));
        (can_move && offset.x.hypot(offset.y) >= LEAST_POINTS).then_some(Scroll {
            list,
            area,
            offset,
        })
    }

    /// Whether the list may have more content that way. One that does not say may.
    pub fn has_room(&self, list: NodeId, direction: Direction) -> bool {
        self.tree[list].scrolling.is_none_or(|it| match direction {
            Direction::Up => it.offset.y >= STILL,
            Direction::Down => it.range.y - it.offset.y >= STILL,
            Direction::Left => it.offset.x >= STILL,
            Direction::Right => it.range.x - it.offset.x >= STILL,
        })
    }

    fn scrolls_along(&self, node: NodeId, direction: Direction) -> bool {
        let element = &self.tree[node];
        let range = |it: Point| if direction.is_vertical() { it.y } else { it.x };
        element.scrollable && element.scrolling.is_none_or(|it| range(it.range) >= STILL)
    }

    /// The largest part of a list, else of the screen, that shows past the keyboard and the bars.
    pub fn scroll_area(&self, list: Option<NodeId>) -> Rect {
        let whole = list.and_then(|node| self.visible_frame(node)).unwrap_or(self.screen.bounds());
        let is_across = |frame: &Rect| frame.width >= whole.width * 0.9;
        let bars = self.covers.iter().map(|node| &self.tree[*node]);
        let bars = bars.filter(|element| super::parts::is_bar(element, &self.screen));
        let over = list.into_iter().flat_map(|list| self.covers_of(list));
        let over = over.filter(|(cover, _)| !matches!(cover, Cover::Modal(_))).map(|it| it.1);
        let obstacles = bars.map(|bar| bar.frame).chain(self.keyboard.map(|it| it.frame));
        let obstacles = obstacles.chain(over.filter(is_across));
        let pieces = obstacles.fold(vec![whole], |pieces, obstacle| subtract(pieces, &obstacle));
        pieces.first().copied().unwrap_or(whole)
    }

    /// How much of a node shows past the keyboard and the bars, from 0 to 1.
    pub fn share_clear(&self, node: NodeId) -> f64 {
        let Some(list) = self.placement(node).list else { return self.share_shown(node) };
        share_in(&self.whole_frame(node), &self.scroll_area(Some(list))).min(self.share_shown(node))
    }

    /// A drag for `scroll` that begins where no inner list, slider, canvas or cover would take it.
    pub fn free_stroke(&self, scroll: &Scroll) -> (Point, Point) {
        let (area, direction) = (scroll.area, Direction::of(scroll.offset));
        let takes_drags = |node: &NodeId| {
            let element = &self.tree[*node];
            let is_inner = element.frame.height < area.height || element.frame.width < area.width;
            let is_surface = element.unread || matches!(element.role, Role::Slider | Role::Map);
            let is_outer =
                scroll.list.is_some_and(|it| it == *node || self.tree.is_ancestor(*node, it));
            is_inner
                && !is_outer
                && (is_surface || self.scrolls_along(*node, direction))
                && !self.is_behind_modal(*node)
        };
        let inner = self.tree.ids().filter(takes_drags).filter_map(|it| self.visible_frame(it));
        let over = scroll.list.into_iter().flat_map(|list| self.covers_of(list)).map(|it| it.1);
        let obstacles: Vec<Rect> = inner.chain(over).collect();
        let (from, to) = scroll.stroke();
        let in_lane = |point: Point, lane: f64| match direction.is_vertical() {
            true => Point { x: area.x + lane * area.width, ..point },
            false => Point { y: area.y + lane * area.height, ..point },
        };
        // Where an inner list spans every lane, a shorter stroke may begin beside it.
        let starts = [0.0, 0.25, 0.5, 0.75].map(|part| Point {
            x: from.x + (to.x - from.x) * part,
            y: from.y + (to.y - from.y) * part,
        });
        let starts =
            starts.into_iter().filter(|it| (it.x - to.x).hypot(it.y - to.y) >= LEAST_POINTS);
        let mut strokes =
            starts.flat_map(|from| LANES.map(|lane| (in_lane(from, lane), in_lane(to, lane))));
        let is_free = |stroke: &(Point, Point)| !obstacles.iter().any(|it| it.contains(stroke.0));
        strokes.find(is_free).unwrap_or((from, to))
    }

    /// Whether anything in a list, or else on the screen, has moved or been added since `old`.
    pub fn has_scrolled_since(&self, old: &Self, list: Option<NodeId>) -> bool {
        let frames: std::collections::HashMap<_, _> =
            old.items.iter().map(|item| (item.reference, old.element(item).frame)).collect();
        let mut inside = self.items.iter().filter(|item| {
            item.part == Part::App && list.is_none_or(|list| self.tree.is_ancestor(list, item.node))
        });
        inside.any(|item| {
            let (frame, was) = (self.element(item).frame, frames.get(&item.reference));
            was.is_none_or(|was| (was.x - frame.x).abs().max((was.y - frame.y).abs()) > STILL)
        })
    }
}
