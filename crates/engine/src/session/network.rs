//! Keeps the app in step with its session's [`Network`], and reads its requests back with lines.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use sim_model::Result;
use sim_model::request::Request;

use super::Session;
use crate::record::{BODY_START, Masking};
use crate::{Expectation, Network};

impl Session {
    /// Gives what `change` did, and what the app's route cannot promise.
    pub async fn change_network<T>(
        &self,
        change: impl FnOnce(&mut Network) -> Result<T> + Send,
    ) -> Result<(T, Option<String>)> {
        let (done, wanted) = {
            let mut network = self.network.lock();
            (change(&mut network)?, network.interception())
        };
        let shortfall = self.react.intercept(wanted).await?;
        Ok((done, shortfall.filter(|_| wanted.holds)))
    }

    /// Set while the app is not on its real network.
    pub fn network_notice(&self) -> Option<String> {
        self.network.lock().notice()
    }

    /// Those that began in this span of milliseconds since the Unix epoch, oldest first.
    pub async fn requests_between(&self, from_ms: u64, to_ms: u64) -> Vec<Request> {
        let is_within = |request: &Request| {
            (from_ms..=to_ms).contains(&request.time_ms) && !request.is_static_file()
        };
        self.with_lines(self.logs.requests(Masking::Display, BODY_START, is_within)).await
    }

    /// The requests to the expected URL since `from_ms`, each with how it differs, if it does.
    pub fn compare_requests(
        &self,
        from_ms: u64,
        expected: &Expectation,
    ) -> Vec<(Request, Option<String>)> {
        // Fields are compared as they were sent, or any two secrets would be equal. The URL's
        // pattern sees masked text, since it could be used to guess at one.
        let differences = RefCell::new(HashMap::new());
        let requests = self.logs.requests(Masking::Display, BODY_START, |request| {
            let is_recent = request.time_ms >= from_ms;
            if is_recent {
                differences.borrow_mut().insert(request.id.clone(), expected.difference(request));
            }
            is_recent
        });
        let mut differences = differences.into_inner();
        let to_url = requests.into_iter().filter(|request| expected.url.matches(&request.url));
        to_url.filter_map(|it| differences.remove(&it.id).map(|how| (it, how))).collect()
    }

    pub(crate) async fn with_lines(&self, mut requests: Vec<Request>) -> Vec<Request> {
        let calls = requests.iter().map(|it| (it.time_ms, it.stack.clone())).collect();
        for (request, source) in requests.iter_mut().zip(self.react.sources_of(calls).await) {
            request.source = source;
        }
        requests
    }

    /// Judged at once, so that requests take a stub's turns in the order in which they began.
    pub(super) fn release(self: &Arc<Self>, request: &Request) {
        let (session, key, verdict) =
            (self.clone(), request.key.clone(), self.network.lock().judge(request));
        self.spawn(async move {
            if let Err(error) = session.react.release(key, verdict).await {
                tracing::debug!(%error, "a held request could not be released");
            }
        });
    }
}
