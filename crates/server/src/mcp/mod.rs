//! The catalogue as MCP tools. This is the only module that knows rmcp.

mod caller;
mod order;
mod progress;
mod selections;
mod tools;

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use sim_engine::Engine;
use sim_model::{Error, Result, limits};
use tokio_util::sync::CancellationToken;
pub use tools::TOOL_PREFIX;
use tools::Tools;

use crate::Actions;
use crate::usage::Usage;

const NAME: &str = "agent-simulator";
/// Beyond the limit for a request, because only a call that was read can be told that it is too big.
const LONGEST_LINE: usize = 16 * limits::REQUEST_BYTES;

/// Serves one agent until stdin closes. Only the catalogue of `engine` is used; `actions` acts.
pub async fn serve_stdio(engine: Engine, actions: Arc<dyn Actions>) -> Result<()> {
    let transport = AsyncRwTransport::new_server(tokio::io::stdin(), tokio::io::stdout())
        .with_max_line_length(LONGEST_LINE);
    let broken = |cause: &dyn std::fmt::Display| {
        Error::failed(
            format!("the MCP session failed: {cause}"),
            "Start this command from an MCP host; docs/agents.md shows how.",
        )
    };
    match Tools::new(engine, actions, Usage::default()).serve(order::InOrder::new(transport)).await
    {
        Ok(session) => session.waiting().await.map(drop).map_err(|cause| broken(&cause)),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(cause) => Err(broken(&cause)),
    }
}

pub(crate) fn http_service(
    engine: Engine,
    actions: Arc<dyn Actions>,
    usage: Usage,
    closing: CancellationToken,
) -> StreamableHttpService<Tools, LocalSessionManager> {
    // The guard has already checked Host and Origin, by rules that know about the token.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_max_request_body_bytes(limits::REQUEST_BYTES)
        .with_cancellation_token(closing);
    let session = move || Ok(Tools::new(engine.clone(), actions.clone(), usage.clone()));
    StreamableHttpService::new(session, Arc::default(), config)
}
