//! Decides whether two things are in the same row or card. In doubt they are not, since the
//! nearest "Delete" to a row that has none belongs to another row.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{Item, Observation};
use crate::matching::is_worded;
use crate::{Element, NodeId, Role};

const ALIGNED: f64 = 1.5;
/// How many candidates either side of an anchor, in reading order, may share its row.
const NEIGHBOURS: usize = 12;

/// Lower is nearer: in a smaller container, then level with each other, then under it.
type Distance = (Reverse<usize>, bool, bool);

impl Observation {
    /// Of `candidates`, which are in reading order, the nodes of those that belong with an anchor.
    pub fn near<'a>(
        &self,
        anchors: impl IntoIterator<Item = &'a Item>,
        candidates: &[&Item],
    ) -> HashSet<NodeId> {
        let near = anchors.into_iter().flat_map(|anchor| self.beside(anchor, candidates));
        near.map(|item| item.node).collect()
    }

    fn beside<'a>(&self, anchor: &Item, candidates: &[&'a Item]) -> Vec<&'a Item> {
        let place = candidates.partition_point(|it| self.index_of(it) < self.index_of(anchor));
        let around = candidates.iter().skip(place.saturating_sub(NEIGHBOURS)).take(NEIGHBOURS * 2);
        let measured =
            around.filter_map(|item| Some((self.distance(anchor, item, candidates)?, *item)));
        let measured: Vec<_> = measured.collect();
        let least = measured.iter().map(|(distance, _)| *distance).min();
        measured.into_iter().filter(|it| Some(it.0) == least).map(|(_, item)| item).collect()
    }

    fn distance(&self, anchor: &Item, item: &Item, candidates: &[&Item]) -> Option<Distance> {
        let tree = &self.tree;
        if tree.are_related(anchor.node, item.node) {
            return Some((Reverse(tree.depth(anchor.node.min(item.node))), false, false));
        }
        let (own, other) = (self.element(item), self.element(anchor));
        let list = self.placement(anchor.node).list;
        let cell = |element: &Element| element.list_cell.as_ref().map(|it| it.id);
        // React says nothing of two views in one place, such as stacked headers.
        let is_unknown = |element: &Element| element.origin.is_none() && cell(element).is_none();
        let is_apart = (cell(own) != cell(other) && !is_unknown(own) && !is_unknown(other))
            || list.is_some_and(|list| !tree.is_ancestor(list, item.node))
            || self.modal_over(anchor.node) != self.modal_over(item.node);
        let holder = tree.ancestors(item.node).find(|it| tree.is_ancestor(*it, anchor.node))?;
        let branches = [anchor, item].map(|it| self.branch(holder, it.node));
        if is_apart || !self.rows_agree(anchor, item) || self.are_two_cards(branches) {
            return None;
        }
        let is_level = own.frame.y < other.frame.bottom() && other.frame.y < own.frame.bottom();
        let follows = !is_level && self.follows(anchor, item, candidates);
        let is_together = is_level
            || follows
            || cell(own).is_some_and(|it| Some(it) == cell(other))
            || self.is_card(holder, anchor, item);
        is_together.then_some((Reverse(tree.depth(holder)), !is_level, !follows))
    }

    /// Where either is in a list's row, that row holds the other.
    fn rows_agree(&self, a: &Item, b: &Item) -> bool {
        let row_of = |item: &Item| {
            let mut rows = self.rows_around(item).filter(|row| row.node != Some(item.node));
            rows.find(|row| row.names.iter().any(|name| name.is_plain))?.node
        };
        let holds =
            |row: Option<NodeId>, item: &Item| row.map(|it| self.tree.is_ancestor(it, item.node));
        match (holds(row_of(a), b), holds(row_of(b), a)) {
            (None, None) => true,
            (one, other) => one == Some(true) || other == Some(true),
        }
    }

    /// The child of `holder` that holds the node.
    fn branch(&self, holder: NodeId, node: NodeId) -> NodeId {
        let mut outward = std::iter::once(node).chain(self.tree.ancestors(node));
        outward.find(|it| self.tree.parent(*it) == Some(holder)).unwrap_or(node)
    }

    /// Cells of a grid: as wide as each other, each with a title in the same place.
    fn are_two_cards(&self, containers: [NodeId; 2]) -> bool {
        let layout = |container: NodeId| {
            let (title, outer) = (self.title_in(container)?, self.tree[container].frame);
            let frame = self.element(title).frame;
            Some([outer.width, frame.x - outer.x, frame.y - outer.y, frame.height])
        };
        let [Some(one), Some(other)] = containers.map(layout) else { return false };
        one.iter().zip(other).all(|(a, b)| (a - b).abs() <= ALIGNED)
    }

    /// The first plain words in a container.
    pub(super) fn title_in(&self, container: NodeId) -> Option<&Item> {
        let inside = self.tree.descendants(container).take(NEIGHBOURS);
        inside.filter_map(|node| self.item_of(node)).find(|item| {
            matches!(item.role, Role::Text | Role::Heading)
                && item.label.as_deref().is_some_and(is_worded)
        })
    }

    /// Whether `holder` is one card, rather than a page or a list with other titles in it.
    fn is_card(&self, holder: NodeId, anchor: &Item, item: &Item) -> bool {
        let element = &self.tree[holder];
        let [anchors, items] = [anchor, item].map(|it| self.branch(holder, it.node));
        let has_rival = |within: NodeId| {
            let inside =
                self.tree.descendants(within).filter(|it| !self.tree.are_related(anchors, *it));
            inside.filter_map(|node| self.item_of(node)).any(|other| self.is_rival(anchor, other))
        };
        if self.rows_around(item).any(|row| row.node == Some(holder)) {
            let [a, b] = [anchors, items].map(|node| self.tree[node].frame);
            return !((a.height - b.height).abs() <= ALIGNED && has_rival(items));
        }
        let is_page = element.role == Role::Application || element.scrollable;
        !is_page && element.frame.height < self.screen.size.height && !has_rival(holder)
    }

    /// Without containers to go by, a card runs from its title to the next title.
    fn follows(&self, anchor: &Item, item: &Item, candidates: &[&Item]) -> bool {
        let (start, end) = (self.index_of(anchor), self.index_of(item));
        let gap = self.element(item).frame.y - self.element(anchor).frame.bottom();
        if end <= start || !(-ALIGNED..self.screen.size.height / 2.0).contains(&gap) {
            return false;
        }
        let is_title = |other: &Item| other == anchor || self.is_rival(anchor, other);
        // Where a list begins with a button, buttons stand above their titles.
        let first = candidates.first().map_or(end, |first| self.index_of(first));
        let mut between = self.items[start + 1..end].iter().chain(self.row_mates(item));
        let is_candidate = |other: &Item| {
            candidates.binary_search_by_key(&self.index_of(other), |it| self.index_of(it)).is_ok()
        };
        !between.any(|other| self.is_rival(anchor, other) || is_candidate(other))
            && self.items[..first].iter().any(is_title)
    }

    /// Whether `other` looks like the title of another row.
    fn is_rival(&self, anchor: &Item, other: &Item) -> bool {
        let [a, b] = [anchor, other].map(|item| self.element(item));
        let lines = [a, b].map(|it| it.origin.as_ref().and_then(|origin| origin.line()));
        let is_alike = match lines {
            [Some(one), Some(other)] if one == other => true,
            _ => (a.frame.height - b.frame.height).abs() <= ALIGNED,
        };
        other.node != anchor.node
            && other.role == anchor.role
            && (a.frame.x - b.frame.x).abs() <= ALIGNED
            && is_alike
    }
}
