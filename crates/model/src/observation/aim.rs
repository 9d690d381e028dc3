//! Finds where a touch would reach an element, and which element a touch would reach.

use super::{Cover, Item, Observation};
use crate::{NodeId, Point, Rect, Role};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reach {
    At(Point),
    OffScreen,
    Covered(Cover),
}

/// A strip thinner than this is too easy to miss.
const SLIVER: f64 = 6.0;
const MOST_PIECES: usize = 12;
/// iOS gives a switch the frame of its whole row, but only the knob takes taps.
const WIDEST_SWITCH: f64 = 100.0;
const KNOB_FROM_EDGE: f64 = 31.0;

impl Observation {
    /// The centre of its visible part where that is free, else of its largest free piece.
    pub fn aim(&self, node: NodeId) -> Reach {
        let node = self.surface_of(node);
        let (visible, open) = match self.open_pieces(node) {
            Ok(found) => found,
            Err(reach) => return reach,
        };
        // Without paint order, any later control may be on top. A wrapper means what it holds.
        let is_rival = |other: &&Item| match self.tree.is_ancestor(node, other.node) {
            true => self.is_control(node) && self.item_of(node) != Some(other),
            false => other.node > node && self.tree[node].layer.is_none(),
        };
        let controls = self.items.iter().filter(|other| other.role.is_control());
        let rivals =
            controls.filter(|other| other.part == self.parts[node.index()]).filter(is_rival);
        let rivals = rivals.filter_map(|other| self.visible_frame(other.node));
        let clear = rivals.fold(open.clone(), |pieces, rival| subtract(pieces, &rival));
        let pieces = if clear.is_empty() { open } else { clear };
        let centre = visible.centre();
        let is_free = pieces
            .iter()
            .any(|piece| piece.contains(centre) && piece.area() * 3.0 >= pieces[0].area());
        Reach::At(if is_free { centre } else { pieces[0].centre() })
    }

    /// The centre of what shows of one part of it, such as a text that it draws.
    pub fn aim_within(&self, node: NodeId, part: Rect) -> Reach {
        let (visible, open) = match self.open_pieces(node) {
            Ok(found) => found,
            Err(reach) => return reach,
        };
        let Some(shown) = visible.intersection(&part) else { return Reach::OffScreen };
        match open.iter().find_map(|piece| piece.intersection(&shown)) {
            Some(free) => Reach::At(free.centre()),
            None => self.cover_at(node, shown.centre()).map_or(Reach::OffScreen, Reach::Covered),
        }
    }

    /// Why no touch can reach it, if none can. Cheaper than [`Self::aim`].
    pub fn obstruction(&self, node: NodeId) -> Option<Reach> {
        self.open_pieces(self.surface_of(node)).err()
    }

    /// What would take a touch that is meant for the node at this very point.
    pub fn cover_at(&self, node: NodeId, point: Point) -> Option<Cover> {
        let mut covers = self.covers_of(self.surface_of(node));
        covers.find(|(_, area)| area.contains(point)).map(|(cover, _)| cover)
    }

    /// What a touch there would reach: the smallest uncovered control, else the smallest item.
    pub fn item_at(&self, point: Point) -> Option<&Item> {
        let under = self.items.iter().filter_map(|item| {
            let frame = self.visible_frame(item.node).filter(|frame| frame.contains(point))?;
            let rank = (item.is_wrapper, !item.role.is_control());
            self.cover_at(item.node, point).is_none().then_some((rank, frame.area(), item))
        });
        under.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, _, item)| item)
    }

    /// The node to touch for this one: a caption stands for its field, and a wrapper for its control.
    pub fn surface_of(&self, node: NodeId) -> NodeId {
        let control = self.item_of(node).filter(|item| item.role.is_control());
        control.map(|item| item.node).filter(|it| !self.tree.is_ancestor(*it, node)).unwrap_or(node)
    }

    fn open_pieces(&self, node: NodeId) -> Result<(Rect, Vec<Rect>), Reach> {
        if let Some(modal) = self.modal_over(node) {
            return Err(Reach::Covered(Cover::Modal(modal)));
        }
        let frame = self.touchable_frame(node);
        let is_enough = |visible: &Rect| {
            visible.width >= SLIVER.min(frame.width) - 0.01
                && visible.height >= SLIVER.min(frame.height) - 0.01
        };
        let visible = self.visible_frame(node).and_then(|visible| visible.intersection(&frame));
        let visible = visible.filter(is_enough).ok_or(Reach::OffScreen)?;
        let mut pieces = vec![visible];
        for (cover, area) in self.covers_of(node) {
            pieces = subtract(pieces, &area);
            if pieces.is_empty() {
                return Err(Reach::Covered(cover));
            }
        }
        Ok((visible, pieces))
    }

    fn touchable_frame(&self, node: NodeId) -> Rect {
        let (element, frame) = (&self.tree[node], self.tree[node].frame);
        if element.role != Role::Switch || element.layer.is_some() || frame.width <= WIDEST_SWITCH {
            return frame;
        }
        Rect { x: frame.right() - 2.0 * KNOB_FROM_EDGE, width: 2.0 * KNOB_FROM_EDGE, ..frame }
    }
}

/// What is left of the pieces, which may overlap each other; largest first.
pub(super) fn subtract(pieces: Vec<Rect>, obstacle: &Rect) -> Vec<Rect> {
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
