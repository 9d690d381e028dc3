//! What a node says and what state it is in. A text answers for the control that it is part of.

use super::{Item, Observation};
use crate::{Checked, NodeId, Role};

impl Observation {
    /// Whether it and the control around it take input.
    pub fn is_enabled(&self, node: NodeId) -> bool {
        let item = self.item_of(node).map_or(node, |item| item.node);
        let mut outward = std::iter::once(item).chain(self.tree.ancestors(item));
        let control = outward.find(|node| self.tree[*node].is_control());
        self.tree[node].enabled && control.is_none_or(|control| self.tree[control].enabled)
    }

    /// Whether a tap on it is a tap on a control.
    pub fn is_control(&self, node: NodeId) -> bool {
        self.item_of(node).map_or(self.tree[node].is_control(), |item| item.role.is_control())
    }

    /// Its own state, or that of the one toggle which it holds or stands beside.
    pub fn checked(&self, node: NodeId) -> Option<Checked> {
        let item = self.item_of(node)?;
        if item.checked.is_some() || item.role.is_toggle() {
            return item.checked;
        }
        let is_toggle = |other: &&Item| other.role.is_toggle() && other.label.is_none();
        let held = self.tree.descendants(item.node).filter_map(|inner| self.item_of(inner));
        let beside = self.row_mates(item).filter(|_| !item.role.is_control());
        let mut toggles = held.chain(beside).filter(is_toggle);
        let first = toggles.next()?;
        first.checked.filter(|_| toggles.all(|other| other == first))
    }

    pub fn is_selected(&self, node: NodeId) -> bool {
        self.item_of(node).map_or(self.tree[node].selected, |item| item.selected) == Some(true)
    }

    pub fn is_focused(&self, node: NodeId) -> bool {
        self.item_of(node).map_or(&self.tree[node], |item| self.element(item)).focused == Some(true)
    }

    /// Every name that a person could read on it, its label first.
    pub fn labels(&self, node: NodeId) -> impl Iterator<Item = &str> {
        let element = &self.tree[node];
        let item = self.item_of(node).filter(|item| item.node == node);
        // A field's caption is a node of its own, and must not count twice.
        let item = item.filter(|_| !element.is_text_input() && !element.picks_value);
        let own = element.label.as_deref();
        let folded = item.and_then(|item| item.label.as_deref()).filter(|it| Some(*it) != own);
        // iOS joins a control's texts with commas, and only React can say more.
        let is_joined =
            !self.tree.knows.inner_texts && element.origin.is_none() && element.is_control();
        let joined = own.filter(|label| is_joined && label.contains(", "));
        let drawn = element.drawn_texts.iter().map(|drawn| drawn.text.as_str());
        own.into_iter()
            .chain(folded)
            .chain(drawn)
            .chain(element.origin.as_ref().and_then(|origin| origin.text.as_deref()))
            .chain(joined.into_iter().flat_map(|label| label.split(", ")))
    }

    /// What a snapshot writes for a control or a spinner that has no label: `icon:trash`, `progress`.
    pub fn name_by_looks(&self, node: NodeId) -> Option<String> {
        let item = self.item_of(node).filter(|item| item.node == node && item.label.is_none())?;
        let is_telling = item.role.is_control() || item.role == Role::Progress;
        let icon = item.icon.as_ref().filter(|_| !item.role.is_toggle());
        is_telling.then(|| icon.map_or_else(|| item.role.word().into(), |it| format!("icon:{it}")))
    }

    /// Its labels, value and placeholder.
    pub fn texts(&self, node: NodeId) -> impl Iterator<Item = &str> {
        let element = &self.tree[node];
        let value = element.value.as_deref().filter(|_| !element.secure);
        let all = self.labels(node).chain(value).chain(element.placeholder.as_deref());
        all.filter(|text| !text.is_empty())
    }
}
