//! Joins the notices of each request, and publishes it whole after every one.

use std::collections::VecDeque;

use sim_model::AppEvent;
use sim_model::request::{FailureCause, Payload, Request, RequestFailure, SocketMessage};

use crate::events::Publish;
use crate::notice::Notice;
use crate::served_frames;

/// Past this, the oldest is no longer followed.
const MOST_OPEN: usize = 256;

pub(crate) struct OpenRequests {
    open: VecDeque<Request>,
    publish: Publish,
}

impl OpenRequests {
    pub fn new(publish: Publish) -> Self {
        Self { open: VecDeque::new(), publish }
    }

    pub fn follow(&mut self, notice: Notice) {
        match notice {
            Notice::Log { .. } => {}
            Notice::Sent { key, kind, method, url, headers, body, stack, held } => {
                let request = Request {
                    sent: Payload { headers, body },
                    stack: served_frames(&stack),
                    ..Request::begun(key, kind, method, url)
                };
                (self.publish)(AppEvent::Request(Box::new(Request { held, ..request.clone() })));
                if self.open.len() == MOST_OPEN {
                    self.abandon_oldest("too many others were open to follow it");
                }
                self.open.push_back(request);
            }
            Notice::Answered { key, status, headers } => self.update(&key, |request| {
                (request.status, request.received.headers) = (Some(status), headers);
            }),
            Notice::Message { key, outgoing, body } => {
                self.update(&key, |request| request.add_message(SocketMessage { outgoing, body }));
            }
            Notice::Ended { key, body, failure, stubbed, duration_ms } => {
                self.update(&key, |request| {
                    (request.received.body, request.stubbed) = (body, stubbed);
                    request.failure = failure.map(RequestFailure::classified);
                    request.duration_ms = Some(duration_ms);
                });
            }
        }
    }

    /// Nothing more will be heard of those that are open.
    pub fn abandon(&mut self) {
        while !self.open.is_empty() {
            self.abandon_oldest("the app was reloaded or closed");
        }
    }

    fn abandon_oldest(&mut self, why: &str) {
        let Some(mut request) = self.open.pop_front() else { return };
        request.duration_ms = Some(sim_model::now_ms().saturating_sub(request.time_ms));
        request.failure = Some(RequestFailure { cause: FailureCause::Unknown, detail: why.into() });
        (self.publish)(AppEvent::Request(Box::new(request)));
    }

    fn update(&mut self, key: &str, change: impl FnOnce(&mut Request)) {
        let Some(at) = self.open.iter().rposition(|request| request.key == key) else { return };
        change(&mut self.open[at]);
        let request = match self.open[at].duration_ms {
            Some(_) => self.open.remove(at),
            None => self.open.get(at).cloned(),
        };
        request.into_iter().for_each(|it| (self.publish)(AppEvent::Request(Box::new(it))));
    }
}

impl Drop for OpenRequests {
    fn drop(&mut self) {
        self.abandon();
    }
}
