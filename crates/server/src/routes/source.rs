//! `/api/source`: the `source` action, which decides what may be read, with lines counted from 0.

use axum::Json;
use axum::http::{StatusCode, Uri};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sim_engine::Client;
use sim_model::{Error, ErrorCode, Result};

use super::{Onlooker, query};

const MOST_CONTEXT: i64 = 80;

#[derive(Deserialize)]
struct Wanted {
    file: String,
    #[serde(default)]
    line: i64,
    context: Option<i64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Refusal {
    error: String,
    code: ErrorCode,
    next_step: String,
}

pub(crate) async fn get(
    Onlooker(client): Onlooker,
    uri: Uri,
) -> Result<Json<Value>, (StatusCode, Json<Refusal>)> {
    window(&client, &uri).await.map(Json).map_err(|Error { code, message, next_step, .. }| {
        let status = match code {
            ErrorCode::Invalid => StatusCode::BAD_REQUEST,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, Json(Refusal { error: message, code, next_step }))
    })
}

async fn window(client: &Client, uri: &Uri) -> Result<Value> {
    let Wanted { file, line, context } = query(uri)?;
    // The action also takes a snapshot's short name, but this route keeps the Node tool's rule.
    if !std::path::Path::new(&file).is_absolute() {
        return Err(Error::invalid("`file` is not an absolute path", "Give its whole path."));
    }
    let line = line.clamp(0, i32::MAX.into()) + 1;
    let context = context.map(|lines| lines.clamp(0, MOST_CONTEXT));
    let input = json!({ "file": file, "line": line, "context": context });
    Ok(client.call("source", input).await?.data)
}
