//! Chooses the elements worth knowing. A wrapper and its control become one item.

use super::{Part, Ref};
use crate::{Element, NodeId, Role, Tree};

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub reference: Ref,
    pub node: NodeId,
    pub part: Part,
    /// Its own label, or that of what is folded into it.
    pub label: Option<String>,
    /// Its own test id, or that of what is folded into it.
    pub id: Option<String>,
}

/// A control that holds more texts than this is a container, and not named by them.
const MOST_NAMING_TEXTS: usize = 4;
const SAME_FRAME: f64 = 2.0;

/// The items in tree order, and for each node the item that it is or is folded into.
pub(super) fn select(tree: &Tree, parts: &[Part]) -> (Vec<Item>, Vec<Option<usize>>) {
    let mut items: Vec<Item> = Vec::new();
    let mut item_of_node = vec![None; tree.len()];
    let mut enclosing: Vec<Option<usize>> = vec![None; tree.len()];
    for (node, element) in tree.iter() {
        let outer = tree.parent(node).and_then(|parent| enclosing[parent.index()]);
        enclosing[node.index()] = outer;
        let part = parts[node.index()];
        if part == Part::ScrollBar || element.role == Role::Application || !is_notable(element) {
            continue;
        }
        let index = match outer.filter(|outer| folds_into(tree, &items[*outer], element)) {
            Some(outer) => {
                absorb(tree, &mut items[outer], node);
                outer
            }
            None => {
                let (label, id) = (name_of(tree, node), element.id.clone());
                items.push(Item { reference: Ref::UNASSIGNED, node, part, label, id });
                items.len() - 1
            }
        };
        item_of_node[node.index()] = Some(index);
        enclosing[node.index()] = Some(index);
    }
    (items, item_of_node)
}

fn is_notable(element: &Element) -> bool {
    let says = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.trim().is_empty());
    let is_named = says(&element.label) || says(&element.value) || element.id.is_some();
    !element.frame.is_empty() && (is_named || element.is_control() || element.modal)
}

fn name_of(tree: &Tree, node: NodeId) -> Option<String> {
    let element = &tree[node];
    let drawn_text = || element.origin.as_ref()?.text.clone();
    match &element.label {
        None if element.is_control() && !element.is_text_input() => {
            text_inside(tree, node).or_else(drawn_text)
        }
        label => label.clone(),
    }
}

fn text_inside(tree: &Tree, node: NodeId) -> Option<String> {
    let mut texts: Vec<&str> = Vec::new();
    for inner in tree.descendants(node).map(|inner| &tree[inner]) {
        texts.extend(inner.label.as_deref().filter(|text| texts.last() != Some(text)));
        if inner.is_control() || texts.len() > MOST_NAMING_TEXTS {
            return None;
        }
    }
    (!texts.is_empty()).then(|| texts.join(", "))
}

fn folds_into(tree: &Tree, outer: &Item, inner: &Element) -> bool {
    let holder = &tree[outer.node];
    if holder.scrollable || inner.scrollable || inner.modal {
        return false;
    }
    let is_same_name = inner.label.is_some() && inner.label == outer.label;
    let is_same_frame = holder.frame.is_near(&inner.frame, SAME_FRAME);
    if holder.modal {
        let is_bare = outer.label.is_none() && outer.id.is_none();
        return is_bare && is_same_frame && inner.role == Role::Group && !inner.is_control();
    }
    if holder.is_control() && !inner.is_control() {
        let outer_label = outer.label.as_deref().unwrap_or_default();
        let repeats = |text: &Option<String>| text.as_ref().is_none_or(|t| outer_label.contains(t));
        return repeats(&inner.label) && repeats(&inner.value);
    }
    let one_is_unnamed = inner.label.is_none() || outer.label.is_none();
    let ids_agree = inner.id.is_none() || outer.id.is_none() || inner.id == outer.id;
    (is_same_name && (is_same_frame || inner.is_control() != holder.is_control()))
        || (is_same_frame && one_is_unnamed && ids_agree)
}

/// The more telling of the two elements speaks for the item.
fn absorb(tree: &Tree, item: &mut Item, node: NodeId) {
    let (holder, inner) = (&tree[item.node], &tree[node]);
    if inner.is_control() || (holder.role == Role::Group && !holder.is_control()) {
        item.node = node;
        item.id = inner.id.clone().or(item.id.take());
    }
    item.label = item.label.take().or_else(|| name_of(tree, node));
    // An icon's id only helps where there is nothing else to go by.
    if item.label.is_none() && item.id.is_none() {
        item.id = inner.id.clone();
    }
}
