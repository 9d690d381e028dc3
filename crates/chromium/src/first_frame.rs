//! A new document's zoom is provisional until its first frame, and Chrome and the page each report
//! the real one in their own time. A touch scaled in between would land in the wrong place.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::Value;
use sim_model::{Error, ErrorCode, Result};

use crate::pipe::DEADLINE;
use crate::tab::Tab;

pub(crate) struct FirstFrame {
    tab: Tab,
    /// Documents are numbered as they come.
    current: Arc<AtomicU64>,
    last_drawn: AtomicU64,
}

impl FirstFrame {
    pub fn of(tab: &Tab) -> Self {
        let current = Arc::new(AtomicU64::new(0));
        let counted = Arc::clone(&current);
        tab.on("Page.frameNavigated", move |tab, event: Value| {
            if event["frame"]["id"] == *tab.target {
                counted.fetch_add(1, Ordering::Relaxed);
            }
        });
        Self { tab: tab.clone(), current, last_drawn: AtomicU64::new(0) }
    }

    /// Asks the page only for a document's first touch.
    pub async fn wait(&self) -> Result<()> {
        let document = self.current.load(Ordering::Relaxed);
        if self.last_drawn.load(Ordering::Relaxed) == document {
            return Ok(());
        }
        let drawn = self.tab.query::<()>("window.__agentSimulatorActivity?.firstFrames").await;
        drawn.map_err(|error| match error.code {
            ErrorCode::Timeout => Error::timeout(
                format!("the page drew nothing within {DEADLINE:?}, so it was not touched"),
                "It may be waiting for a style sheet, or stuck in a loop. Try again, or reload it.",
            ),
            _ => error,
        })?;
        self.last_drawn.store(document, Ordering::Relaxed);
        Ok(())
    }
}
