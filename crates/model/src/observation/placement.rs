//! How much of each element is inside the screen and the lists around it, covered or not.

use super::Observation;
use crate::{NodeId, Point, Rect, Screen, Tree};

/// Maestro's least share of an element that must be on the screen.
const LEAST_VISIBLE: f64 = 0.1;
const EDGE: f64 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Placement {
    /// The area in which it can show.
    pub window: Option<Rect>,
    /// What is left of its frame there.
    pub visible: Option<Rect>,
    /// The nearest ancestor that scrolls it.
    pub list: Option<NodeId>,
    /// Its top left corner in its list's content, where the list says how far it has scrolled.
    pub position: Point,
    pub layer: Option<u32>,
    is_visible: bool,
}

pub(super) fn place(tree: &Tree, screen: &Screen) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::with_capacity(tree.len());
    for (node, element) in tree.iter() {
        let parent = tree.parent(node).map(|parent| (parent, placements[parent.index()]));
        // A dialog floats over the screen, wherever it was declared.
        let (window, list) = match parent.filter(|_| !element.modal) {
            None => (Some(screen.bounds()), None),
            Some((list, outer)) if tree[list].scrollable && !tree[list].frame.is_empty() => {
                (outer.visible, Some(list))
            }
            Some((_, outer)) => (outer.window, outer.list),
        };
        let origin = list.and_then(|list| {
            let (frame, offset) = (tree[list].frame, tree[list].scrolling?.offset);
            Some(Point { x: frame.x - offset.x, y: frame.y - offset.y })
        });
        let (origin, frame) = (origin.unwrap_or_default(), element.frame);
        let mut placement = Placement {
            window,
            visible: window.and_then(|window| window.intersection(&frame)),
            list,
            position: Point { x: frame.x - origin.x, y: frame.y - origin.y },
            layer: element.layer.or(parent.and_then(|(_, outer)| outer.layer)),
            is_visible: false,
        };
        placement.is_visible = window.is_some_and(|it| share_in(&frame, &it) >= LEAST_VISIBLE);
        placements.push(placement);
    }
    for node in tree.ids().rev() {
        if let Some(parent) = tree.parent(node).filter(|_| placements[node.index()].is_visible) {
            placements[parent.index()].is_visible = true;
        }
    }
    placements
}

/// From 0 to 1. A frame that is larger than the window counts as whole when it fills the window.
pub(super) fn share_in(frame: &Rect, window: &Rect) -> f64 {
    let most = frame.width.min(window.width) * frame.height.min(window.height);
    frame.intersection(window).map_or(0.0, |shown| shown.area() / most)
}

impl Observation {
    pub(super) fn placement(&self, node: NodeId) -> &Placement {
        &self.placements[node.index()]
    }

    /// The part of a node's frame that is inside the screen and its scrolling ancestors.
    pub fn visible_frame(&self, node: NodeId) -> Option<Rect> {
        self.placement(node).visible
    }

    /// Maestro's meaning, for assertions: a tenth of it, or of a descendant, is on the screen.
    pub fn is_visible(&self, node: NodeId) -> bool {
        self.placement(node).is_visible
    }

    /// How much of it is on the screen, from 0 to 1.
    pub fn share_shown(&self, node: NodeId) -> f64 {
        let window = self.placement(node).window;
        window.map_or(0.0, |window| share_in(&self.whole_frame(node), &window))
    }

    /// The lists that scroll it, nearest first.
    pub fn lists_around(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.placement(node).list, |list| self.placement(*list).list)
    }

    /// Its frame. Where the tree has cut that at a list's edge, it is as large as its like in the
    /// same list, or, with none to go by, taken to be cut in half.
    pub(super) fn whole_frame(&self, node: NodeId) -> Rect {
        let (element, list) = (&self.tree[node], self.placement(node).list);
        let Some(list) = list.filter(|_| self.tree.knows.clips_frames) else {
            return element.frame;
        };
        let (frame, window) = (element.frame, self.tree[list].frame);
        let at_top = |frame: &Rect| frame.y <= window.y + EDGE;
        let at_bottom = |frame: &Rect| frame.bottom() >= window.bottom() - EDGE;
        if at_top(&frame) == at_bottom(&frame) {
            return frame;
        }
        let likes = self.tree.descendants(list).filter(|other| {
            let like = &self.tree[*other];
            (like.role, self.tree.depth(*other)) == (element.role, self.tree.depth(node))
                && (like.frame.x - frame.x).abs() <= EDGE
                && !(at_top(&like.frame) || at_bottom(&like.frame))
        });
        let usual = likes.map(|other| self.tree[other].frame.height).reduce(f64::min);
        let height = usual.unwrap_or(frame.height * 2.0).max(frame.height);
        Rect { y: if at_top(&frame) { frame.bottom() - height } else { frame.y }, height, ..frame }
    }
}
