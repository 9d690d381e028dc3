//! Reading order: by position within each container, since lists mount their rows in any order.
//!
//! Siblings are cut into bands wherever a horizontal gap runs between them, each band into columns,
//! and so on.

use std::collections::HashMap;

use super::Part;
use crate::{NodeId, Rect, Tree};

/// Neighbours often overlap by a hairline.
const OVERLAP: f64 = 2.0;
const MOST_CUTS: usize = 8;

#[derive(Clone, Copy)]
struct Sibling {
    node: NodeId,
    /// Its place among its siblings in the tree.
    index: usize,
    frame: Rect,
}

/// By node, its place in the order.
pub(super) fn ranks(tree: &Tree, parts: &[Part]) -> Vec<u32> {
    let frames = extents(tree);
    let mut ranks = vec![0; tree.len()];
    let mut pending: Vec<NodeId> = tree.roots().collect();
    pending.reverse();
    let mut next = 0;
    while let Some(node) = pending.pop() {
        ranks[node.index()] = next;
        next += 1;
        let children = tree.children(node).enumerate();
        let children =
            children.map(|(index, node)| Sibling { node, index, frame: frames[node.index()] });
        let (mut own, system): (Vec<_>, Vec<_>) =
            children.partition(|it| parts[it.node.index()] == Part::App);
        arrange(&mut own, MOST_CUTS);
        pending.extend(own.iter().chain(&system).rev().map(|it| it.node));
    }
    ranks
}

/// A wrapper is read where its content is, which may be a corner of it, or outside it.
fn extents(tree: &Tree) -> Vec<Rect> {
    let mut frames: Vec<Rect> = tree.iter().map(|(_, element)| element.frame).collect();
    for (node, element) in tree.iter().rev() {
        if !element.scrollable && !element.is_control() && element.label.is_none() {
            let inner = tree.children(node).map(|child| frames[child.index()]);
            let content = inner.filter(|frame| !frame.is_empty()).reduce(|a, b| a.union(&b));
            frames[node.index()] = content.unwrap_or(element.frame);
        }
    }
    frames
}

fn arrange(siblings: &mut [Sibling], cuts_left: usize) {
    if siblings.len() < 2 {
        return;
    }
    let mut ends = cut(siblings, |frame| (frame.y, frame.height));
    if cuts_left == 0 {
        return;
    }
    join_columns(siblings, &mut ends);
    if ends.len() == 1 {
        ends = cut(siblings, |frame| (frame.x, frame.width));
    }
    if ends.len() == 1 {
        // Something lies behind the rest, such as a background. Without it there may be gaps.
        cut(siblings, |frame| (frame.y, frame.height));
        ends = vec![1, siblings.len()];
    }
    let mut start = 0;
    for end in ends {
        arrange(&mut siblings[start..end], cuts_left - 1);
        start = end;
    }
}

/// Sorts along one axis, and gives the end of each run that a gap follows.
fn cut(siblings: &mut [Sibling], span: fn(&Rect) -> (f64, f64)) -> Vec<usize> {
    siblings.sort_by(|a, b| {
        let by_start = span(&a.frame).0.round().total_cmp(&span(&b.frame).0.round());
        by_start.then(a.frame.x.round().total_cmp(&b.frame.x.round())).then(a.index.cmp(&b.index))
    });
    let (mut ends, mut reach) = (Vec::new(), f64::NEG_INFINITY);
    for (place, sibling) in siblings.iter().enumerate() {
        let (start, length) = span(&sibling.frame);
        if place > 0 && start >= reach {
            ends.push(place);
        }
        reach = reach.max(start + length - OVERLAP.min(length / 2.0));
    }
    ends.push(siblings.len());
    ends
}

/// A flat tree lists a grid card by card, so it steps down from one band to the next, and back up
/// to the right. Such bands are one row of cards.
fn join_columns(siblings: &[Sibling], ends: &mut Vec<usize>) {
    let band_of = |place: usize| ends.partition_point(|end| *end <= place);
    let places: HashMap<usize, usize> =
        siblings.iter().enumerate().map(|(place, it)| (it.index, place)).collect();
    let mut is_joined = vec![false; ends.len()];
    for (place, sibling) in siblings.iter().enumerate() {
        let Some(&next) = places.get(&(sibling.index + 1)) else { continue };
        let (low, high) = (band_of(place), band_of(next));
        let steps_down = |index: usize| {
            let bands = [index, index + 1].map(|it| places.get(&it).map(|place| band_of(*place)));
            matches!(bands, [Some(from), Some(to)] if to == from + 1)
        };
        let is_next_card = siblings[next].frame.x >= sibling.frame.right() - OVERLAP
            && low - high.min(low) <= MOST_CUTS
            && steps_down(sibling.index + 1);
        if high < low && is_next_card {
            is_joined[high..low].fill(true);
        }
    }
    let mut is_joined = is_joined.into_iter();
    ends.retain(|_| is_joined.next() == Some(false));
}
