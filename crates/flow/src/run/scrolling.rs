//! Maestro's scrolling commands, as the engine's own.

use std::time::Duration;

use sim_device::Gesture;
use sim_engine::{Input, Search};
use sim_model::{Ratio, Result};

use super::Runner;
use super::commands::{Running, SETTLE};
use super::conditions::target_of;
use crate::flow::ScrollUntilVisible;
use crate::selector::Matcher;

/// Maestro's default, whose trees come at once.
const SEARCH_LIMIT: Duration = Duration::from_secs(20);
/// Each page takes a tree. Where those are slow, the default is the time for this many.
const SEARCH_TREES: u32 = 40;

impl Runner<'_> {
    pub(super) async fn scroll(&mut self, running: &mut Running<'_>) -> Result<()> {
        let (to, duration) = (Ratio::clamped(0.5, 0.1), Duration::from_millis(333));
        self.send(Input::Gesture(Gesture::Swipe { from: Ratio::CENTRE, to, duration }), running)
            .await
    }

    pub(super) async fn scroll_until_visible(
        &mut self,
        scroll: &ScrollUntilVisible,
        running: &mut Running<'_>,
    ) -> Result<()> {
        let (scope, mut step) = (running.scope, running.call.step().await?);
        let within = match &scroll.within {
            Some(selector) => Some(self.find(selector, &mut step, running).await?),
            None => None,
        };
        let usual = SEARCH_LIMIT.max(self.session.device().profile().tree_cost * SEARCH_TREES);
        let search = Search {
            direction: scope.value(&scroll.direction).await?,
            within,
            limit: scope.optional_value(&scroll.timeout).await?.unwrap_or(usual),
            share: scope.value(&scroll.visibility).await?.0,
            centres: scroll.centre,
            outlasts_the_end: true,
            drag: Duration::from_secs_f64(0.1 + 0.4 * (1.0 - scope.value(&scroll.speed).await?.0)),
            settle: scroll.settle.unwrap_or(SETTLE),
        };
        (running.outcome.target, running.outcome.picture) = (None, None);
        let found = step.search(&Matcher::new(&scroll.element, scope).await?, search).await;
        self.note_interaction();
        running.outcome.target = Some(target_of(&found?));
        Ok(())
    }
}
