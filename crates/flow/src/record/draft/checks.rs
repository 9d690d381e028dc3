//! Assertions, and waits, which a replay makes with the same meaning and at least as much patience.

use std::time::Duration;

use sim_engine::{Absence, Hit};
use sim_model::{Checked, Error, Observation, Result};

use super::Draft;
use crate::run::LOOKUP;
use crate::selector::Written;
use crate::yaml_writer::{Pairs, map};

impl Draft {
    pub fn assert(&mut self, hit: &Hit, absent: bool) -> Result<()> {
        let pairs = self.describe(hit, absent)?;
        self.check(&pairs, absent, Duration::ZERO);
        Ok(())
    }

    pub(super) fn follow_wait(&mut self, found: &Hit, patience: Duration) {
        match self.describe(found, false) {
            Ok(pairs) => self.check(&pairs, false, patience),
            Err(_) => self.miss("a wait"),
        }
    }

    pub(super) fn follow_absence(
        &mut self,
        gone: &Absence,
        patience: Duration,
        seen: Option<&Observation>,
    ) {
        let [id, label, near] = [&gone.id, &gone.label, &gone.near].map(Option::as_deref);
        // A value that has gone leaves its element, which a selector would still find.
        match Written::for_absence(id, label, near, seen).filter(|_| !gone.is_of_value) {
            Some(selector) => self.check(&selector.pairs(), true, patience),
            None => self.miss("a wait"),
        }
    }

    fn check(&mut self, pairs: &Pairs, absent: bool, patience: Duration) {
        if patience <= LOOKUP {
            return self
                .write(if absent { "assertNotVisible" } else { "assertVisible" }, &map(pairs));
        }
        let element = (if absent { "notVisible" } else { "visible" }, map(pairs));
        self.write(
            "extendedWaitUntil",
            &map(&[element, ("timeout", patience.as_millis().to_string())]),
        );
    }

    /// Its selector. Any scrolling that brought it becomes a search for it.
    fn describe(&mut self, hit: &Hit, absent: bool) -> Result<Pairs> {
        let selector = Written::for_assertion(hit).ok_or_else(|| {
            let message = format!("{} has no id or text to assert on", hit.name());
            Error::invalid(message, "Choose another element, or give this one a testID.")
        })?;
        let mut pairs = selector.pairs();
        if !absent {
            self.scroll_to(&selector, hit);
            let seen = &hit.observation;
            let node = selector.first_on(seen).unwrap_or(hit.node);
            // A state would change what an index counts.
            if pairs.iter().all(|(key, _)| *key != "index") {
                let checked = seen.checked(node).and_then(Checked::is_on);
                pairs.extend(checked.map(|checked| ("checked", checked.to_string())));
                pairs.extend(seen.is_selected(node).then(|| ("selected", "true".to_owned())));
            }
        }
        Ok(pairs)
    }
}
