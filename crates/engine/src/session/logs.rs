//! Follows a device's log into the record, and reads it back with source lines.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::{Instant, sleep};

use super::Session;
use crate::NumberedLog;

const FIRST_RETRY: Duration = Duration::from_millis(500);
const LAST_RETRY: Duration = Duration::from_secs(30);

impl Session {
    /// The newest `limit` wanted entries after `cursor`, oldest first, and how many more there were.
    pub async fn read_logs(
        &self,
        cursor: u64,
        limit: usize,
        wanted: impl Fn(&NumberedLog) -> bool + Send,
    ) -> (Vec<NumberedLog>, usize) {
        let mut logs = self.logs.since(cursor, wanted);
        let left_out = logs.drain(..logs.len().saturating_sub(limit)).count();
        (self.with_sources(logs).await, left_out)
    }

    pub(super) async fn follow_logs(self: Arc<Self>) {
        let Ok(source) = self.device.logs() else { return };
        let mut retry = FIRST_RETRY;
        loop {
            let started = Instant::now();
            match source.follow().await {
                Ok(entries) => entries.for_each(async |entry| self.logs.push(entry)).await,
                Err(error) => tracing::debug!(%error, "could not follow the device's log"),
            }
            retry = if started.elapsed() > LAST_RETRY {
                FIRST_RETRY
            } else {
                (retry * 2).min(LAST_RETRY)
            };
            sleep(retry).await;
        }
    }
}
