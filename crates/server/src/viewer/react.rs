//! What viewers hear of the React inspector, and ask of it.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::time::Duration;

use serde_json::Value;
use sim_engine::{Client, Session};
use sim_model::component::Inspection;
use sim_model::{Error, Ratio, Result};
use tokio::sync::broadcast::{self, error::RecvError};
use tokio::time::{Instant, sleep};

use super::Viewer;
use super::outgoing::{InspectResult, Outbox, ServerMessage};

/// The least rest between two reads of the whole tree, which run on the app's own thread.
const SHORTEST_REST: Duration = Duration::from_millis(150);

/// Answers without connecting to anything, since `bridgeStatus` must be a socket's first message.
pub(super) fn is_connected_already(client: &Client) -> bool {
    let mut sessions = client.engine().sessions();
    sessions.retain(|session| client.choice().is_none_or(|id| id == session.info().id));
    matches!(sessions.as_slice(), [only] if only.react().status().borrow().connected)
}

pub(super) async fn follow_bridge(viewer: &Viewer, session: &Session) {
    let mut status = session.react().status();
    loop {
        let connected = status.borrow_and_update().connected;
        viewer.note_bridge(connected).await;
        if status.changed().await.is_err() {
            return;
        }
    }
}

/// Scrolling moves components without a commit, so the accessibility tree is watched too.
pub(super) async fn follow_components(session: &Session, outbox: &Outbox) {
    let react = session.react();
    let (mut commits, mut status, mut tree) =
        (react.commits(), react.status(), session.watch_tree());
    let mut told = None;
    loop {
        commits.mark_unchanged();
        status.mark_unchanged();
        tree.mark_unchanged();
        let started = Instant::now();
        let outcome = react.components().await;
        if told.as_ref() != Some(&outcome) {
            let (components, problem) =
                (outcome.clone().unwrap_or_default(), outcome.clone().err());
            outbox.send(ServerMessage::Components { components, problem }).await;
            told = Some(outcome);
        }
        sleep(SHORTEST_REST.max(started.elapsed() * 2)).await;
        let changed = tokio::select! {
            changed = commits.changed() => changed,
            changed = status.changed() => changed,
            changed = tree.changed() => changed,
        };
        if changed.is_err() {
            return;
        }
    }
}

pub(super) async fn follow_highlights(session: &Session, outbox: &Outbox) {
    let mut highlights = session.react().highlights();
    while let Some(highlight) = next(&mut highlights).await {
        outbox.send(ServerMessage::Highlight { instances: highlight.instances }).await;
    }
}

/// Clients of the Node tool hear of every viewer's inspection.
pub(super) async fn follow_selections(viewer: &Viewer, session: &Session) {
    let mut selections = session.react().selections();
    while let Some(selection) = next(&mut selections).await {
        let is_own =
            viewer.own_inspection.lock().take_if(|own| *own == selection.inspection).is_some();
        if !is_own && viewer.watch.borrow().is_none() {
            viewer.outbox.send(result(None, Ok(selection.inspection), true)).await;
        }
    }
}

/// The `inspect` message. Without a stack it is a hover, and selects nothing.
pub(super) async fn inspect(viewer: &Viewer, at: Ratio, with_stack: bool, req_id: Option<Value>) {
    let outcome = async {
        let session = viewer.client.session().await?;
        let inspection = session.react().inspect_at(at).await?;
        if with_stack {
            *viewer.own_inspection.lock() = Some(inspection.clone());
            session.react().select(Some(inspection.clone()));
        }
        Ok(inspection)
    };
    viewer.outbox.send(result(req_id, outcome.await, with_stack)).await;
}

/// A studio's selection. The studio forgets it with its socket or its device, so agents do too.
pub(super) struct Pin {
    session: Weak<Session>,
    number: u64,
}

impl Pin {
    pub fn is_on(&self, device: &str) -> bool {
        self.session.upgrade().is_some_and(|session| session.info().id == device)
    }
}

impl Drop for Pin {
    fn drop(&mut self) {
        if let Some(session) = self.session.upgrade() {
            session.react().selection_log().withdraw(self.number);
        }
    }
}

/// What agents then read as the person's selection. One that has no component clears it.
pub(super) async fn select(
    viewer: &Viewer,
    component_id: Option<u32>,
    at: Option<Ratio>,
) -> Result<Option<Inspection>> {
    let pick = viewer.picks.fetch_add(1, Ordering::Relaxed) + 1;
    let session = viewer.client.session().await?;
    let react = session.react();
    let outcome = match (component_id, at) {
        (Some(id), _) => react.inspect_component(id).await.map(Some),
        (None, Some(at)) => react.inspect_at(at).await.map(Some),
        (None, None) => Ok(None),
    };
    let mut pin = viewer.pin.lock();
    if viewer.picks.load(Ordering::Relaxed) == pick {
        let number = react.select(outcome.clone().unwrap_or_default());
        *pin = number.map(|number| Pin { session: Arc::downgrade(&session), number });
    }
    outcome
}

fn result(
    req_id: Option<Value>,
    outcome: Result<Inspection, Error>,
    with_stack: bool,
) -> ServerMessage {
    ServerMessage::InspectResult(match outcome {
        Ok(Inspection { frame, stack, .. }) => {
            InspectResult { req_id, frame, stack: with_stack.then_some(stack), error: None }
        }
        Err(error) => {
            InspectResult { req_id, error: Some(error.to_string()), ..Default::default() }
        }
    })
}

/// Only the newest of these matters, so missing some is no loss.
async fn next<T: Clone>(receiver: &mut broadcast::Receiver<T>) -> Option<T> {
    loop {
        match receiver.recv().await {
            Err(RecvError::Lagged(_)) => {}
            received => return received.ok(),
        }
    }
}
