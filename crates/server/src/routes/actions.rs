//! `POST /api/actions/NAME`: any action of the catalogue, with its input as the JSON body.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use axum::Json;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use bytes::Bytes;
use serde_json::Value;
use sim_model::{Error, Result};

use crate::failure::Failure;
use crate::router::App;
use crate::{ActionResult, CALLER_HEADER, DEVICE_HEADER, DeviceHeader, RUN_HEADER};

static RUN: LazyLock<String> =
    LazyLock::new(|| UNIX_EPOCH.elapsed().unwrap_or_default().as_micros().to_string());

pub(crate) async fn call(
    State(app): State<App>,
    Path(name): Path<String>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Failure> {
    let input = parse(&body.map_err(unreadable)?)?;
    let caller = headers.get(CALLER_HEADER).map(|name| String::from_utf8_lossy(name.as_bytes()));
    let client = app.callers.client(caller.as_deref().unwrap_or("http"));
    let earlier = headers.get(DEVICE_HEADER).and_then(|it| DeviceHeader::decode(it.as_bytes()));
    if let Some(device) = earlier.filter(|_| client.choice().is_none()) {
        client.choose(device);
    }
    if headers.get(RUN_HEADER).is_some_and(|run| *run != *RUN) {
        client.distrust_refs();
    }
    let outcome = client.call(&name, input).await;
    let choice = client.choice().map(|device| (DEVICE_HEADER, DeviceHeader::encode(&device)));
    let body = outcome.map(|reply| Json(ActionResult::from(reply))).map_err(Failure::from);
    Ok((AppendHeaders(choice), [(RUN_HEADER, RUN.as_str())], body).into_response())
}

pub(crate) async fn unknown_route(uri: Uri) -> Failure {
    let message = format!("there is no route {}", uri.path());
    Error::not_found(message, "/api/openapi.json lists the routes.").into()
}

fn parse(body: &[u8]) -> Result<Value> {
    // Windows editors put a byte-order mark in the file that `curl -d @file` sends.
    match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body).trim_ascii() {
        [] => Ok(Value::Null),
        json => serde_json::from_slice(json).map_err(|cause| {
            Error::invalid(format!("the body is not JSON: {cause}"), "Send one JSON object.")
        }),
    }
}

fn unreadable(rejection: BytesRejection) -> Failure {
    if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE {
        return Failure::too_large();
    }
    Error::invalid(rejection.body_text(), "Send the request again.").into()
}
