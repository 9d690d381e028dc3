//! An element, with the reading in which it was found.

use std::sync::Arc;

use sim_model::{Element, Item, NodeId, Observation, Rect, Ref};

#[derive(Debug, Clone)]
pub struct Hit {
    pub observation: Arc<Observation>,
    /// The very node that matched, which may be a part of its item, or a wrapper that is none.
    pub node: NodeId,
}

impl Hit {
    pub fn new(observation: &Arc<Observation>, node: NodeId) -> Self {
        Self { observation: observation.clone(), node }
    }

    pub fn item(&self) -> Option<&Item> {
        self.observation.item_of(self.node)
    }

    pub fn reference(&self) -> Option<Ref> {
        self.item().map(|item| item.reference)
    }

    /// The element that speaks for it: a control rather than its text.
    pub fn element(&self) -> &Element {
        &self.observation.tree[self.item().map_or(self.node, |item| item.node)]
    }

    pub fn frame(&self) -> Rect {
        self.observation.tree[self.node].frame
    }

    /// `e6 button "Sign in"`
    pub fn name(&self) -> String {
        let seen = &self.observation;
        self.item().map_or_else(|| seen.describe(self.node), |item| seen.name(item))
    }

    /// The same thing in another reading.
    pub fn in_reading(&self, other: &Arc<Observation>) -> Option<Self> {
        let item = other.item(self.reference()?)?;
        let own = &self.observation.tree[self.node];
        let is_part = self.item().is_some_and(|item| item.node != self.node);
        let is_it = |node: &NodeId| {
            let element = &other.tree[*node];
            other.item_of(*node) == Some(item)
                && (element.role, &element.label, &element.id) == (own.role, &own.label, &own.id)
        };
        let part = is_part.then(|| other.tree.ids().find(is_it)).flatten();
        Some(Self::new(other, part.unwrap_or(item.node)))
    }
}
