//! The page's events: its console and requests, as any runtime gives them, and what only Chrome
//! knows of.

use std::sync::Arc;

use async_trait::async_trait;
use futures::StreamExt;
use futures::stream::BoxStream;
use parking_lot::Mutex;
use sim_device::Logs;
use sim_model::{AppEvent, Result};
use tokio::sync::broadcast;
use tokio_stream::wrappers::BroadcastStream;

use crate::load_failures::LoadFailures;
use crate::tab::Tab;
use crate::{crashes, dialogs};

/// A follower that falls further behind than this loses the oldest events.
const BACKLOG: usize = 4096;

pub(crate) struct PageLogs {
    /// Holds what happened while the app started, for the first follower.
    first: Mutex<Option<broadcast::Receiver<AppEvent>>>,
    events: broadcast::WeakSender<AppEvent>,
}

/// Lives in the tab's listeners, so followers' streams end when the browser does.
#[derive(Clone)]
pub(crate) struct Publisher(broadcast::Sender<AppEvent>);

impl Publisher {
    pub fn publish(&self, event: AppEvent) {
        let _ = self.0.send(event);
    }
}

impl PageLogs {
    pub fn of(tab: &Tab) -> Arc<Self> {
        let (sender, first) = broadcast::channel(BACKLOG);
        let logs = Self { first: Mutex::new(Some(first)), events: sender.downgrade() };
        let publisher = Publisher(sender);
        dialogs::watch(tab, &publisher);
        crashes::watch(tab, publisher.clone());
        let failures = LoadFailures::watch(tab, &publisher);
        sim_runtime::follow_events(&tab.connection, Some(tab.session.clone()), move |mut event| {
            if let AppEvent::Request(request) = &mut event {
                failures.explain(request);
            }
            publisher.publish(event);
        });
        Arc::new(logs)
    }
}

#[async_trait]
impl Logs for PageLogs {
    async fn follow(&self) -> Result<BoxStream<'static, AppEvent>> {
        let first = self.first.lock().take();
        let receiver = first.or_else(|| Some(self.events.upgrade()?.subscribe()));
        let events = futures::stream::iter(receiver).flat_map(BroadcastStream::new);
        Ok(events.filter_map(async |event| event.ok()).boxed())
    }
}
