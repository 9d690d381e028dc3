//! `/api/tree`: the accessibility tree in the shape of `axe describe-ui`. Failures are plain text.

use axum::Json;
use axum::http::StatusCode;
use serde_json::Value;
use sim_model::ErrorCode;

use super::Onlooker;

pub(crate) async fn get(Onlooker(client): Onlooker) -> Result<Json<Value>, (StatusCode, String)> {
    let reply = client.call("tree", Value::Null).await.map_err(|error| {
        let status = match error.code {
            ErrorCode::NotFound | ErrorCode::DeviceLost => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::BAD_GATEWAY,
        };
        (status, error.to_string())
    })?;
    Ok(Json(reply.data))
}
