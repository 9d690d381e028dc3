//! One request of a client, from its start to its line in the timeline.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use sim_model::{Error, Result};
use tokio::time::Instant;

use crate::{Client, Engine, Event, Hit, SentInput, Session, Step};

pub struct Call {
    client: Client,
    name: String,
    started: Instant,
    /// The device that this call alone is for.
    pub(crate) device: Option<String>,
    pub(crate) settles: bool,
    /// Its answer will say what changed, so the screen must be read before any input.
    pub(crate) reports_changes: bool,
    pub(crate) arguments: Value,
    trace: Mutex<Trace>,
}

#[derive(Default)]
struct Trace {
    device_id: Option<String>,
    summary: Option<String>,
    inputs: Vec<SentInput>,
    found: Option<Hit>,
    is_left_out: bool,
}

impl Call {
    pub(crate) fn new(client: Client, name: &str) -> Self {
        Self {
            client,
            name: name.to_owned(),
            started: Instant::now(),
            device: None,
            settles: true,
            reports_changes: false,
            arguments: Value::Null,
            trace: Mutex::default(),
        }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub fn engine(&self) -> &Engine {
        self.client.engine()
    }

    /// The device that the caller means, as far as it has said.
    pub fn wanted_device(&self) -> Option<String> {
        self.device.clone().or_else(|| self.client.choice())
    }

    pub async fn session(&self) -> Result<Arc<Session>> {
        let session = self.client.session_of(self.device.as_deref()).await?;
        self.note_session(&session);
        Ok(session)
    }

    /// Waits for this call's turn on the device, which lasts until the step is dropped.
    pub async fn step(&self) -> Result<Step<'_>> {
        let (session, turn) = self.client.lock_step(self.device.as_deref()).await?;
        self.note_session(&session);
        Ok(Step::new(self, session, turn))
    }

    /// The timeline's words for this call, in place of those of its last input. No secrets.
    pub fn summarise(&self, summary: impl Into<String>) {
        self.trace.lock().summary = Some(summary.into());
    }

    /// For a mere question to an action that otherwise acts.
    pub fn leave_out_of_timeline(&self) {
        self.trace.lock().is_left_out = true;
    }

    /// Puts the call in the timeline. A failure comes back saying whether input was sent.
    pub fn finish<T>(self, outcome: Result<T>) -> Result<T> {
        let Trace { device_id, summary, inputs, found, is_left_out } = self.trace.into_inner();
        if is_left_out {
            return outcome;
        }
        let outcome = if inputs.is_empty() { outcome } else { outcome.map_err(Error::after_input) };
        let event = Event::new(self.client.actor(), &self.name, self.started.elapsed(), inputs);
        self.client.engine().shared.timeline.publish(Event {
            device_id,
            summary: summary.unwrap_or(event.summary),
            failure: outcome.as_ref().err().cloned(),
            arguments: self.arguments,
            found,
            ..event
        });
        outcome
    }

    pub(crate) fn note_session(&self, session: &Session) {
        self.trace.lock().device_id = Some(session.info().id.clone());
    }

    pub(crate) fn note_found(&self, hit: Hit) {
        self.trace.lock().found = Some(hit);
    }

    pub(crate) fn note_sent(&self, sent: SentInput) {
        self.trace.lock().inputs.push(sent);
    }
}
