//! Decides who may reach the server. Every request passes here, WebSocket upgrades included, so
//! no route needs a check of its own.

mod peer;
mod sign_in;
mod token;

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
pub(crate) use peer::Peer;
use sim_model::{Error, limits};
pub use token::Token;
use url::Url;

use crate::failure::Failure;
use crate::router::{BRIDGE_PATH, is_page};

/// A webview is a frame inside VS Code's own window, and every ancestor must be allowed.
const EDITOR_FRAMES: &str = "vscode-webview: vscode-file:";
const PAGE_POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data: blob:; media-src 'self' blob:; font-src 'self' data:; \
    object-src 'none'; base-uri 'none'";

#[derive(Debug, Clone, Default)]
pub struct Access {
    pub token: Option<Token>,
    /// Where there is no token, this shows that a request is the user's without asking the system.
    pub owner_key: Option<Token>,
    /// Other sites that may frame the studio and call the server, as `scheme://host[:port]`.
    pub allowed_origins: Vec<String>,
}

pub(crate) async fn guard(
    State(access): State<Arc<Access>>,
    ConnectInfo(peer): ConnectInfo<Peer>,
    request: Request,
    next: Next,
) -> Response {
    // The query is left out, since it may hold the token.
    tracing::debug!(method = %request.method(), path = request.uri().path(), "request");
    let guest = access.guest_origin(request.headers());
    let mut response = match access.intercept(&request, guest.is_some()) {
        Ok(None) if access.has_credentials(&request) => next.run(request).await,
        Ok(None) => match check_user(&peer).await {
            Ok(()) => next.run(request).await,
            Err(refusal) => refusal.into_response(),
        },
        Ok(Some(response)) => response,
        Err(refusal) => refusal.into_response(),
    };
    access.protect(response.headers_mut(), guest);
    response
}

impl Access {
    /// Refuses to face a network without a token.
    pub fn check_for(&self, host: IpAddr) -> Result<(), Error> {
        if host.is_loopback() || self.token.is_some() {
            return Ok(());
        }
        Err(Error::invalid(
            format!("listening on {host} would let other computers drive the device"),
            "Add --token, or set AGENT_SIM_TOKEN; `openssl rand -hex 16` makes a good one.",
        ))
    }

    fn guest_origin(&self, headers: &HeaderMap) -> Option<HeaderValue> {
        let allowed = |origin: &&HeaderValue| self.allowed_origins.iter().any(|it| it == *origin);
        headers.get(header::ORIGIN).filter(allowed).cloned()
    }

    /// Refuses the request, answers it here, or lets it through with `None`.
    fn intercept(&self, request: &Request, is_guest: bool) -> Result<Option<Response>, Failure> {
        let host = self.checked_host(request)?;
        if !is_guest {
            check_site(request, &host)?;
        } else if request.method() == Method::OPTIONS {
            // A browser's preflight carries no credentials.
            return Ok(Some(preflight()));
        }
        if let Some(token) = &self.token {
            if !token.is_offered_by(request, sign_in::COOKIE_NAME) {
                return Err(unauthorised());
            }
            if opens_page(request) && token.is_in_query(request.uri()) {
                return Ok(Some(sign_in::response(token, request.uri(), host.port_u16())));
            }
        }
        let length = text(request, "content-length").and_then(|it| it.parse::<usize>().ok());
        if length.is_some_and(|bytes| bytes > limits::REQUEST_BYTES) {
            return Err(Failure::too_large());
        }
        Ok(None)
    }

    /// For a request that [`Self::intercept`] let through, and so has any token that is needed.
    fn has_credentials(&self, request: &Request) -> bool {
        let is_offered = |key: &Token| key.is_offered_by(request, sign_in::COOKIE_NAME);
        self.token.is_some() || self.owner_key.as_ref().is_some_and(is_offered)
    }

    /// A site can point its own name at this computer, so without a token only local names pass.
    fn checked_host(&self, request: &Request) -> Result<Authority, Failure> {
        let named = text(request, "host").unwrap_or_default();
        let accepted = |host: &Authority| {
            self.token.is_some()
                || is_loopback(host.host())
                // An Android emulator knows this computer as 10.0.2.2.
                || (request.uri().path() == BRIDGE_PATH && address(host.host()).is_some())
        };
        named.parse().ok().filter(accepted).ok_or_else(|| {
            forbidden(
                format!("this server does not answer to the name {named:?}"),
                "Use localhost or 127.0.0.1, or start the server with --token.",
            )
        })
    }

    fn protect(&self, headers: &mut HeaderMap, guest: Option<HeaderValue>) {
        let guests = self.allowed_origins.join(" ");
        let policy = format!("{PAGE_POLICY}; frame-ancestors 'self' {EDITOR_FRAMES} {guests}");
        let closed = HeaderValue::from_static("default-src 'none'; frame-ancestors 'none'");
        let policy = HeaderValue::from_str(policy.trim_end()).unwrap_or(closed);
        headers.insert(header::CONTENT_SECURITY_POLICY, policy);
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
        headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
        if let Some(origin) = guest {
            headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*"));
        }
    }
}

/// Every account on a computer can reach its loopback ports.
async fn check_user(peer: &Peer) -> Result<(), Failure> {
    let message = match peer.is_own_user().await {
        Ok(true) => return Ok(()),
        Ok(false) => "this server answers only programs of the user who started it".to_owned(),
        Err(cause) => format!("this server cannot tell which user is calling: {cause}"),
    };
    Err(forbidden(message, "Call it as that user, or start it with a token in AGENT_SIM_TOKEN."))
}

/// Refuses what a page on another site makes the user's browser send.
fn check_site(request: &Request, host: &Authority) -> Result<(), Failure> {
    let is_own = match request.headers().get(header::ORIGIN) {
        Some(origin) => {
            let origin = origin.to_str().ok().and_then(|origin| Url::parse(origin).ok());
            origin.is_some_and(|origin| {
                let is_local_app = request.uri().path() == BRIDGE_PATH
                    && origin.host_str().is_some_and(is_loopback);
                is_local_app || is_origin_of(&origin, host)
            })
        }
        // Images and links carry no Origin. A link may lead to the studio, and nowhere else.
        None => text(request, "sec-fetch-site") != Some("cross-site") || opens_page(request),
    };
    if is_own {
        return Ok(());
    }
    Err(forbidden(
        "requests from other sites are refused",
        "If that site is yours, start the server with --allow-origin ORIGIN.",
    ))
}

fn is_origin_of(origin: &Url, host: &Authority) -> bool {
    Url::parse(&format!("{}://{host}", origin.scheme()))
        .is_ok_and(|it| it.origin() == origin.origin())
}

fn opens_page(request: &Request) -> bool {
    request.method() == Method::GET
        && is_page(request.uri().path())
        && text(request, "accept").is_some_and(|kinds| kinds.contains("text/html"))
}

fn text<'a>(request: &'a Request, header: &str) -> Option<&'a str> {
    request.headers().get(header)?.to_str().ok()
}

fn address(host: &str) -> Option<IpAddr> {
    host.trim_start_matches('[').trim_end_matches(']').parse().ok()
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost") || address(host).is_some_and(|it| it.is_loopback())
}

fn preflight() -> Response {
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*, authorization"),
    ];
    (StatusCode::NO_CONTENT, allowed).into_response()
}

fn forbidden(message: impl Into<String>, next_step: &str) -> Failure {
    Failure::new(StatusCode::FORBIDDEN, Error::invalid(message, next_step))
}

fn unauthorised() -> Failure {
    let error = Error::invalid(
        "this server needs its token, and the request had none or a wrong one",
        "Open the sign-in link that the server printed, set AGENT_SIM_TOKEN, \
         or send `Authorization: Bearer TOKEN`.",
    );
    Failure::new(StatusCode::UNAUTHORIZED, error)
}
