//! A device's recent log, numbered so that a reader can ask for what is new.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use parking_lot::Mutex;
use serde::Serialize;
use sim_model::{LogEntry, LogOrigin};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};
use ts_rs::TS;

use super::Session;

/// Kept apart, so that a chatty system cannot push the app's own lines out.
const KEPT_OF_EACH: usize = 2_000;
const MESSAGE_BYTES: usize = 4_000;
const FIRST_RETRY: Duration = Duration::from_millis(500);
const LAST_RETRY: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct NumberedLog {
    /// Counts from 1. The last one read is the cursor for the next read.
    pub number: u64,
    #[serde(flatten)]
    pub entry: LogEntry,
}

#[derive(Default)]
pub struct LogBuffer {
    queues: Mutex<[VecDeque<NumberedLog>; 2]>,
    cursor: watch::Sender<u64>,
}

impl LogBuffer {
    pub fn push(&self, mut entry: LogEntry) {
        if entry.message.len() > MESSAGE_BYTES {
            entry.message =
                format!("{}…", &entry.message[..entry.message.floor_char_boundary(MESSAGE_BYTES)]);
        }
        let mut queues = self.queues.lock();
        let queue = &mut queues[usize::from(entry.origin == LogOrigin::Device)];
        if queue.len() == KEPT_OF_EACH {
            queue.pop_front();
        }
        let number = self.cursor() + 1;
        queue.push_back(NumberedLog { number, entry });
        self.cursor.send_replace(number);
    }

    /// The number of the latest entry.
    pub fn cursor(&self) -> u64 {
        *self.cursor.borrow()
    }

    pub fn watch_cursor(&self) -> watch::Receiver<u64> {
        self.cursor.subscribe()
    }

    fn since(&self, cursor: u64, wanted: impl Fn(&NumberedLog) -> bool) -> Vec<NumberedLog> {
        let queues = self.queues.lock();
        let new = queues
            .iter()
            .flat_map(|queue| queue.iter().rev().take_while(|log| log.number > cursor));
        let mut logs: Vec<_> = new.filter(|log| wanted(log)).cloned().collect();
        logs.sort_by_key(|log| log.number);
        logs
    }
}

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
