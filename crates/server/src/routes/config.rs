//! `/api/config`: the device, its capture settings, and where its pictures are.

use axum::Json;
use axum::http::HeaderMap;
use axum::http::header::HOST;
use sim_engine::StreamConfig;

use super::Onlooker;
use crate::failure::Failure;

pub(crate) async fn get(
    Onlooker(client): Onlooker,
    headers: HeaderMap,
) -> Result<Json<StreamConfig>, Failure> {
    // The name that this caller used, so that the URLs work through a tunnel too.
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    Ok(Json(client.session().await?.stream_config(host)))
}
