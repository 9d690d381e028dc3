//! A field that has been secure stays so when its eye button reveals it.

use super::{Item, Observation};

impl Observation {
    pub(super) fn keep_secrets(&mut self, previous: &Self) {
        let was_secure: Vec<_> =
            previous.items.iter().filter(|item| previous.element(item).secure).collect();
        let is_revealed = |item: &&Item| {
            let element = self.element(item);
            // Some apps put another view in its place.
            let is_it = |was: &&Item| {
                let old = previous.element(was);
                let is_named = item.label.is_some() || element.placeholder.is_some();
                let is_twin = (&was.label, &was.id, &old.placeholder)
                    == (&item.label, &item.id, &element.placeholder);
                was.reference == item.reference || (is_named && is_twin)
            };
            element.is_text_input() && !element.secure && was_secure.iter().any(is_it)
        };
        let revealed: Vec<_> =
            self.items.iter().filter(is_revealed).map(|item| item.node).collect();
        for node in revealed {
            let field = &mut self.tree[node];
            field.secure = true;
            field.value = field.value.as_ref().map(|value| "•".repeat(value.chars().count()));
            if let Some(own) = field.native.get_mut("AXValue") {
                *own = field.value.clone().into();
            }
        }
    }
}
