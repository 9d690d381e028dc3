//! Finds credentials in an app's data by the names that they go by: in headers, query strings,
//! forms, JSON and logged objects, also where the text is cut short or escaped.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use sim_model::TextRole;

/// How a credential's name ends, in lower case and without `-` and `_`.
const ENDINGS: &str = "password passwd pwd passphrase passcode passwordconfirmation secret token \
    jwt apikey accesskey secretkey privatekey subscriptionkey authorization cookie sessionid \
    credential credentials signature otp";
/// These names stand for other things too, which are seldom as long as a key.
const DOUBTFUL_NAMES: &str = "auth code key sig sid session";
const KEY_BYTES: usize = 20;
/// A token that only says where a list goes on.
const PAGING: [&str; 5] = ["page", "next", "continuation", "cursor", "sync"];
/// The sign of a bug rather than a secret.
const ABSENT: [&str; 6] = ["", "undefined", "null", "true", "false", "[object Object]"];

/// A name, then what leads to a quoted value or to a bare one after `=`.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"([A-Za-z][A-Za-z0-9_-]*)(?:(?:\\*["']|\]|%5D)?[ \t]*(?:=>|:|=)\s*(\\*["'])|(?:\]|%5D)?=)"#,
    )
});
/// What is a credential by its form: a JSON Web Token, a scheme's value, a password in a URL.
static FORM: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_.-]{8,})",
        r"|Bearer +([A-Za-z0-9._~+/=|-]{12,})",
        r#"|://[^/:@ \t\n"]+:([^/@ \t\n"]+)@"#,
    ))
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Where the credentials in `text` are. The ranges may overlap.
pub(super) fn find(role: TextRole, text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if let TextRole::Header(name) = role
        && is_credential(name, text, false)
    {
        found.push(after_scheme(text, 0..text.len()));
    }
    let mut at = 0;
    while let Some(assignment) = ASSIGNMENT.captures_at(text, at) {
        at = assignment.get(0).map_or(text.len(), |whole| whole.end());
        let (name, quote) = (&assignment[1], assignment.get(2).map(|quote| quote.as_str()));
        if !could_be_credential(name, quote.is_none()) {
            continue;
        }
        let value = after_scheme(text, at..at + value_length(&text[at..], quote));
        // An answer says `"password": "is too short"`, but what is sent may be a phrase.
        let is_sentence = role == TextRole::Message && text[value.clone()].contains(' ');
        if !is_sentence && is_credential(name, &text[value.clone()], quote.is_none()) {
            at = value.end;
            found.push(value);
        }
    }
    let by_form = FORM.captures_iter(text).filter_map(|it| it.iter().skip(1).flatten().next());
    found.extend(by_form.map(|value| value.range()));
    found.retain(|range| !ABSENT.contains(&&text[range.clone()]));
    found
}

pub(super) fn is_jwt(text: &str) -> bool {
    text.starts_with("eyJ") && text.contains('.')
}

fn plain(name: &str) -> String {
    name.replace(['-', '_'], "").to_ascii_lowercase()
}

fn is_named_so(name: &str) -> bool {
    let is_paging = name.ends_with("token") && PAGING.iter().any(|word| name.contains(word));
    !is_paging && ENDINGS.split(' ').any(|ending| name.ends_with(ending))
}

fn could_be_credential(name: &str, is_in_query: bool) -> bool {
    let name = plain(name);
    is_named_so(&name) || (is_in_query && DOUBTFUL_NAMES.split(' ').any(|it| it == name))
}

fn is_credential(name: &str, value: &str, is_in_query: bool) -> bool {
    is_named_so(&plain(name))
        || (could_be_credential(name, is_in_query) && value.len() >= KEY_BYTES)
}

/// Leaves `Bearer` to be read.
fn after_scheme(text: &str, value: Range<usize>) -> Range<usize> {
    let schemes = ["Bearer ", "bearer ", "Basic ", "Token "];
    let scheme = schemes.iter().find(|scheme| text[value.clone()].starts_with(**scheme));
    value.start + scheme.map_or(0, |scheme| scheme.len())..value.end
}

/// Up to the closing quote, which is escaped as often as the opening one was.
fn value_length(rest: &str, quote: Option<&str>) -> usize {
    let Some(quote) = quote else {
        let ends = |c: char| c.is_whitespace() || "&;#\"'\\".contains(c);
        return rest.find(ends).unwrap_or(rest.len());
    };
    let is_closing = |(at, _): &(usize, &str)| {
        let backslashes = rest[..*at].len() - rest[..*at].trim_end_matches('\\').len();
        backslashes.is_multiple_of(2 * quote.len())
    };
    rest.match_indices(quote).find(is_closing).map_or(rest.len(), |(at, _)| at)
}
