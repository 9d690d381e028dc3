//! All that has happened, bounded and behind one redactor. What callers did is an [`Event`], and
//! what an app did is in its device's [`EventLog`]. Results, the timeline, logs, requests,
//! recordings and reports are views of it.

mod credentials;
mod event;
mod event_log;
mod intent;
mod pattern;
mod placeholders;
mod redactor;
mod requests;
mod spelling;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

pub use event::{Actor, ActorKind, Event};
pub(crate) use event_log::BODY_START;
pub use event_log::{EventLog, NumberedLog};
pub use intent::{Absence, AppChange, Intent};
use parking_lot::Mutex;
pub(crate) use placeholders::between_credentials;
pub(crate) use redactor::{Masking, SecrecyState};
pub use redactor::{Redactor, Secrecy};
use tokio::sync::broadcast;

const REMEMBERED: usize = 200;

pub(crate) struct Record {
    pub redactor: Arc<Redactor>,
    history: Mutex<VecDeque<Event>>,
    // A listener that falls this far behind is told so, rather than holding everyone up.
    events: broadcast::Sender<Event>,
    /// By device id. A log outlives its session, since its last lines say why that ended.
    logs: Mutex<HashMap<String, Arc<EventLog>>>,
}

impl Record {
    pub fn new() -> Self {
        let (redactor, history, logs) = Default::default();
        Self { redactor, history, logs, events: broadcast::Sender::new(REMEMBERED) }
    }

    pub fn publish(&self, mut event: Event) {
        let mut history = self.history.lock();
        event.id = history.back().map_or(1, |last| last.id + 1);
        if history.len() == REMEMBERED {
            history.pop_front();
        }
        history.push_back(Event { inputs: Vec::new(), intent: Intent::Input, ..event.clone() });
        let _ = self.events.send(self.redacted(event));
    }

    /// Masked as it is read, since text may show before it is known to be a secret.
    pub fn history(&self) -> Vec<Event> {
        self.history.lock().iter().map(|event| self.redacted(event.clone())).collect()
    }

    /// The last event in which somebody acted on this device.
    pub fn last_action(&self, device_id: &str) -> Option<Event> {
        let is_it =
            |it: &&Event| it.acted_ms.is_some() && it.device_id.as_deref() == Some(device_id);
        self.history.lock().iter().rfind(is_it).map(|event| self.redacted(event.clone()))
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    pub fn logs_of(&self, device_id: &str) -> Arc<EventLog> {
        let new = || Arc::new(EventLog::new(self.redactor.clone()));
        self.logs.lock().entry(device_id.to_owned()).or_insert_with(new).clone()
    }

    fn redacted(&self, mut event: Event) -> Event {
        self.redactor.hide(&mut event.summary);
        event.failure.iter_mut().for_each(|error| self.redactor.hide_in_error(error));
        event
    }
}
