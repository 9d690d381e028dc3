//! Failed loads as Chrome sees them. It logs those of pictures, scripts and documents, and knows
//! why a request of the app's failed, which it keeps from the page.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use sim_model::request::{FailureCause, Request, RequestFailure};
use sim_model::{AppEvent, LogEntry, LogLevel, LogOrigin};
use sim_runtime::StackTrace;

use crate::logs::Publisher;
use crate::tab::Tab;

const MOST_OPEN: usize = 1024;
const REMEMBERED: usize = 64;

#[derive(Default)]
pub(crate) struct LoadFailures {
    open: Mutex<HashMap<String, Sent>>,
    /// Of the app's own requests, until the page has told of them too.
    causes: Mutex<VecDeque<(Address, RequestFailure)>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    request_id: String,
    request: Address,
    #[serde(default, rename = "type")]
    kind: String,
    initiator: Initiator,
}

#[derive(Deserialize)]
struct Address {
    method: String,
    /// Without its fragment.
    url: String,
}

#[derive(Deserialize)]
struct Initiator {
    #[serde(default)]
    stack: StackTrace,
}

/// A response, a failure or a clean end.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    request_id: String,
    response: Option<Response>,
    error_text: Option<String>,
    cors_error_status: Option<CorsStatus>,
    #[serde(default)]
    canceled: bool,
}

#[derive(Deserialize)]
struct Response {
    status: u16,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CorsStatus {
    cors_error: String,
}

impl LoadFailures {
    pub fn watch(tab: &Tab, publisher: &Publisher) -> Arc<Self> {
        let failures = Arc::new(Self::default());
        let own = Arc::clone(&failures);
        tab.on("Network.requestWillBeSent", move |_, sent: Sent| {
            let mut open = own.open.lock();
            // Requests that a navigation cut off are never reported as ended.
            if open.len() == MOST_OPEN {
                open.clear();
            }
            // The browser asks for these by itself.
            if !sent.request.url.ends_with("/favicon.ico") && sent.request.method != "OPTIONS" {
                open.insert(sent.request_id.clone(), sent);
            }
        });
        for event in
            ["Network.responseReceived", "Network.loadingFailed", "Network.loadingFinished"]
        {
            let (own, publisher) = (Arc::clone(&failures), publisher.clone());
            tab.on(event, move |_, progress| own.follow(progress, &publisher));
        }
        failures
    }

    fn follow(&self, progress: Progress, publisher: &Publisher) {
        let status = progress.response.map(|response| response.status);
        if matches!(status, Some(..400)) {
            return;
        }
        let Some(sent) = self.open.lock().remove(&progress.request_id) else { return };
        let error = progress.error_text.filter(|_| !progress.canceled);
        if matches!(sent.kind.as_str(), "Fetch" | "XHR") {
            let failure = match (progress.cors_error_status, error) {
                (Some(cors), _) => {
                    RequestFailure { cause: FailureCause::Cors, detail: cors.cors_error }
                }
                (None, Some(detail)) => RequestFailure { cause: FailureCause::Other, detail },
                (None, None) => return,
            };
            let mut causes = self.causes.lock();
            causes.truncate(REMEMBERED - 1);
            causes.push_front((sent.request, failure.classified()));
        } else if let Some(cause) = status.map(|status| format!("HTTP {status}")).or(error) {
            let message = format!("{} {} failed: {cause}", sent.request.method, sent.request.url);
            let entry = LogEntry::now(LogLevel::Error, LogOrigin::Network, message);
            publisher.publish(AppEvent::Log(LogEntry {
                stack: sent.initiator.stack.into_frames(),
                ..entry
            }));
        }
    }

    /// Puts Chrome's cause in the place of the page's "Failed to fetch".
    pub fn explain(&self, request: &mut Request) {
        let is_vague = |it: &&mut RequestFailure| it.cause == FailureCause::Other;
        let failure = request.failure.as_mut().filter(is_vague).filter(|_| !request.stubbed);
        let Some(failure) = failure else { return };
        let (url, mut causes) = (request.url.split('#').next(), self.causes.lock());
        let found =
            causes.iter().position(|(it, _)| it.method == request.method && Some(&*it.url) == url);
        if let Some((_, cause)) = found.and_then(|at| causes.remove(at)) {
            *failure = cause;
        }
    }
}
