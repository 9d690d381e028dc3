//! The loads that the document has in flight. A page cannot see those of `import()`, of an image
//! that is not in the document, or of a style sheet's own.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use crate::tab::Tab;

#[derive(Clone, Default)]
pub(crate) struct Loads(Arc<Mutex<HashSet<String>>>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Load {
    request_id: String,
}

impl Loads {
    pub fn of(tab: &Tab) -> Self {
        let loads = Self::default();
        let open = loads.0.clone();
        tab.on("Network.requestWillBeSent", move |_, load: Load| {
            open.lock().insert(load.request_id);
        });
        for event in ["Network.loadingFinished", "Network.loadingFailed"] {
            let open = loads.0.clone();
            tab.on(event, move |_, load: Load| _ = open.lock().remove(&load.request_id));
        }
        // Loads that a navigation cut off are never reported as ended.
        let open = loads.0.clone();
        tab.on("Page.frameNavigated", move |tab, event: Value| {
            if event["frame"]["id"] == *tab.target {
                open.lock().clear();
            }
        });
        loads
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }
}
