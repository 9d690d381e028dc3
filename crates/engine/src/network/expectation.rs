//! What a request should have been. Values are compared whole, so none can be guessed in parts.

use serde_json::Value;
use sim_model::request::{Headers, Request};
use sim_model::text;

use super::UrlPattern;

pub struct Expectation {
    pub url: UrlPattern,
    pub method: Option<String>,
    pub status: Option<u16>,
    pub headers: Headers,
    /// The body's whole text, or else fields that its JSON or its form must have.
    pub body: Option<Value>,
}

impl Expectation {
    /// The first thing but its URL that is not as expected. It quotes no value of the request's.
    pub(crate) fn difference(&self, request: &Request) -> Option<String> {
        if self.method.as_ref().is_some_and(|it| !it.eq_ignore_ascii_case(&request.method)) {
            return Some("the method".into());
        }
        if self.status.is_some_and(|it| Some(it) != status_of(request)) {
            return Some("the status".into());
        }
        let was_sent = |(name, value): &&(String, String)| {
            request.sent.headers.iter().any(|it| it.0.eq_ignore_ascii_case(name) && it.1 == *value)
        };
        if let Some((name, _)) = self.headers.iter().find(|it| !was_sent(it)) {
            return Some(format!("the header {}", text::word(name)));
        }
        let sent = request.sent.body.as_ref().map_or("", |body| &body.text);
        match self.body.as_ref()? {
            Value::String(whole) if whole == sent => None,
            fields => first_difference(fields, &fields_of(sent), "body"),
        }
    }
}

/// 0 for one that ended without an answer.
fn status_of(request: &Request) -> Option<u16> {
    request.status.or(request.failure.as_ref().map(|_| 0))
}

fn fields_of(body: &str) -> Value {
    serde_json::from_str(body)
        .unwrap_or_else(|_| url::form_urlencoded::parse(body.as_bytes()).into_owned().collect())
}

/// An object may have more fields than are wanted. A form has only text, so `5` equals `"5"`.
fn first_difference(wanted: &Value, sent: &Value, path: &str) -> Option<String> {
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    match (wanted, sent) {
        (Value::Object(wanted), Value::Object(sent)) => wanted.iter().find_map(|(name, wanted)| {
            let path = format!("{path}.{}", text::word(name));
            sent.get(name).map_or(Some(path.clone()), |sent| first_difference(wanted, sent, &path))
        }),
        (Value::Array(wanted), Value::Array(sent)) if wanted.len() == sent.len() => {
            let mut pairs = wanted.iter().zip(sent).enumerate();
            pairs.find_map(|(at, (wanted, sent))| {
                first_difference(wanted, sent, &format!("{path}[{at}]"))
            })
        }
        (Value::Number(wanted), Value::Number(sent)) if wanted.is_f64() || sent.is_f64() => {
            (wanted.as_f64() != sent.as_f64()).then(|| path.to_owned())
        }
        _ => (as_text(wanted) != as_text(sent)).then(|| path.to_owned()),
    }
}
