//! Finds where a touch would reach an item, or what lies over it.

use super::parts::is_bar;
use super::{Item, Observation, Part};
use crate::{NodeId, Point, Rect};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    At(Point),
    OffScreen,
    Covered(Cover),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    Keyboard,
    /// Blocks everything behind it, so scrolling cannot help.
    Modal(NodeId),
    Element(NodeId),
}

/// A strip thinner than this is too easy to miss.
const SLIVER: f64 = 6.0;
/// These bounds keep a screen of thousands of overlapping elements from costing their square.
const MOST_COVERS: usize = 256;
const MOST_PIECES: usize = 12;

impl Observation {
    /// The centre of the item's visible part where that is free, else of its largest free piece.
    pub fn aim(&self, item: &Item) -> Reach {
        let (visible, open) = match self.open_pieces(item) {
            Ok(found) => found,
            Err(reach) => return reach,
        };
        // Another control on top would take the touch, but without paint order that is a guess.
        let rivals = self.items.iter().filter(|other| {
            other.node > item.node && other.part == item.part && self.element(other).is_control()
        });
        let rivals = rivals.filter_map(|other| self.visible_frame(other.node));
        let clear = rivals.fold(open.clone(), |pieces, rival| subtract(pieces, &rival));
        let pieces = if clear.is_empty() { open } else { clear };
        let centre = visible.centre();
        let is_free = pieces
            .iter()
            .any(|piece| piece.contains(centre) && piece.area() * 3.0 >= pieces[0].area());
        Reach::At(if is_free { centre } else { pieces[0].centre() })
    }

    /// Why no touch can reach the item, if none can. Cheaper than [`Self::aim`].
    pub fn obstruction(&self, item: &Item) -> Option<Reach> {
        self.open_pieces(item).err()
    }

    pub(super) fn is_behind_modal(&self, item: &Item) -> bool {
        matches!(self.obstruction(item), Some(Reach::Covered(Cover::Modal(_))))
    }

    /// The largest part of a node that shows above the keyboard and the bars; else of the screen.
    pub fn scroll_area(&self, container: Option<NodeId>) -> Rect {
        let whole = container.and_then(|node| self.visible_frame(node));
        let whole = whole.unwrap_or(self.screen.bounds());
        let bars = self.covers.iter().map(|node| &self.tree[*node]);
        let bars = bars.filter(|element| is_bar(element, &self.screen)).map(|bar| bar.frame);
        let obstacles = bars.chain(self.keyboard.map(|keyboard| keyboard.frame));
        let pieces = obstacles.fold(vec![whole], |pieces, obstacle| subtract(pieces, &obstacle));
        pieces.first().copied().unwrap_or(whole)
    }

    fn open_pieces(&self, item: &Item) -> Result<(Rect, Vec<Rect>), Reach> {
        if let Some(modal) = self.modal_over(item) {
            return Err(Reach::Covered(Cover::Modal(modal)));
        }
        let frame = self.element(item).frame;
        let is_enough = |visible: &Rect| {
            visible.width >= SLIVER.min(frame.width) - 0.01
                && visible.height >= SLIVER.min(frame.height) - 0.01
        };
        let visible = self.visible_frame(item.node).filter(is_enough).ok_or(Reach::OffScreen)?;
        let mut pieces = vec![visible];
        for (cover, area) in self.covers_of(item) {
            pieces = subtract(pieces, &area);
            if pieces.is_empty() {
                return Err(Reach::Covered(cover));
            }
        }
        Ok((visible, pieces))
    }

    fn modal_over(&self, item: &Item) -> Option<NodeId> {
        let blocks = |node: &&NodeId| {
            **node > item.node
                && !self.tree.are_related(**node, item.node)
                && item.part == Part::App
        };
        self.covers.iter().take_while(|node| self.tree[**node].modal).find(blocks).copied()
    }

    pub(super) fn covers_of(&self, item: &Item) -> impl Iterator<Item = (Cover, Rect)> {
        let keyboard = self.keyboard.filter(|_| item.part == Part::App);
        let own_layer = self.placements[item.node.index()].layer;
        let elements = self.covers.iter().filter_map(move |&node| {
            let element = &self.tree[node];
            let is_above = match (element.layer, own_layer) {
                _ if element.modal => node > item.node,
                (Some(layer), Some(own)) => layer > own,
                (None, _) => node > item.node,
                (Some(_), None) => false,
            };
            if !is_above || item.part != Part::App || self.tree.are_related(node, item.node) {
                return None;
            }
            Some(match element.modal {
                true => (Cover::Modal(node), self.screen.bounds()),
                false => (Cover::Element(node), self.visible_frame(node)?),
            })
        });
        keyboard.map(|keyboard| (Cover::Keyboard, keyboard.frame)).into_iter().chain(elements)
    }

    /// Whatever can lie over other elements: modals first, then the largest.
    pub(super) fn find_covers(&self) -> Vec<NodeId> {
        let can_cover = |node: &NodeId| {
            let element = &self.tree[*node];
            self.visible_frame(*node).is_some()
                && (element.modal || element.layer.is_some() || is_bar(element, &self.screen))
        };
        let area = |node: &NodeId| match self.visible_frame(*node) {
            Some(frame) if !self.tree[*node].modal => frame.area(),
            _ => f64::INFINITY,
        };
        let mut covers: Vec<_> = self.tree.ids().filter(can_cover).collect();
        covers.sort_by(|a, b| area(b).total_cmp(&area(a)));
        covers.truncate(MOST_COVERS);
        covers
    }
}

/// What is left of the pieces, which may overlap each other; largest first.
fn subtract(pieces: Vec<Rect>, obstacle: &Rect) -> Vec<Rect> {
    if pieces.iter().all(|piece| piece.intersection(obstacle).is_none()) {
        return pieces;
    }
    let mut left = Vec::new();
    for piece in pieces {
        let Some(hole) = piece.intersection(obstacle) else {
            left.push(piece);
            continue;
        };
        let (right, bottom) = (piece.right(), piece.bottom());
        let around = [
            Rect::from_edges(piece.x, piece.y, right, hole.y),
            Rect::from_edges(piece.x, hole.bottom(), right, bottom),
            Rect::from_edges(piece.x, piece.y, hole.x, bottom),
            Rect::from_edges(hole.right(), piece.y, right, bottom),
        ];
        left.extend(around.into_iter().filter(|part| part.width.min(part.height) >= SLIVER));
    }
    left.sort_by(|a, b| b.area().total_cmp(&a.area()));
    left.truncate(MOST_PIECES);
    left
}
