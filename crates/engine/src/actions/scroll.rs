use schemars::JsonSchema;
use serde::Deserialize;
use sim_model::{Direction, Result, Target};

use super::target::Naming;
use crate::{Action, Call, Done, Hints, Intent, Policy, Reply, Scope, Search};

/// Scroll one page in a direction, or until the element named by ref, label or id shows.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Scroll {
    #[serde(default)]
    direction: Direction,
    #[serde(flatten)]
    until: Naming,
    /// Ref, label or id of something in the list to scroll
    within: Option<String>,
}

impl Action for Scroll {
    type Output = Done;
    const NAME: &str = "scroll";
    const SCOPE: Scope = Scope::Input;
    const HINTS: Hints = Hints::ACTS;

    async fn run(self, call: &Call) -> Result<Reply<Done>> {
        let until = self.until.optional()?;
        let within = self
            .within
            .as_ref()
            .map(|it| it.parse().map_or_else(|_| Target::label(it), Target::Ref));
        let mut step = call.step().await?;
        call.note_intent(Intent::Scroll { found: None });
        until.iter().chain(&within).try_for_each(|target| step.check_ref(target))?;
        let within = match &within {
            Some(target) => Some(step.find(target, Policy::for_agent()).await?),
            None => None,
        };
        let done = match &until {
            Some(target) => {
                let hit = step.search(target, Search::new(self.direction, within)).await?;
                format!("scrolled to {}", hit.name())
            }
            None => {
                step.scroll_page(within.map(|hit| hit.node), self.direction).await?;
                format!("scrolled {}", self.direction.word())
            }
        };
        call.summarise(&done);
        Ok(step.report().await?.after(&done))
    }
}
