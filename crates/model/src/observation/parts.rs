//! Tells the app from the system's furniture, by shape, since labels follow the user's language.

use crate::{Element, NodeId, Rect, Role, Screen, Tree};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    App,
    Keyboard,
    StatusBar,
    ScrollBar,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Keyboard {
    pub frame: Rect,
    pub keys: usize,
}

/// The suggestions, or the emoji search, that sit on top of the keys.
const ACCESSORY_HEIGHT: f64 = 46.0;
const FEWEST_KEYS: usize = 10;
const STATUS_BAR_HEIGHT: f64 = 55.0;
const TOLERANCE: f64 = 1.0;

/// The part of each node, and the keyboard if it is up.
pub(super) fn classify(tree: &Tree, screen: &Screen) -> (Vec<Part>, Option<Keyboard>) {
    let mut parts = vec![Part::App; tree.len()];
    let mut mark = |node: NodeId, part: Part| {
        for member in std::iter::once(node).chain(tree.descendants(node)) {
            parts[member.index()] = part;
        }
    };
    let is_loose = |node: &NodeId| !tree.knows.keyboard && tree.depth(*node) == 1;
    let outermost: Vec<_> = tree.ids().filter(is_loose).collect();
    let keyboard = declared_keyboard(tree).or_else(|| loose_keyboard(tree, screen, &outermost));
    let keyboard = keyboard.map(|(frame, members)| {
        members.iter().for_each(|node| mark(*node, Part::Keyboard));
        let all = members.iter().flat_map(|node| tree.descendants(*node).chain([*node]));
        Keyboard { frame, keys: all.filter(|node| is_key(&tree[*node])).count() }
    });
    status_bar(tree, &outermost).iter().for_each(|node| mark(*node, Part::StatusBar));
    tree.ids().filter(|node| is_scroll_bar(tree, *node)).for_each(|n| mark(n, Part::ScrollBar));
    (parts, keyboard)
}

fn is_key(element: &Element) -> bool {
    matches!(element.role, Role::Button | Role::Key)
}

fn declared_keyboard(tree: &Tree) -> Option<(Rect, Vec<NodeId>)> {
    let (node, element) = tree.iter().find(|(_, element)| element.role == Role::Keyboard)?;
    Some((element.frame, vec![node]))
}

/// iOS lists the keys as siblings of the app's content, then a blank backdrop, then the last keys.
fn loose_keyboard(tree: &Tree, screen: &Screen, row: &[NodeId]) -> Option<(Rect, Vec<NodeId>)> {
    let bounds = screen.bounds();
    let backdrop = row.iter().rposition(|node| {
        let Element { role, label, frame, .. } = &tree[*node];
        let height = frame.height / bounds.height;
        (*role == Role::Pressable && label.is_none())
            && frame.width >= bounds.width * 0.75
            && (frame.bottom() - bounds.bottom()).abs() <= TOLERANCE
            && (0.15..0.7).contains(&height)
    })?;
    let keys = tree[row[backdrop]].frame;
    let belongs = |node: &&NodeId| {
        let frame = tree[**node].frame;
        frame.y >= keys.y - ACCESSORY_HEIGHT && !is_bar(&tree[**node], screen)
    };
    let before = row[..backdrop].iter().rev().take_while(belongs);
    let members: Vec<_> =
        before.chain(row[backdrop..].iter().take_while(belongs)).copied().collect();
    let top = members.iter().map(|node| tree[*node].frame.y).fold(keys.y, f64::min);
    let size: usize = members.iter().map(|node| 1 + tree.descendants(*node).count()).sum();
    let frame = Rect::from_edges(0.0, top, bounds.right(), bounds.bottom());
    (size > FEWEST_KEYS).then_some((frame, members))
}

/// A tab bar or toolbar, which lies over the content along the bottom edge.
pub(super) fn is_bar(element: &Element, screen: &Screen) -> bool {
    const TALLEST: f64 = 120.0;
    let (frame, bounds) = (element.frame, screen.bounds());
    let is_named = element.label.is_some() && element.role == Role::Group;
    (is_named || element.role == Role::Bar)
        && frame.width >= bounds.width - TOLERANCE
        && frame.height <= TALLEST
        && (frame.bottom() - bounds.bottom()).abs() <= TOLERANCE
}

/// The clock and the indicators come last, after everything that the app draws.
fn status_bar<'a>(tree: &Tree, row: &'a [NodeId]) -> &'a [NodeId] {
    const FEWEST: usize = 3;
    let is_indicator = |node: &&NodeId| {
        let element = &tree[**node];
        element.frame.y >= 0.0
            && element.frame.bottom() <= STATUS_BAR_HEIGHT
            && matches!(element.role, Role::Text | Role::Pressable | Role::Image)
    };
    let count = row.iter().rev().take_while(is_indicator).count();
    if (FEWEST..row.len()).contains(&count) { &row[row.len() - count..] } else { &[] }
}

/// iOS calls it a slider; what gives it away is a hairline thumb, straight inside a scroll area.
fn is_scroll_bar(tree: &Tree, node: NodeId) -> bool {
    const THUMB: f64 = 4.0;
    let element = &tree[node];
    let is_named = element.label.as_deref().is_some_and(|label| label.contains("scroll bar"));
    let has_thumb = || {
        let mut frames = tree.children(node).map(|child| tree[child].frame);
        tree.parent(node).is_some_and(|parent| tree[parent].scrollable)
            && element.id.is_none()
            && element.frame.width.min(element.frame.height).round() == 30.0
            && frames.next().is_some_and(|thumb| thumb.width.min(thumb.height) <= THUMB)
    };
    element.role == Role::ScrollBar || (element.role == Role::Slider && (is_named || has_thumb()))
}
