//! Answers requests from a HAR file. One that it lacks fails, so a suite cannot lean on a back end
//! unnoticed.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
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
    /// As it was recorded, and without what differs at every run.
    keys: [Key; 2],
    response: Outcome,
    is_used: bool,
}

/// What stands between credentials, which matching ignores.
struct Key {
    url: Vec<String>,
    body: Option<Vec<String>>,
}

impl Key {
    fn matches(&self, url: &str, body: Option<&String>) -> bool {
        let bodies = self.body.as_ref().zip(body);
        matches_parts(&self.url, url)
            && bodies.is_none_or(|(parts, body)| matches_parts(parts, body))
    }
}

/// An app stamps requests with the time, which says nothing of what it asks for.
fn without_times(text: &str) -> String {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        let time =
            r#"([=:]"?)(?:1[5-9][0-9]{8}(?:[0-9]{3})?|[0-9]{4}-[0-9-]{5}T[0-9:.%A]+Z)(?-u:\b)"#;
        Regex::new(time).expect("the pattern is valid")
    });
    TIME.replace_all(text, "${1}~").into_owned()
}

impl Replay {
    /// For a file that the caller is known to have the right to read. It blocks.
    pub fn of_file(file: &Path, url: Option<UrlPattern>) -> Result<Self> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::new(&name, url, load_file(file, &name)?))
    }

    pub(crate) fn new(name: &str, url: Option<UrlPattern>, exchanges: Vec<Exchange>) -> Self {
        let entry = |Exchange { method, url, body, response }| {
            let key = |read: fn(&str) -> String| {
                let parts = |text: &String| between_credentials(TextRole::Sent, &read(text));
                Key { url: parts(&url), body: body.as_ref().map(parts) }
            };
            Entry {
                method,
                keys: [key(str::to_owned), key(without_times)],
                response,
                is_used: false,
            }
        };
        Self { name: text::word(name), url, entries: exchanges.into_iter().map(entry).collect() }
    }

    /// A request that was recorded several times gets its answers in order, and then the last.
    pub(super) fn answer(&mut self, request: &Request) -> Option<Outcome> {
        if self.url.as_ref().is_some_and(|url| !url.matches(&request.url)) {
            return None;
        }
        let body = request.sent.body.as_ref().map_or("", |body| &body.text);
        let sent = [request.url.as_str(), body];
        let (exact, steady) = (sent.map(str::to_owned), sent.map(without_times));
        for (side, [url, body]) in [exact, steady.clone()].iter().enumerate() {
            let is_same =
                |it: &Entry| it.method == request.method && it.keys[side].matches(url, Some(body));
            let next = self.entries.iter().position(|it| !it.is_used && is_same(it));
            if let Some(at) = next.or_else(|| self.entries.iter().rposition(is_same)) {
                self.entries[at].is_used = true;
                return Some(self.entries[at].response.clone());
            }
        }
        let has_url =
            |it: &Entry| it.method == request.method && it.keys[1].matches(&steady[0], None);
        let detail = match self.entries.iter().any(has_url) {
            true => format!("{} has this URL only with another request body", self.name),
            false => format!("not in {}", self.name),
        };
        Some(Outcome::Fail { failure: RequestFailure { cause: FailureCause::Other, detail } })
    }
}
