//! Assertions, and waits, which a replay makes with the same meaning and at least as much patience.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use sim_engine::Hit;
use sim_model::{Error, Observation, Result, Target};

use super::Draft;
use crate::record::naming::Naming;
use crate::record::writing::{Pairs, map};
use crate::run::LOOKUP;

impl Draft {
    pub fn assert(&mut self, hit: &Hit, absent: bool) -> Result<()> {
        let pairs = self.describe(hit, absent)?;
        self.check(&pairs, absent, Duration::ZERO);
        Ok(())
    }

    pub(super) fn follow_wait(&mut self, arguments: &Value, seen: Option<Arc<Observation>>) {
        let name = |key: &str| arguments[key].as_str();
        let is_gone = arguments["gone"] == true;
        let pairs = if is_gone {
            Naming::for_absence(name("id"), name("label"), seen.as_deref()).map(|it| it.pairs())
        } else {
            let by_ref = name("ref").and_then(|reference| reference.parse().ok()).map(Target::Ref);
            let target = by_ref
                .or(name("label").map(Target::label))
                .or(name("id").map(|id| Target::Id(id.into())));
            let hit = seen
                .zip(target)
                .and_then(|(seen, target)| Some(Hit::new(&seen, seen.resolve(&target).ok()?)));
            hit.and_then(|hit| self.describe(&hit, false).ok())
        };
        let patience = Duration::from_millis(arguments["timeoutMs"].as_u64().unwrap_or_default());
        match pairs {
            Some(pairs) => self.check(&pairs, is_gone, patience),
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
        let naming = Naming::for_assertion(hit).ok_or_else(|| {
            let message = format!("{} has no id or text to assert on", hit.name());
            Error::invalid(message, "Choose another element, or give this one a testID.")
        })?;
        let mut pairs = naming.pairs();
        if !absent {
            self.scroll_to(&naming, hit);
            let seen = &hit.observation;
            let element = &seen.tree[naming.first_on(seen).unwrap_or(hit.item.node)];
            // A state would change what an index counts.
            if pairs.iter().all(|(key, _)| *key != "index") {
                pairs.extend(
                    element
                        .checked
                        .and_then(sim_model::Checked::is_on)
                        .map(|checked| ("checked", checked.to_string())),
                );
                pairs.extend(
                    element.selected.filter(|is| *is).map(|is| ("selected", is.to_string())),
                );
            }
        }
        Ok(pairs)
    }
}
