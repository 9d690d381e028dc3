//! What the person has picked, numbered so that an agent can wait for the next pick and miss none.

use std::collections::VecDeque;
use std::time::SystemTime;

use parking_lot::Mutex;
use sim_model::component::{Inspection, Selection};
use tokio::sync::broadcast;

use crate::source::files::edited;

const KEPT: usize = 64;

pub struct Selections {
    log: Mutex<Log>,
    made: broadcast::Sender<Selection>,
}

#[derive(Default)]
struct Log {
    recent: VecDeque<(Selection, SystemTime)>,
    is_cleared: bool,
}

impl Default for Selections {
    fn default() -> Self {
        Self { log: Mutex::default(), made: broadcast::Sender::new(KEPT) }
    }
}

impl Selections {
    /// `None` when the person lets go of the selection.
    pub fn set(&self, inspection: Option<Inspection>) -> Option<u64> {
        let mut log = self.log.lock();
        log.is_cleared = inspection.is_none();
        let inspection = inspection?;
        let number = log.recent.back().map_or(0, |(last, _)| last.number) + 1;
        let selection = Selection { number, inspection };
        if log.recent.len() == KEPT {
            log.recent.pop_front();
        }
        log.recent.push_back((selection.clone(), SystemTime::now()));
        let _ = self.made.send(selection);
        Some(number)
    }

    /// Lets go of one selection, unless another has been made since.
    pub fn withdraw(&self, number: u64) {
        let mut log = self.log.lock();
        if log.recent.back().is_some_and(|(last, _)| last.number == number) {
            log.is_cleared = true;
        }
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Selection> {
        self.made.subscribe()
    }

    /// The number of the latest, or 0.
    pub fn cursor(&self) -> u64 {
        self.log.lock().recent.back().map_or(0, |(last, _)| last.number)
    }

    pub fn current(&self) -> Option<Selection> {
        let log = self.log.lock();
        log.recent.back().filter(|_| !log.is_cleared).map(aged)
    }

    pub fn first_after(&self, cursor: u64) -> Option<Selection> {
        self.log.lock().recent.iter().find(|(it, _)| it.number > cursor).map(aged)
    }

    pub async fn next_after(&self, cursor: u64) -> Selection {
        let mut made = self.subscribe();
        loop {
            if let Some(selection) = self.first_after(cursor) {
                return selection;
            }
            let _ = made.recv().await;
        }
    }
}

/// With the lines of files that were edited since then marked stale.
fn aged((selection, made): &(Selection, SystemTime)) -> Selection {
    let mut selection = selection.clone();
    let entries = selection.inspection.stack.iter_mut();
    let sources = entries.flat_map(|it| it.source.iter_mut().chain(&mut it.definition));
    for source in sources.chain(&mut selection.inspection.used_at) {
        source.stale |= edited(&source.file_name) > Some(*made);
    }
    selection
}
