//! What everyone did, in the order that it ended. Nothing secret is serialised.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;
use sim_model::{Error, Ratio};
use tokio::sync::broadcast;
use ts_rs::TS;

use crate::{Hit, SentInput};

const REMEMBERED: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ActorKind {
    Person,
    Agent,
    Flow,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct Actor {
    pub kind: ActorKind,
    pub name: String,
}

impl Actor {
    pub fn new(kind: ActorKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into() }
    }
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TimelineEvent")]
pub struct Event {
    pub id: u64,
    /// When it ended, in milliseconds since the Unix epoch.
    pub time_ms: u64,
    pub duration_ms: u64,
    pub device_id: Option<String>,
    pub actor: Actor,
    /// An action's name, or `live` for a viewer's own touches and keys.
    pub action: String,
    pub summary: String,
    pub failure: Option<Error>,
    /// Where fingers landed.
    pub touches: Vec<Ratio>,
    /// For recorders; empty in the history.
    #[serde(skip)]
    pub inputs: Vec<SentInput>,
    /// For recorders; null in the history.
    #[serde(skip)]
    pub arguments: Value,
    /// For recorders: what a wait or a search that scrolls came to. `None` in the history.
    #[serde(skip)]
    pub found: Option<Hit>,
}

impl Event {
    pub(crate) fn new(actor: &Actor, action: &str, took: Duration, inputs: Vec<SentInput>) -> Self {
        let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let meant = inputs.iter().rfind(|sent| !sent.incidental);
        Self {
            id: 0,
            time_ms: since_epoch.as_millis() as u64,
            duration_ms: took.as_millis() as u64,
            device_id: None,
            actor: actor.clone(),
            action: action.to_owned(),
            summary: meant.map_or_else(|| action.to_owned(), SentInput::summary),
            failure: None,
            touches: inputs.iter().filter_map(|sent| sent.input.touch()).collect(),
            inputs,
            arguments: Value::Null,
            found: None,
        }
    }
}

pub(crate) struct Timeline {
    history: Mutex<VecDeque<Event>>,
    // A listener that falls this far behind is told so, rather than holding everyone up.
    events: broadcast::Sender<Event>,
}

impl Timeline {
    pub fn new() -> Self {
        Self { history: Mutex::default(), events: broadcast::Sender::new(REMEMBERED) }
    }

    pub fn publish(&self, mut event: Event) {
        let mut history = self.history.lock();
        event.id = history.back().map_or(1, |last| last.id + 1);
        if history.len() == REMEMBERED {
            history.pop_front();
        }
        history.push_back(Event {
            inputs: Vec::new(),
            arguments: Value::Null,
            found: None,
            ..event.clone()
        });
        let _ = self.events.send(event);
    }

    pub fn history(&self) -> Vec<Event> {
        self.history.lock().iter().cloned().collect()
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }
}
