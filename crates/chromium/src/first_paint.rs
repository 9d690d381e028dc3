//! A new document's zoom is provisional until its first frame, and Chrome and the page each report
//! the real one in their own time. A touch scaled in between would land in the wrong place.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::sync::watch;
use tokio::time::timeout;

use crate::tab::Tab;

/// A blank page takes touches, and never reports a paint.
const PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct FirstPaint {
    is_due: watch::Sender<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Milestone {
    frame_id: String,
    name: String,
}

impl FirstPaint {
    pub fn of(tab: &Tab) -> Self {
        let is_due = watch::Sender::new(false);
        let reported = is_due.clone();
        tab.on("Page.lifecycleEvent", move |tab, Milestone { frame_id, name }| {
            if *frame_id == *tab.target && matches!(&*name, "init" | "firstPaint") {
                reported.send_replace(name == "init");
            }
        });
        tab.send("Page.setLifecycleEventsEnabled", json!({ "enabled": true }));
        Self { is_due }
    }

    /// Returns at once, except for a document's first touch.
    pub async fn wait(&self) {
        let mut is_due = self.is_due.subscribe();
        if timeout(PATIENCE, is_due.wait_for(|is_due| !is_due)).await.is_err() {
            self.is_due.send_replace(false);
        }
    }
}
