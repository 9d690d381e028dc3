//! Answers requests from a HAR file. One that it lacks fails, so a suite cannot lean on a back end
//! unnoticed.

use std::path::Path;

use sim_model::request::{FailureCause, Outcome, Request, RequestFailure};
use sim_model::{Result, TextRole, text};

use super::UrlPattern;
use super::har::{Exchange, load_file};
use super::pattern::matches_parts;
use crate::record::between_credentials;

pub struct Replay {
    pub(super) name: String,
    /// Other requests go to the network.
    pub(super) url: Option<UrlPattern>,
    entries: Vec<Entry>,
}

struct Entry {
    method: String,
    /// These two are what stands between credentials, which matching ignores.
    url: Vec<String>,
    body: Option<Vec<String>>,
    response: Outcome,
    is_used: bool,
}

impl Replay {
    /// For a file that the caller is known to have the right to read. It blocks.
    pub fn of_file(file: &Path, url: Option<UrlPattern>) -> Result<Self> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::new(&name, url, load_file(file, &name)?))
    }

    pub(crate) fn new(name: &str, url: Option<UrlPattern>, exchanges: Vec<Exchange>) -> Self {
        let entry = |Exchange { method, url, body, response }| Entry {
            method,
            url: between_credentials(TextRole::Sent, &url),
            body: body.map(|body| between_credentials(TextRole::Sent, &body)),
            response,
            is_used: false,
        };
        Self { name: text::word(name), url, entries: exchanges.into_iter().map(entry).collect() }
    }

    /// A request that was recorded several times gets its answers in order, and then the last.
    pub(super) fn answer(&mut self, request: &Request) -> Option<Outcome> {
        if self.url.as_ref().is_some_and(|url| !url.matches(&request.url)) {
            return None;
        }
        let body = request.sent.body.as_ref().map_or("", |body| &body.text);
        let has_url =
            |it: &Entry| it.method == request.method && matches_parts(&it.url, &request.url);
        let is_same =
            |it: &Entry| has_url(it) && it.body.as_ref().is_none_or(|it| matches_parts(it, body));
        let next = self.entries.iter().position(|it| !it.is_used && is_same(it));
        if let Some(at) = next.or_else(|| self.entries.iter().rposition(is_same)) {
            self.entries[at].is_used = true;
            return Some(self.entries[at].response.clone());
        }
        let detail = match self.entries.iter().any(has_url) {
            true => format!("{} has this URL only with another request body", self.name),
            false => format!("not in {}", self.name),
        };
        Some(Outcome::Fail { failure: RequestFailure { cause: FailureCause::Other, detail } })
    }
}
