//! Sends a device's timeline and logs. A flood is sent in batches, and its oldest lines are left
//! out rather than delayed.

use std::time::Duration;

use sim_engine::{Event, Session};
use sim_model::{LogLevel, LogOrigin};
use tokio::sync::broadcast::error::RecvError;

use super::Viewer;
use super::outgoing::{Outbox, ServerMessage};

const LOGS_IN_A_BATCH: usize = 500;
const BATCH_INTERVAL: Duration = Duration::from_millis(100);

pub(super) async fn follow_timeline(viewer: &Viewer, session: &Session) {
    let engine = viewer.client.engine();
    let is_here =
        |event: &Event| event.device_id.as_ref().is_none_or(|id| *id == session.info().id);
    loop {
        let mut news = engine.events();
        let mut events = engine.history();
        let newest = events.last().map_or(0, |event| event.id);
        events.retain(is_here);
        viewer.outbox.send(ServerMessage::Timeline { events, past: true }).await;
        loop {
            match news.recv().await {
                Ok(event) if event.id > newest && is_here(&event) => {
                    viewer
                        .outbox
                        .send(ServerMessage::Timeline { events: vec![event], past: false })
                        .await;
                }
                Ok(_) => {}
                Err(RecvError::Lagged(_)) => break,
                Err(RecvError::Closed) => return,
            }
        }
    }
}

/// Live input is queued without an answer, so its sender learns of a failure here.
pub(super) async fn report_failed_input(viewer: &Viewer) {
    let mut events = viewer.client.engine().events();
    loop {
        match events.recv().await {
            Ok(Event { actor, action, failure: Some(error), .. })
                if action == "live" && actor == *viewer.client.actor() =>
            {
                viewer.outbox.send(ServerMessage::Error { error }).await;
            }
            Ok(_) | Err(RecvError::Lagged(_)) => {}
            Err(RecvError::Closed) => return,
        }
    }
}

pub(super) async fn follow_logs(session: &Session, outbox: &Outbox) {
    let mut written = session.logs().watch_cursor();
    let (mut read, mut past) = (0, true);
    loop {
        let seen = *written.borrow_and_update();
        let (entries, _) = session
            .read_logs(read, LOGS_IN_A_BATCH, |log| {
                log.entry.origin != LogOrigin::Device || log.entry.level > LogLevel::Debug
            })
            .await;
        read = entries.last().map_or(seen, |log| log.number.max(seen));
        if past || !entries.is_empty() {
            outbox.send(ServerMessage::Logs { entries, past }).await;
        }
        past = false;
        tokio::time::sleep(BATCH_INTERVAL).await;
        if written.changed().await.is_err() {
            return;
        }
    }
}
