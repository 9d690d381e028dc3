//! One port for the studio, its WebSocket, the HTTP API and MCP, all behind one guard.
//!
//! [`Server`] serves an engine. [`mcp::serve_stdio`] offers the same tools over any [`Actions`],
//! such as a server in another process.

mod actions;
mod callers;
mod failure;
mod guard;
mod listener;
pub mod mcp;
mod router;
mod routes;
mod server;
mod usage;
mod viewer;

pub use actions::{
    ActionResult, Actions, CALLER_HEADER, Content, DEVICE_HEADER, DeviceHeader, RUN_HEADER,
};
pub use failure::ErrorBody;
pub use guard::{Access, Token};
pub use listener::{Listener, Port};
pub use routes::openapi::{PLAIN_ROUTES, document as openapi_document};
pub use server::Server;
pub use usage::LEASE_PATH;
