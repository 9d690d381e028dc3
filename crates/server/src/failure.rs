//! An error as an HTTP response: a status that fits its code, and `{"error": …}`.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_model::{Error, ErrorCode, limits};

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ErrorBody {
    pub error: Error,
}

pub(crate) struct Failure {
    pub status: StatusCode,
    pub error: Error,
}

impl Failure {
    pub fn new(status: StatusCode, error: Error) -> Self {
        Self { status, error }
    }

    pub fn too_large() -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, request_too_large())
    }
}

pub(crate) fn request_too_large() -> Error {
    let message = format!("the request is larger than {} bytes", limits::REQUEST_BYTES);
    Error::invalid(message, "Send it in parts.")
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.code {
            ErrorCode::Invalid => StatusCode::BAD_REQUEST,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Ambiguous
            | ErrorCode::StaleRef
            | ErrorCode::Covered
            | ErrorCode::Disabled => StatusCode::CONFLICT,
            ErrorCode::Unsupported => StatusCode::NOT_IMPLEMENTED,
            ErrorCode::Failed => StatusCode::BAD_GATEWAY,
            ErrorCode::DeviceLost => StatusCode::SERVICE_UNAVAILABLE,
            ErrorCode::Timeout => StatusCode::GATEWAY_TIMEOUT,
        };
        Self { status, error }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.status, Json(ErrorBody { error: self.error })).into_response()
    }
}
