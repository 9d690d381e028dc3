//! Trades the token in a link for a cookie, and takes it out of the address bar.

use axum::http::Uri;
use axum::http::header::{CACHE_CONTROL, REFRESH, SET_COOKIE};
use axum::response::{AppendHeaders, Html, IntoResponse, Response};

use super::token::{QUERY_NAME, Token};

pub(super) const COOKIE_NAME: &str = "agent-simulator";

pub(super) fn response(token: &Token, uri: &Uri, port: Option<u16>) -> Response {
    let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    let rest = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(query.filter(|(name, _)| name != QUERY_NAME))
        .finish();
    // One leading slash, since browsers read `//name` and `/\name` as another site.
    let path = uri.path().trim_start_matches(['/', '\\']);
    let onward = format!("/{path}{}{rest}", if rest.is_empty() { "" } else { "?" });
    // Cookies ignore ports, so two servers on one computer need different names.
    let name = format!("{COOKIE_NAME}-{}", port.unwrap_or_default());
    let value = format!("{}; Path=/; HttpOnly", token.reveal());
    let headers = AppendHeaders([
        (SET_COOKIE, format!("{name}={value}; SameSite=Strict")),
        // For an editor's panel, where the studio is a frame in another site's page.
        (SET_COOKIE, format!("{name}-framed={value}; SameSite=None; Secure; Partitioned")),
        // After a redirect from another site's link, a strict cookie would not be sent.
        (REFRESH, format!("0; url={onward}")),
        (CACHE_CONTROL, "no-store".to_owned()),
    ]);
    (headers, Html("<!doctype html><title>agent-simulator</title>Signing in…")).into_response()
}
