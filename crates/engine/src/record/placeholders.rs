//! What stands for a credential in a file that is served to an app again. Each is plain ASCII, and
//! is valid wherever the value that it replaces was.

use std::ops::Range;

use sim_model::TextRole;

use super::credentials;
use super::redactor::replace;

const TEXT: &str = "REDACTED";
/// A typed PIN may stand in JSON without quotes.
const NUMBER: &str = "1010101010";
/// Apps decode these. It is unsigned, and says `{"sub":"REDACTED","exp":4102444800}`.
const JWT: &str = "eyJhbGciOiJub25lIn0.eyJzdWIiOiJSRURBQ1RFRCIsImV4cCI6NDEwMjQ0NDgwMH0.REDACTED";

pub(super) fn like(secret: &str) -> &'static str {
    match () {
        () if credentials::is_jwt(secret) => JWT,
        () if secret.bytes().all(|byte| byte.is_ascii_digit()) => NUMBER,
        () => TEXT,
    }
}

/// A typed `password` or `2026` is also a key's name, a year or a price, which an app needs back.
pub(super) fn may_replace(role: TextRole, text: &str, span: &Range<usize>) -> bool {
    let (before, found, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    if found.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return !after.starts_with("\":");
    }
    let is_value =
        before.ends_with(['"', '=']) || (role == TextRole::Sent && before.ends_with(':'));
    let is_whole = after.is_empty() || after.starts_with(['"', '&', ',', '}', '\\']);
    found.parse::<u32>().is_err() || (is_whole && (is_value || before.is_empty()))
}

pub(super) fn is_one(text: &str) -> bool {
    [JWT, TEXT, NUMBER].contains(&text)
}

/// What stands between the placeholders of a recorded text, and between the credentials that
/// another tool's recording has in clear.
pub(crate) fn between_credentials(role: TextRole, recorded: &str) -> Vec<String> {
    let mut text = recorded.to_owned();
    replace(&mut text, credentials::find(role, recorded), |_| TEXT);
    text.replace(JWT, TEXT).replace(NUMBER, TEXT).split(TEXT).map(str::to_owned).collect()
}
