//! The shared secret. It arrives as a bearer token, in the query, or in the sign-in cookie.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::str::FromStr;

use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, COOKIE};
use axum::http::{HeaderMap, Uri};
use subtle::ConstantTimeEq;

const SHORTEST: usize = 8;
pub(super) const QUERY_NAME: &str = "token";

/// Holds only characters that need no escaping in a URL, a header or a cookie.
#[derive(Clone)]
pub struct Token(String);

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "-._~".contains(c);
        if text.len() >= SHORTEST && text.chars().all(plain) {
            return Ok(Self(text.to_owned()));
        }
        Err(format!(
            "a token is {SHORTEST} or more letters, digits and `-._~`; \
             `openssl rand -hex 16` makes a good one"
        ))
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Token(..)")
    }
}

impl Token {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 16];
        File::open("/dev/urandom")?.read_exact(&mut bytes)?;
        Ok(Self(format!("{:032x}", u128::from_ne_bytes(bytes))))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    fn is(&self, offered: &str) -> bool {
        self.0.as_bytes().ct_eq(offered.as_bytes()).into()
    }

    pub(super) fn is_in_query(&self, uri: &Uri) -> bool {
        url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
            .any(|(name, value)| name == QUERY_NAME && self.is(&value))
    }

    pub(super) fn is_offered_by(&self, request: &Request, cookie_name: &str) -> bool {
        let mut credentials =
            texts(request.headers(), AUTHORIZATION.as_str()).filter_map(|it| it.split_once(' '));
        let mut cookies = texts(request.headers(), COOKIE.as_str())
            .flat_map(|line| line.split(';'))
            .filter_map(|cookie| cookie.trim().split_once('='));
        credentials.any(|(scheme, value)| scheme.eq_ignore_ascii_case("bearer") && self.is(value))
            || cookies.any(|(name, value)| name.starts_with(cookie_name) && self.is(value))
            || self.is_in_query(request.uri())
    }
}

fn texts<'a>(headers: &'a HeaderMap, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok())
}
