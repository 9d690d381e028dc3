//! The companion reports a tab bar, toolbar or navigation bar as an empty group, yet finds its items
//! when asked by point. A bar whose items cannot be found is left empty.

use std::time::Duration;

use sim_model::{Element, NodeId, Point, Rect, Result, Role, Tree};
use tokio::time::timeout;

use super::graft::{Branch, graft};

/// These are in points.
const TALLEST_BAR: f64 = 120.0;
/// From a bar's inner edge to the middle of its items. The rest of it lies under the system's own.
const ITEM_DEPTH: f64 = 24.0;
/// The narrowest item that iOS lays out.
const STRIDE: f64 = 40.0;
const TOLERANCE: f64 = 1.0;
const BUDGET: Duration = Duration::from_secs(3);

/// `probe` gives the element at a point. Every frame is in the screen's upright points.
pub(super) async fn fill<F>(tree: Tree, screen: Rect, probe: impl Fn(Point) -> F) -> Result<Tree>
where
    F: Future<Output = Result<Option<Element>>>,
{
    let mut found = Vec::new();
    for bar in tree.ids() {
        if let Some(y) = line_of_items(&tree, bar, screen)
            && let Ok(Ok(items)) = timeout(BUDGET, items(&tree, bar, y, &probe)).await
        {
            let elements = items.into_iter().map(|item| (0, item)).collect();
            found.push(Branch { parent: bar, elements });
        }
    }
    graft(tree, &found)
}

/// Only the system's bars are named: a tab bar by its label, a navigation bar by its id.
fn line_of_items(tree: &Tree, bar: NodeId, screen: Rect) -> Option<f64> {
    let Element { role, label, id, frame, .. } = &tree[bar];
    let is_empty_bar = *role == Role::Group
        && (label.is_some() || id.is_some())
        && (ITEM_DEPTH..=TALLEST_BAR).contains(&frame.height)
        && frame.width >= screen.width - TOLERANCE
        && tree.children(bar).next().is_none();
    if is_empty_bar && (frame.bottom() - screen.bottom()).abs() <= TOLERANCE {
        return Some(frame.y + ITEM_DEPTH);
    }
    (is_empty_bar && (0.0..TALLEST_BAR).contains(&frame.y)).then(|| frame.bottom() - ITEM_DEPTH)
}

async fn items<F>(
    tree: &Tree,
    bar: NodeId,
    y: f64,
    probe: impl Fn(Point) -> F,
) -> Result<Vec<Element>>
where
    F: Future<Output = Result<Option<Element>>>,
{
    let (bar, mut items) = (tree[bar].frame, Vec::<Element>::new());
    let mut x = bar.x + STRIDE * 0.75;
    while x < bar.right() {
        let hit = probe(Point { x, y }).await?;
        x += STRIDE;
        let Some(hit) = hit.filter(|hit| bar.union(&hit.frame).is_near(&bar, TOLERANCE)) else {
            continue;
        };
        // The bar itself answers between its items, and the keyboard's keys may lie over it.
        let mut known = tree.iter().map(|(_, element)| element).chain(&items);
        if !known.any(|it| it.label == hit.label && it.frame.is_near(&hit.frame, TOLERANCE)) {
            x = x.max(hit.frame.right() + STRIDE / 2.0);
            items.push(hit);
        }
    }
    Ok(items)
}
