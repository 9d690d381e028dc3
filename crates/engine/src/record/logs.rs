//! A device's recent log, numbered so that a reader can ask for what is new.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use sim_model::{LogEntry, LogOrigin};
use tokio::sync::watch;
use ts_rs::TS;

use super::Redactor;
use super::pattern::Place;

/// Kept apart, so that a chatty system cannot push the app's own lines out.
const KEPT_OF_EACH: usize = 2_000;
const MESSAGE_BYTES: usize = 4_000;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema, TS)]
pub struct NumberedLog {
    /// Counts from 1. The last one read is the cursor for the next read.
    pub number: u64,
    #[serde(flatten)]
    pub entry: LogEntry,
}

pub struct LogBuffer {
    redactor: Arc<Redactor>,
    queues: Mutex<[VecDeque<NumberedLog>; 2]>,
    cursor: watch::Sender<u64>,
    last_crash: Mutex<Option<NumberedLog>>,
}

impl LogBuffer {
    pub(super) fn new(redactor: Arc<Redactor>) -> Self {
        let (queues, cursor, last_crash) = Default::default();
        Self { redactor, queues, cursor, last_crash }
    }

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
        if entry.is_crash {
            *self.last_crash.lock() = Some(NumberedLog { number, entry: entry.clone() });
        }
        queue.push_back(NumberedLog { number, entry });
        self.cursor.send_replace(number);
    }

    pub(crate) fn last_crash(&self) -> Option<NumberedLog> {
        self.last_crash.lock().clone()
    }

    /// The number of the latest entry.
    pub fn cursor(&self) -> u64 {
        *self.cursor.borrow()
    }

    pub fn watch_cursor(&self) -> watch::Receiver<u64> {
        self.cursor.subscribe()
    }

    /// `wanted` sees masked text too, or a filter could be used to guess at a secret.
    pub(crate) fn since(
        &self,
        cursor: u64,
        wanted: impl Fn(&NumberedLog) -> bool,
    ) -> Vec<NumberedLog> {
        let is_new = |log: &&NumberedLog| log.number > cursor;
        let new: Vec<_> = self
            .queues
            .lock()
            .iter()
            .flat_map(|it| it.iter().rev().take_while(is_new))
            .cloned()
            .collect();
        let masked = new.into_iter().map(|mut log| {
            self.redactor.hide_in(Place::Log, &mut log.entry.message);
            log
        });
        let mut logs: Vec<_> = masked.filter(wanted).collect();
        logs.sort_by_key(|log| log.number);
        logs
    }
}
