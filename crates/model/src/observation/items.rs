//! Chooses the things worth knowing. A control, its wrappers and its own texts become one item.

use super::{Observation, Part, Ref};
use crate::matching::{normalise, without_glyphs};
use crate::{Checked, Element, NodeId, Role};

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    pub reference: Ref,
    /// The most telling of the elements that are folded into it.
    pub node: NodeId,
    pub part: Part,
    /// From here to `busy`, the element's own, or that of what is folded into it.
    pub role: Role,
    pub label: Option<String>,
    pub id: Option<String>,
    pub icon: Option<String>,
    pub checked: Option<Checked>,
    pub selected: Option<bool>,
    pub busy: bool,
    /// A wrapper or an ornament, which its id can name but which gets no line.
    pub is_wrapper: bool,
    /// Set on the one item that an error overlay reads as: the line that it names, if any.
    pub(super) error_line: Option<Option<String>>,
    /// Its view has been in a list's row, so it may be given to another row.
    pub(super) was_in_list: bool,
}

/// A control that holds more texts than this is a container, and not named by them.
const MOST_NAMING_TEXTS: usize = 4;
/// Nor is one that holds other controls and is taller than this share of the screen.
const TALLEST_ROW: f64 = 0.4;
const SAME_FRAME: f64 = 2.0;
const HAIRLINE: f64 = 4.0;

impl Observation {
    /// A text field, or one whose value is picked.
    pub fn takes_value(&self, item: &Item) -> bool {
        item.role.is_text_input() || self.element(item).picks_value
    }

    pub(super) fn select_items(&mut self) {
        let mut enclosing: Vec<Option<usize>> = vec![None; self.tree.len()];
        for node in self.tree.ids() {
            let outer = self.tree.parent(node).and_then(|parent| enclosing[parent.index()]);
            enclosing[node.index()] = outer;
            if self.parts[node.index()] == Part::ScrollBar || !is_notable(&self.tree[node]) {
                continue;
            }
            let item = self.new_item(node);
            let index = match outer.and_then(|outer| self.holder_of(outer, &item, &enclosing)) {
                Some(holder) => {
                    self.absorb(holder, item);
                    holder
                }
                None => {
                    self.items.push(item);
                    self.items.len() - 1
                }
            };
            self.item_of_node[node.index()] = Some(index);
            enclosing[node.index()] = Some(index);
        }
        for index in 0..self.items.len() {
            self.items[index].is_wrapper = self.is_wrapper(&self.items[index]);
        }
        self.merge_items(&[]);
    }

    /// Folds the first item of each pair into the second, and puts what is left in reading order.
    pub(super) fn merge_items(&mut self, pairs: &[(usize, usize)]) {
        let mut holder: Vec<usize> = (0..self.items.len()).collect();
        pairs.iter().for_each(|(folded, into)| holder[*folded] = *into);
        let mut kept: Vec<_> = std::mem::take(&mut self.items).into_iter().enumerate().collect();
        kept.retain(|(index, _)| holder[*index] == *index);
        kept.sort_by_key(|(_, item)| self.reading_order(item.node));
        let mut places = vec![None; holder.len()];
        kept.iter().enumerate().for_each(|(place, (index, _))| places[*index] = Some(place));
        self.item_of_node.iter_mut().for_each(|it| *it = it.and_then(|it| places[holder[it]]));
        self.items = kept.into_iter().map(|(_, item)| item).collect();
    }

    fn new_item(&self, node: NodeId) -> Item {
        let element = &self.tree[node];
        Item {
            reference: Ref::UNASSIGNED,
            node,
            part: self.parts[node.index()],
            role: match element.role {
                Role::Group if element.modal => Role::Dialog,
                role if element.clickable && !role.is_control() && !element.scrollable => {
                    Role::Pressable
                }
                role => role,
            },
            label: self.name_of(node),
            id: element.id.clone(),
            icon: element.icon.clone(),
            checked: element.checked,
            selected: element.selected,
            busy: element.busy,
            is_wrapper: false,
            error_line: None,
            was_in_list: false,
        }
    }

    fn name_of(&self, node: NodeId) -> Option<String> {
        let element = &self.tree[node];
        let own = element.label.as_deref().and_then(without_glyphs);
        if own.is_some() || !element.is_control() || element.is_text_input() || element.scrollable {
            return own;
        }
        self.text_inside(node).or_else(|| element.origin.as_ref()?.text.clone())
    }

    /// The texts that a control holds itself, rather than in a control inside it.
    fn text_inside(&self, node: NodeId) -> Option<String> {
        let is_tall = self.tree[node].frame.height > self.screen.size.height * TALLEST_ROW;
        let (mut texts, mut control) = (Vec::<(u32, String)>::new(), None);
        for inner in self.tree.descendants(node) {
            let element = &self.tree[inner];
            if element.is_text_input() || element.scrollable || (is_tall && element.is_control()) {
                return None;
            }
            if control.is_some_and(|control| self.tree.is_ancestor(control, inner)) {
                continue;
            }
            if element.is_control() {
                control = Some(inner);
            } else if let Some(text) = element.label.as_deref().and_then(without_glyphs)
                && texts.iter().all(|(_, other)| *other != text)
            {
                texts.push((self.reading_order(inner), text));
            }
            if texts.len() > MOST_NAMING_TEXTS {
                return None;
            }
        }
        texts.sort();
        let texts: Vec<_> = texts.into_iter().map(|(_, text)| text).collect();
        (!texts.is_empty()).then(|| texts.join(", "))
    }

    /// The item that `inner` is a part of: the nearest one, or the control around bare wrappers.
    fn holder_of(
        &self,
        nearest: usize,
        inner: &Item,
        enclosing: &[Option<usize>],
    ) -> Option<usize> {
        let is_bare = |item: &Item| item.role == Role::Group && item.label.is_none();
        let outward = |index: &usize| {
            let item = Some(&self.items[*index]).filter(|item| is_bare(item))?;
            let mut outer = self.tree.ancestors(item.node).map(|node| enclosing[node.index()]);
            outer.find(|outer| *outer != Some(*index))?
        };
        let mut holders = std::iter::successors(Some(nearest), outward);
        holders.find(|holder| self.folds_into(&self.items[*holder], inner))
    }

    fn folds_into(&self, outer: &Item, inner: &Item) -> bool {
        let (holder, element) = (self.element(outer), self.element(inner));
        if holder.scrollable || element.scrollable || element.modal {
            return false;
        }
        let is_same_frame = holder.frame.is_near(&element.frame, SAME_FRAME);
        if outer.role == Role::Dialog {
            let is_bare = outer.label.is_none() && outer.id.is_none();
            return is_bare && is_same_frame && inner.role == Role::Group;
        }
        let (is_control, holds_control) = (outer.role.is_control(), inner.role.is_control());
        if is_control && !holds_control {
            let name = normalise(outer.label.as_deref().unwrap_or_default()).to_lowercase();
            let repeats = |text: &Option<String>| {
                text.as_ref().is_none_or(|text| name.contains(&normalise(text).to_lowercase()))
            };
            return !element.unread && repeats(&inner.label) && repeats(&element.value);
        }
        let is_same_name = inner.label.is_some() && inner.label == outer.label;
        let one_is_unnamed = inner.label.is_none() || outer.label.is_none();
        let ids_agree = inner.id.is_none() || outer.id.is_none() || inner.id == outer.id;
        let is_drawn_state = outer.role.is_toggle() && inner.role.is_toggle();
        (is_same_name && (is_same_frame || is_control != holds_control))
            || (is_same_frame && one_is_unnamed && (ids_agree || outer.role == Role::Group))
            || (is_drawn_state && inner.label.is_none())
    }

    fn absorb(&mut self, holder: usize, inner: Item) {
        let item = &mut self.items[holder];
        let is_drawn_state = item.role.is_toggle() && inner.role.is_toggle();
        let is_bare = matches!(item.role, Role::Group | Role::Dialog);
        if is_bare || (inner.role.is_control() && !is_drawn_state) {
            item.node = inner.node;
            item.id = inner.id.clone().or(item.id.take());
            if item.role != Role::Dialog
                && !(item.role.is_control() && inner.role == Role::Pressable)
            {
                item.role = inner.role;
            }
        }
        item.busy |= inner.busy || (inner.role == Role::Progress && item.role != Role::Progress);
        item.label = item.label.take().or(inner.label);
        item.icon = item.icon.take().or(inner.icon);
        item.checked = item.checked.or(inner.checked);
        item.selected = item.selected.or(inner.selected);
        // An icon's id only helps where there is nothing else to go by.
        if item.label.is_none() && item.id.is_none() {
            item.id = inner.id;
        }
    }

    fn is_wrapper(&self, item: &Item) -> bool {
        let element = self.element(item);
        if item.label.is_some() || element.value.is_some() || element.unread {
            return false;
        }
        let mut inside = self.tree.descendants(item.node);
        match item.role {
            // It only passes the touch on to its field, or puts the keyboard away.
            Role::Pressable => item.id.is_none() && inside.any(|it| self.tree[it].is_text_input()),
            Role::Group | Role::Text => {
                let is_thin = element.frame.width.min(element.frame.height) <= HAIRLINE;
                let is_generic = item.id.as_deref().is_none_or(crate::matching::is_generic_id);
                is_thin
                    || is_generic
                    || inside.any(|it| self.item_of(it).is_some_and(|it| it != item))
            }
            _ => false,
        }
    }
}

fn is_notable(element: &Element) -> bool {
    let says = |text: &Option<String>| text.as_deref().is_some_and(|it| !normalise(it).is_empty());
    let is_named = says(&element.label) || says(&element.value) || element.id.is_some();
    let is_telling = element.modal || element.unread || element.role == Role::Progress;
    element.role != Role::Application
        && !element.frame.is_empty()
        && (is_named || is_telling || element.is_control())
}
