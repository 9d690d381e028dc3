//! What of a tree counts as visible. Covering is not checked, as in Maestro.

use sim_model::{NodeId, Rect, Tree};

const LEAST_VISIBLE: f64 = 0.1;

pub struct View<'a> {
    pub tree: &'a Tree,
    /// For each element, the screen cut down by its scrolling ancestors.
    windows: Vec<Rect>,
    visible: Vec<bool>,
    front_modal: Option<NodeId>,
}

impl<'a> View<'a> {
    pub fn new(tree: &'a Tree, screen: Rect) -> Self {
        let mut windows: Vec<Rect> = Vec::with_capacity(tree.len());
        for id in tree.ids() {
            windows.push(match tree.parent(id) {
                // A modal floats free of whatever scrolls around it.
                Some(parent) if !tree[id].modal => {
                    let (window, parent) = (windows[parent.index()], &tree[parent]);
                    let clipped = || window.intersection(&parent.frame).unwrap_or_default();
                    if parent.scrollable && !parent.frame.is_empty() { clipped() } else { window }
                }
                _ => screen,
            });
        }
        let mut view = Self { tree, windows, visible: vec![false; tree.len()], front_modal: None };
        for id in tree.ids().rev() {
            if view.visible[id.index()] || view.share_shown(id) >= LEAST_VISIBLE {
                view.visible[id.index()] = true;
                if let Some(parent) = tree.parent(id) {
                    view.visible[parent.index()] = true;
                }
            }
        }
        view.front_modal = tree.ids().rfind(|id| tree[*id].modal && view.is_visible(*id));
        view
    }

    /// Counts every element as visible, to find one that scrolling would bring.
    pub fn unclipped(tree: &'a Tree) -> Self {
        let windows = tree.iter().map(|(_, element)| element.frame).collect();
        Self { tree, windows, visible: vec![true; tree.len()], front_modal: None }
    }

    pub fn is_visible(&self, id: NodeId) -> bool {
        self.visible[id.index()]
    }

    /// The area in which the element can show.
    pub fn window(&self, id: NodeId) -> Rect {
        self.windows[id.index()]
    }

    pub fn shown_part(&self, id: NodeId) -> Option<Rect> {
        self.tree[id].frame.intersection(&self.window(id))
    }

    /// From 0 to 1. An element larger than its window counts as whole when it fills the window.
    pub fn share_shown(&self, id: NodeId) -> f64 {
        let (frame, window) = (self.tree[id].frame, self.window(id));
        let most = frame.width.min(window.width) * frame.height.min(window.height);
        self.shown_part(id).map_or(0.0, |shown| shown.area() / most)
    }

    /// The order that `index` counts in: by top edge, then by left edge.
    pub(crate) fn sort_by_position(&self, ids: &mut [NodeId]) {
        ids.sort_by(|a, b| {
            let (a, b) = (self.tree[*a].frame, self.tree[*b].frame);
            a.y.round().total_cmp(&b.y.round()).then(a.x.total_cmp(&b.x))
        });
    }

    pub(crate) fn is_behind_modal(&self, id: NodeId) -> bool {
        self.front_modal.is_some_and(|modal| id < modal && !self.tree.is_ancestor(id, modal))
    }
}
