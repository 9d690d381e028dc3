//! A draft on its way to the next server. Its secrets' values stay behind.

use std::sync::Arc;

use sim_engine::Redactor;

use super::Draft;
use crate::store::StoredDraft;

impl Draft {
    pub(crate) fn restore(stored: &StoredDraft, redactor: Arc<Redactor>) -> Self {
        Self { earlier: Some(stored.clone()), ..Self::new(redactor, String::new()) }
    }

    pub(crate) fn stored(&self) -> StoredDraft {
        let own = self.secrets().into_iter().map(|(name, _)| name);
        let variables = self.lost_secrets().iter().cloned().chain(own).collect();
        StoredDraft { yaml: self.yaml(), steps: self.step_count(), variables }
    }

    pub fn is_restored(&self) -> bool {
        self.earlier.is_some()
    }

    /// The variables whose values only an earlier server knew.
    pub fn lost_secrets(&self) -> &[String] {
        self.earlier.as_ref().map_or(&[], |earlier| &earlier.variables)
    }
}
