//! One reading of a screen: its tree, the elements worth knowing, and a lasting ref for each.

mod aim;
mod diff;
mod items;
mod parts;
mod refs;
mod snapshot;
mod target;

pub use aim::{Cover, Reach};
pub use diff::Diff;
pub use items::Item;
pub use parts::{Keyboard, Part};
pub use refs::{Ref, RefCounter};
pub use target::Target;

use crate::{Element, NodeId, Point, Rect, Screen, Tree};

#[derive(Debug, Clone, PartialEq)]
pub struct Observation {
    pub tree: Tree,
    pub screen: Screen,
    pub keyboard: Option<Keyboard>,
    /// By node.
    placements: Vec<Placement>,
    /// In tree order.
    items: Vec<Item>,
    /// By node: the item that it is, or is folded into.
    item_of_node: Vec<Option<usize>>,
    covers: Vec<NodeId>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Placement {
    /// What is left of the frame inside the screen and its scrolling ancestors.
    visible: Option<Rect>,
    /// The area in which its descendants can show.
    window: Option<Rect>,
    layer: Option<u32>,
}

impl Observation {
    /// Elements that were in `previous` keep their refs; the others get new ones from `counter`.
    pub fn new(tree: Tree, screen: Screen, previous: Option<&Self>, counter: &RefCounter) -> Self {
        let (parts, keyboard) = parts::classify(&tree, &screen);
        let (items, item_of_node) = items::select(&tree, &parts);
        let placements = place(&tree, &screen);
        let covers = Vec::new();
        let mut observation =
            Self { tree, screen, keyboard, placements, items, item_of_node, covers };
        observation.covers = observation.find_covers();
        let refs = refs::assign(&observation, previous, counter);
        for (item, reference) in observation.items.iter_mut().zip(refs) {
            item.reference = reference;
        }
        observation
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn item(&self, reference: Ref) -> Option<&Item> {
        self.items.iter().find(|item| item.reference == reference)
    }

    /// The item that a node is, or is folded into.
    pub fn item_of(&self, node: NodeId) -> Option<&Item> {
        self.item_of_node[node.index()].map(|index| &self.items[index])
    }

    pub fn element(&self, item: &Item) -> &Element {
        &self.tree[item.node]
    }

    /// The part of a node's frame that is inside the screen and its scrolling ancestors.
    pub fn visible_frame(&self, node: NodeId) -> Option<Rect> {
        self.placements[node.index()].visible
    }

    pub fn app_name(&self) -> Option<&str> {
        self.tree[self.tree.roots().next()?].label.as_deref()
    }

    /// What a touch there would reach: the smallest uncovered control, else the smallest item.
    pub fn item_at(&self, point: Point) -> Option<&Item> {
        let under = self.items.iter().filter_map(|item| {
            let frame = self.visible_frame(item.node).filter(|frame| frame.contains(point))?;
            let is_open = self.covers_of(item).all(|(_, area)| !area.contains(point));
            is_open.then_some((!self.element(item).is_control(), frame.area(), item))
        });
        under.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, _, item)| item)
    }

    /// Whether it and the controls around it take input.
    pub fn is_enabled(&self, item: &Item) -> bool {
        let mut holders = self.tree.ancestors(item.node).map(|node| &self.tree[node]);
        let element = self.element(item);
        element.enabled
            && (element.is_control()
                || holders.find(|holder| holder.is_control()).is_none_or(|holder| holder.enabled))
    }

    /// A name near an item, which tells it from others of the same name.
    pub fn row_of(&self, item: &Item) -> Option<&str> {
        let near = || self.neighbours(item);
        let in_row = || near().find(|other| self.share_row(item, other));
        self.caption_of(item).or_else(|| in_row().or_else(|| near().next())?.label.as_deref())
    }

    /// Plain text on an item's own row.
    fn caption_of(&self, item: &Item) -> Option<&str> {
        let is_caption =
            |other: &&Item| self.share_row(item, other) && !self.element(other).is_control();
        self.neighbours(item).find(is_caption)?.label.as_deref()
    }

    /// The differently named items just before it, nearest first, then those just after it.
    fn neighbours(&self, item: &Item) -> impl Iterator<Item = &Item> {
        const REACH: usize = 6;
        let (before, rest) =
            self.items.split_at(self.item_of_node[item.node.index()].unwrap_or_default());
        let label = item.label.clone();
        let near = before.iter().rev().take(REACH).chain(rest.iter().skip(1).take(REACH));
        near.filter(move |other| other.label.is_some() && other.label != label)
    }

    fn share_row(&self, a: &Item, b: &Item) -> bool {
        let (a, b) = (self.element(a).frame, self.element(b).frame);
        a.y < b.bottom() && b.y < a.bottom()
    }
}

fn place(tree: &Tree, screen: &Screen) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::with_capacity(tree.len());
    for (node, element) in tree.iter() {
        let parent = tree.parent(node).map(|parent| placements[parent.index()]);
        let outer = parent.map_or(Some(screen.bounds()), |parent| parent.window);
        // A dialog floats over the screen, wherever it was declared.
        let outer = if element.modal { Some(screen.bounds()) } else { outer };
        let visible = outer.and_then(|window| window.intersection(&element.frame));
        placements.push(Placement {
            visible,
            window: if element.scrollable { visible } else { outer },
            layer: element.layer.or(parent.and_then(|parent| parent.layer)),
        });
    }
    placements
}
