//! A page that crashes is loaded again in the same profile, so its storage survives, and the log
//! says that all else was lost.

use std::collections::VecDeque;
use std::time::Duration;

use serde_json::{Value, json};
use sim_model::{AppEvent, Crash, now_ms};
use tokio::time::Instant;

use crate::logs::Publisher;
use crate::navigation::HOME_SCREEN;
use crate::tab::Tab;

/// An app that crashes as it starts must not be started for ever.
const MOST_CRASHES: usize = 3;
const PERIOD: Duration = Duration::from_secs(120);

pub(crate) fn watch(tab: &Tab, publisher: Publisher) {
    let mut recent = VecDeque::<Instant>::new();
    tab.on("Target.targetCrashed", move |tab, crash: Value| {
        if crash["targetId"] != *tab.target {
            return;
        }
        recent.retain(|at| at.elapsed() < PERIOD);
        recent.push_back(Instant::now());
        tab.forget_question();
        tab.expect_load(true);
        let outcome = if recent.len() < MOST_CRASHES {
            tab.send("Page.reload", json!({}));
            "was loaded again"
        } else {
            recent.clear();
            tab.send("Page.navigate", json!({ "url": HOME_SCREEN }));
            "keeps doing so, so the app stays closed until it is launched"
        };
        let message = format!(
            "the page crashed, perhaps out of memory, and {outcome}. \
             Its storage and cookies are kept; what it held in memory is lost"
        );
        publisher.publish(AppEvent::Crash(Crash { time_ms: now_ms(), message }));
    });
}
