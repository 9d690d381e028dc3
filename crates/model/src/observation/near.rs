//! Decides whether two things are in the same row or card. In doubt they are not, since the
//! nearest "Delete" to a row that has none belongs to another row.

use std::cmp::Reverse;

use super::{Item, Observation};
use crate::{NodeId, Role};

const ALIGNED: f64 = 1.5;

/// Lower is nearer: in a smaller container, then level with each other, then under it.
type Distance = (Reverse<usize>, bool, bool);

impl Observation {
    /// Of `candidates`, which are in reading order, those that belong with `anchor`.
    pub fn beside<'a>(&self, anchor: &Item, candidates: &[&'a Item]) -> Vec<&'a Item> {
        let measured = candidates
            .iter()
            .filter_map(|item| Some((self.distance(anchor, item, candidates)?, *item)));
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
        let is_apart = own.list_cell.as_ref().map(|it| it.id)
            != other.list_cell.as_ref().map(|it| it.id)
            || list.is_some_and(|list| !tree.is_ancestor(list, item.node))
            || self.modal_over(anchor.node) != self.modal_over(item.node);
        let holder = tree.ancestors(item.node).find(|it| tree.is_ancestor(*it, anchor.node))?;
        if is_apart || !self.rows_agree(anchor, item) {
            return None;
        }
        let is_level = own.frame.y < other.frame.bottom() && other.frame.y < own.frame.bottom();
        let follows = !is_level && self.follows(anchor, item, candidates);
        let is_together =
            is_level || follows || own.list_cell.is_some() || self.is_card(holder, anchor, item);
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

    /// Whether `holder` is one card, rather than a page or a list with other titles in it.
    fn is_card(&self, holder: NodeId, anchor: &Item, item: &Item) -> bool {
        let element = &self.tree[holder];
        let branch = |node: NodeId| {
            let mut outward = std::iter::once(node).chain(self.tree.ancestors(node));
            outward.find(|it| self.tree.parent(*it) == Some(holder)).unwrap_or(node)
        };
        let (anchors, items) = (branch(anchor.node), branch(item.node));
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
        if end < start || !(-ALIGNED..self.screen.size.height / 2.0).contains(&gap) {
            return false;
        }
        let is_title = |other: &Item| other == anchor || self.is_rival(anchor, other);
        // Where a list begins with a button, buttons stand above their titles.
        let first = candidates.first().map_or(end, |first| self.index_of(first));
        let mut between = self.items[start + 1..end].iter().chain(self.row_mates(item));
        self.items[..first].iter().any(is_title)
            && !between.any(|other| self.is_rival(anchor, other) || candidates.contains(&other))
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
