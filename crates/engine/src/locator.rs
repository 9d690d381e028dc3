//! A way to name an element. An agent's target is one, and a flow's selector another; waiting,
//! scrolling and aiming are the same for both.

use std::fmt::Display;

use sim_model::matching::{Closeness, Wanted};
use sim_model::{Error, NodeId, Observation, Result, Target};

pub trait Locator: Display + Sync {
    /// The element to act on. `None` while it may yet appear.
    fn find(&self, seen: &Observation) -> Result<Option<NodeId>>;

    /// Every element that it could mean, on the screen or not, for a search that scrolls.
    fn find_anywhere(&self, seen: &Observation) -> Result<Vec<NodeId>>;

    /// Whether those are only second best, so that a search should go on past them.
    fn matches_in_part(&self, _seen: &Observation) -> bool {
        false
    }

    /// How closely it names this text, if it does.
    fn closeness_to(&self, text: &str) -> Option<Closeness>;

    /// Why nothing was found, with the nearest misses.
    fn missing(&self, seen: &Observation) -> Error;
}

impl Locator for Target {
    fn find(&self, seen: &Observation) -> Result<Option<NodeId>> {
        Ok(seen.find(self)?.map(|item| item.node))
    }

    fn find_anywhere(&self, seen: &Observation) -> Result<Vec<NodeId>> {
        if self.reference().is_some() {
            seen.find(self)?;
        }
        Ok(seen.matches(self).into_iter().map(|item| item.node).collect())
    }

    fn matches_in_part(&self, seen: &Observation) -> bool {
        seen.matches_in_part(self)
    }

    fn closeness_to(&self, text: &str) -> Option<Closeness> {
        match self {
            Self::Label { text: wanted, .. } => Wanted::new(wanted).closeness_to(text),
            Self::Near { target, .. } => target.closeness_to(text),
            Self::Ref(_) | Self::Id(_) => None,
        }
    }

    fn missing(&self, seen: &Observation) -> Error {
        seen.missing(self)
    }
}
