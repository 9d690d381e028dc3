//! Turns what a runtime says unasked into the app's events.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde::de::IgnoredAny;
use sim_model::{AppEvent, LogEntry, LogOrigin};

use crate::notice::{NOTICE_BINDING, Notice};
use crate::requests::OpenRequests;
use crate::{BindingCall, Connection, console, served_frames};

pub(crate) type Publish = Arc<dyn Fn(AppEvent) + Send + Sync>;

/// Call it before the runtime is enabled, which replays its console. `publish` must be quick, and
/// is dropped when the connection ends.
pub fn follow_events(
    connection: &Arc<Connection>,
    session: Option<Arc<str>>,
    publish: impl Fn(AppEvent) + Send + Sync + 'static,
) {
    let publish: Publish = Arc::new(publish);
    let hears_notices = Arc::new(AtomicBool::new(false));
    console::follow(connection, session, Arc::clone(&hears_notices), Arc::clone(&publish));

    let requests = Arc::new(Mutex::new(OpenRequests::new(Arc::clone(&publish))));
    let of_last_run = Arc::clone(&requests);
    connection.listen("Runtime.executionContextsCleared", move |IgnoredAny| {
        of_last_run.lock().abandon();
        true
    });
    connection.listen("Runtime.bindingCalled", move |call: BindingCall| {
        if call.name != NOTICE_BINDING {
            return true;
        }
        match serde_json::from_str(&call.payload) {
            Ok(Notice::Log { level, message, fault, stack }) => {
                hears_notices.store(true, Ordering::Relaxed);
                let entry = LogEntry::now(level, LogOrigin::Console, message);
                let (fault, stack) = (fault.or(console::fault_of(level)), served_frames(&stack));
                publish(AppEvent::Log(LogEntry { fault, stack, ..entry }));
            }
            Ok(notice) => requests.lock().follow(notice),
            Err(cause) => tracing::debug!(%cause, "a notice could not be read"),
        }
        true
    });
}
