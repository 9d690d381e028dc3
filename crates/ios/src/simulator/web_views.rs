//! A web view is drawn by another process. The usual reader gives it as an empty scroll area, or not
//! at all, yet finds its contents by point. On those signs they are taken from the reader inside the
//! simulator. The rest of that reader's tree is not used, since it does not say what is disabled.

use std::time::Duration;

use sim_model::{Element, NodeId, Point, Rect, Result, Role, Tree};
use tokio::time::timeout;

use super::graft::{Branch, graft};

/// In points.
const LEAST_HEIGHT: f64 = 150.0;
const TOLERANCE: f64 = 1.0;
/// How far down a blank part of the screen is probed. A short page fills only the top.
const PROBED_PARTS: [f64; 2] = [0.2, 0.5];
const BUDGET: Duration = Duration::from_secs(3);

/// `probe` gives the element at a point. Every frame is in the screen's upright points.
pub(super) async fn fill<F>(
    tree: Tree,
    screen: Rect,
    probe: impl Fn(Point) -> F,
    detailed: impl Future<Output = Result<Tree>>,
) -> Result<Tree>
where
    F: Future<Output = Result<Option<Element>>>,
{
    let is_read = |id| is_web(&tree[id]) && tree.children(id).next().is_some();
    if tree.ids().any(is_read) {
        return Ok(tree);
    }
    let search = async {
        let has_sign = tree.ids().any(|id| is_placeholder(&tree, id))
            || hides_something(&tree, screen, &probe).await;
        if has_sign { detailed.await.map(Some) } else { Ok(None) }
    };
    let Ok(Ok(Some(detailed))) = timeout(BUDGET, search).await else { return Ok(tree) };
    let is_outermost = |id: &NodeId| {
        is_web(&detailed[*id]) && !detailed.ancestors(*id).any(|outer| is_web(&detailed[outer]))
    };
    let views = detailed.ids().filter(is_outermost);
    let branches: Vec<_> = views.filter_map(|view| branch(&tree, &detailed, view)).collect();
    graft(tree, &branches)
}

fn is_web(element: &Element) -> bool {
    let kind = element.native.get("type").and_then(|kind| kind.as_str());
    matches!(kind, Some("WebView" | "WebArea"))
}

fn is_placeholder(tree: &Tree, id: NodeId) -> bool {
    (tree[id].role == Role::ScrollArea || is_web(&tree[id]))
        && tree[id].frame.height >= LEAST_HEIGHT
        && tree.children(id).next().is_none()
}

/// Whether a read by point finds something in the tallest band of the screen that has no element.
async fn hides_something<F>(tree: &Tree, screen: Rect, probe: impl Fn(Point) -> F) -> bool
where
    F: Future<Output = Result<Option<Element>>>,
{
    let (top, bottom) = tallest_blank(tree, screen);
    if bottom - top < LEAST_HEIGHT {
        return false;
    }
    for part in PROBED_PARTS {
        let at = Point { y: top + (bottom - top) * part, ..screen.centre() };
        let Ok(Some(hit)) = probe(at).await else { continue };
        let is_known = tree.iter().any(|(_, it)| it.label == hit.label && is_near(it, &hit));
        if is_web(&hit) || (hit.label.is_some() && hit.role != Role::Application && !is_known) {
            return true;
        }
    }
    false
}

fn tallest_blank(tree: &Tree, screen: Rect) -> (f64, f64) {
    let is_shown = |it: &Element| it.label.is_some() || it.role.is_control();
    let leaves = tree.iter().filter(|(id, it)| tree.children(*id).next().is_none() && is_shown(it));
    let mut spans: Vec<_> = leaves.map(|(_, it)| (it.frame.y, it.frame.bottom())).collect();
    spans.push((screen.bottom(), screen.bottom()));
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut tallest, mut reached) = ((0.0, 0.0), screen.y);
    for (top, bottom) in spans {
        let top = top.min(screen.bottom());
        if top - reached > tallest.1 - tallest.0 {
            tallest = (reached, top);
        }
        reached = reached.max(bottom);
    }
    tallest
}

/// The view's contents go in its placeholder, or else in a scroll area of their own.
fn branch(tree: &Tree, detailed: &Tree, view: NodeId) -> Option<Branch> {
    let contents = |first_depth: usize| {
        detailed.descendants(view).map(move |id| {
            (first_depth + detailed.depth(id) - detailed.depth(view) - 1, detailed[id].clone())
        })
    };
    let centre = detailed[view].frame.centre();
    let holds_it = |id: &NodeId| is_placeholder(tree, *id) && tree[*id].frame.contains(centre);
    if let Some(parent) = tree.ids().find(holds_it) {
        return Some(Branch { parent, elements: contents(0).collect() });
    }
    let area = Element { role: Role::ScrollArea, scrollable: true, ..detailed[view].clone() };
    let elements = std::iter::once((0, area)).chain(contents(1)).collect();
    Some(Branch { parent: tree.roots().next()?, elements })
}

fn is_near(a: &Element, b: &Element) -> bool {
    a.frame.is_near(&b.frame, TOLERANCE)
}
