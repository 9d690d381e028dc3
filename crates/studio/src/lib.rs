//! Serves the built UI. Only names that the build produces are ever looked up: the page, and the
//! files directly under `assets/`.

use std::borrow::Cow;
use std::path::Path;

use axum::Router;
use axum::extract;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::Embed;

/// Names a `dist` folder to serve instead of the embedded one, for working on the UI.
const FOLDER_VARIABLE: &str = "AGENT_SIM_STUDIO_DIR";

#[derive(Embed)]
#[folder = "$OUT_DIR/dist"]
struct Dist;

/// Answers every path, so it belongs last: an unknown one gets the page.
pub fn router() -> Router {
    Router::new()
        .route("/assets/{*name}", get(asset))
        .route("/classic/{*unknown}", get(StatusCode::NOT_FOUND))
        .fallback(get(page))
}

async fn page() -> Response {
    file("index.html", "no-cache").await
}

async fn asset(extract::Path(name): extract::Path<String>) -> Response {
    if name.contains(['/', '\\']) {
        return StatusCode::NOT_FOUND.into_response();
    }
    // An asset's name holds a hash of its content.
    file(&format!("assets/{name}"), "public, max-age=31536000, immutable").await
}

async fn file(path: &str, caching: &'static str) -> Response {
    let content = match std::env::var_os(FOLDER_VARIABLE) {
        Some(folder) => tokio::fs::read(Path::new(&folder).join(path)).await.ok().map(Cow::Owned),
        None => Dist::get(path).map(|file| file.data),
    };
    let Some(content) = content else {
        return StatusCode::NOT_FOUND.into_response();
    };
    ([(header::CONTENT_TYPE, media_type(path)), (header::CACHE_CONTROL, caching)], content)
        .into_response()
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("woff2") => "font/woff2",
        _ => "application/octet-stream",
    }
}
