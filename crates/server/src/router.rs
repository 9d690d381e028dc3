//! Every path that the server answers. A path that is not named here is a page of the studio.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{any, get, post};
use axum::{Router, middleware};
use sim_engine::Engine;
use sim_model::limits;
use tokio_util::sync::CancellationToken;

use crate::callers::Callers;
use crate::guard::guard;
use crate::routes::{actions, bridge, config, openapi, recording, screen, source, tree};
use crate::usage::{self, LEASE_PATH, Usage};
use crate::viewer::upgrade;
use crate::{Access, mcp};

/// The in-app bridge's socket, from which nothing can drive a device or read a file.
pub(crate) const BRIDGE_PATH: &str = "/bridge";

#[derive(Clone)]
pub(crate) struct App {
    pub engine: Engine,
    pub callers: Arc<Callers>,
    pub usage: Usage,
    /// Ends the responses that would otherwise go on for ever.
    pub closing: CancellationToken,
}

pub(crate) fn router(
    engine: Engine,
    access: Access,
    usage: Usage,
    closing: CancellationToken,
) -> Router {
    let callers = Arc::new(Callers::new(engine.clone()));
    let mcp = mcp::http_service(engine.clone(), callers.clone(), usage.clone(), closing.clone());
    Router::new()
        .route("/health", get("ok"))
        .route("/api/actions/{name}", post(actions::call))
        .route("/api/config", get(config::get))
        .route(LEASE_PATH, get(usage::lease))
        .route("/api/openapi.json", get(openapi::get))
        .route("/api/recording.mp4", get(recording::get))
        .route("/api/source", get(source::get))
        .route("/api/tree", get(tree::get))
        .route("/api/{*unknown}", any(actions::unknown_route))
        .route(BRIDGE_PATH, get(bridge::upgrade))
        .route("/snapshot.jpg", get(screen::snapshot))
        .route("/stream.h264", get(upgrade::simstream))
        .route("/stream.mjpeg", get(screen::mjpeg))
        .route_service("/mcp", mcp)
        // MCP hosts look here for OAuth, and would choke on the studio's page.
        .route("/.well-known/{*unknown}", any(actions::unknown_route))
        .fallback(upgrade::socket_or_page)
        .with_state(App { engine, callers, usage: usage.clone(), closing })
        .layer(middleware::from_fn_with_state(usage, usage::count))
        .layer(DefaultBodyLimit::max(limits::REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::new(access), guard))
}

/// Whether a link may lead here: loading it shows the studio, and does nothing else.
pub(crate) fn is_page(path: &str) -> bool {
    matches!(path, "/" | "/classic" | "/classic/")
}
