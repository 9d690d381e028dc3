//! HTTP Archive 1.2 files in the project. Any tool's can be read, and only ours are replaced.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use sim_files::Existing;
use sim_model::request::{BodyState, Headers, Outcome, Payload, Request};
use sim_model::{Error, Result, text};

const CREATOR: &str = "agent-simulator";
/// Of what we add to the standard: placeholders for credentials.
const FORMAT: u64 = 1;
const FILE_BYTES: u64 = 128 * 1024 * 1024;
/// They describe the bytes on the wire, and a file holds the decoded text.
const WIRE_HEADERS: [&str; 3] = ["content-encoding", "content-length", "transfer-encoding"];

/// A request, and how it was answered.
pub(crate) struct Exchange {
    pub method: String,
    pub url: String,
    /// `None` where it was not text, so that any matches.
    pub body: Option<String>,
    pub response: Outcome,
}

#[derive(Deserialize)]
struct File {
    log: Log,
}

#[derive(Deserialize)]
struct Log {
    #[serde(default)]
    creator: Value,
    #[serde(default, rename = "_format")]
    format: u64,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    request: Sent,
    response: Received,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    method: String,
    url: String,
    post_data: Option<Content>,
}

#[derive(Deserialize)]
struct Received {
    status: i64,
    #[serde(default)]
    headers: Vec<Header>,
    #[serde(default)]
    content: Content,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

#[derive(Default, Deserialize)]
struct Content {
    text: Option<String>,
    encoding: Option<String>,
}

/// Whether it can be replayed from a file.
pub(crate) fn is_whole(request: &Request) -> bool {
    let state = |payload: &Payload| payload.body.as_ref().map(|body| body.state);
    state(&request.received) == Some(BodyState::Whole)
        && state(&request.sent) != Some(BodyState::Cut)
}

pub(crate) fn save(project: Option<&Path>, path: &str, requests: &[Request]) -> Result<()> {
    let file = locate(project, path)?;
    if file.exists() && !read(&file, path).is_ok_and(|log| log.creator["name"] == CREATOR) {
        let message = format!("{} exists, and was not saved by {CREATOR}", text::quote(path));
        return Err(Error::invalid(message, "Choose another path."));
    }
    let creator = json!({ "name": CREATOR, "version": env!("CARGO_PKG_VERSION") });
    let entries: Vec<_> = requests.iter().map(entry).collect();
    let log =
        json!({ "version": "1.2", "creator": creator, "_format": FORMAT, "entries": entries });
    let text = format!("{:#}\n", json!({ "log": log }));
    sim_files::write_with_folders(&file, text.as_bytes(), Existing::Replace).map_err(|cause| {
        Error::failed(
            format!("cannot write {}: {cause}", text::quote(path)),
            "Choose another path.",
        )
    })
}

pub(crate) fn load(project: Option<&Path>, path: &str) -> Result<Vec<Exchange>> {
    load_file(&locate(project, path)?, path)
}

/// `path` is its name in errors.
pub(super) fn load_file(file: &Path, path: &str) -> Result<Vec<Exchange>> {
    let log = read(file, path)?;
    if log.format > FORMAT {
        let message = format!("{} was saved by a later {CREATOR}", text::quote(path));
        return Err(Error::unsupported(message, "Upgrade, or save it again."));
    }
    Ok(log.entries.into_iter().filter_map(Entry::into_exchange).collect())
}

fn locate(project: Option<&Path>, path: &str) -> Result<PathBuf> {
    let project = project.and_then(|folder| folder.canonicalize().ok()).ok_or_else(|| {
        Error::invalid(
            "there is no project folder",
            "Start agent-simulator in one, or with --project.",
        )
    })?;
    let file = project.join(path);
    let is_har = |file: &Path| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("har"));
    let is_har = is_har(&file) && sim_files::destination(&file).is_ok_and(|real| is_har(&real));
    match sim_files::objection_within(&project, &file)
        .or((!is_har).then_some("does not end in .har"))
    {
        None => Ok(file),
        Some(objection) => Err(Error::invalid(
            format!("{} {objection}", text::quote(path)),
            "Give a path such as flows/orders.har.",
        )),
    }
}

fn read(file: &Path, path: &str) -> Result<Log> {
    let refuse = |why: String| {
        Error::invalid(format!("{} {why}", text::quote(path)), "Record one with the action `save`.")
    };
    let unreadable = |cause| refuse(format!("cannot be read: {cause}"));
    if file.metadata().map_err(unreadable)?.len() > FILE_BYTES {
        return Err(refuse(format!("is over {} MiB", FILE_BYTES >> 20)));
    }
    let text = fs::read_to_string(file).map_err(unreadable)?;
    let json = sim_model::json::well_formed(text.trim_start_matches('\u{feff}'));
    let parsed = serde_json::from_str::<File>(&json);
    parsed.map(|file| file.log).map_err(|cause| refuse(format!("is not a HAR file: {cause}")))
}

impl Entry {
    /// Browsers also record requests that got no answer, and bodies that are not text.
    fn into_exchange(self) -> Option<Exchange> {
        let Self { request: Sent { method, url, post_data }, response } = self;
        let status = u16::try_from(response.status).ok().filter(|it| (200..600).contains(it))?;
        let mut body = response.content.text.unwrap_or_default();
        if response.content.encoding.as_deref() == Some("base64") {
            body = String::from_utf8(BASE64_STANDARD.decode(body).ok()?).ok()?;
        }
        let is_token =
            |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
        let is_settable = |value: &str| value.bytes().all(|it| (b' '..=b'~').contains(&it));
        let headers = response.headers.into_iter().map(|it| (it.name.to_lowercase(), it.value));
        let headers = headers.filter(|(name, value)| {
            !name.is_empty()
                && is_token(name)
                && is_settable(value)
                && !WIRE_HEADERS.contains(&&**name)
        });
        Some(Exchange {
            method: method.to_uppercase(),
            url,
            body: post_data.map_or(Some(String::new()), |data| data.text),
            response: Outcome::Respond { status, headers: headers.collect(), body },
        })
    }
}

fn entry(request: &Request) -> Value {
    let pairs = |pairs: &Headers| -> Vec<_> {
        pairs.iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
    };
    let content = |Payload { headers, body }: &Payload| {
        let kind = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let mut content = json!({ "mimeType": kind.map_or("", |(_, kind)| kind) });
        if let Some(body) = body.as_ref().filter(|body| body.state == BodyState::Whole) {
            (content["size"], content["text"]) = (body.text.len().into(), json!(body.text));
        }
        content
    };
    let side = |payload: &Payload, mut own: Value| {
        (own["httpVersion"], own["cookies"]) = ("".into(), json!([]));
        (own["headers"], own["headersSize"], own["bodySize"]) =
            (pairs(&payload.headers).into(), (-1).into(), (-1).into());
        own
    };
    let query = url::Url::parse(&request.url).map(|url| url.query_pairs().into_owned().collect());
    let mut sent = json!({
        "method": request.method,
        "url": request.url,
        "queryString": pairs(&query.unwrap_or_default()),
    });
    if request.sent.body.is_some() {
        sent["postData"] = content(&request.sent);
    }
    let received = json!({
        "status": request.status,
        "statusText": "",
        "content": content(&request.received),
        "redirectURL": "",
    });
    let began = chrono::DateTime::from_timestamp_millis(request.time_ms as i64).unwrap_or_default();
    json!({
        "startedDateTime": began.to_rfc3339(),
        "time": request.duration_ms,
        "request": side(&request.sent, sent),
        "response": side(&request.received, received),
        "cache": {},
        "timings": { "send": 0, "wait": request.duration_ms, "receive": 0 },
    })
}
