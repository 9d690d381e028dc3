//! The server's life: from a bound port until it is closed.

use axum::serve::ListenerExt;
use sim_engine::Engine;
use sim_model::Result;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::router::router;
use crate::{Access, Listener};

/// Stops listening when it is dropped. Closing the engine is its owner's job.
pub struct Server {
    _closing: DropGuard,
}

impl Server {
    pub fn start(listener: Listener, engine: Engine, access: Access) -> Result<Self> {
        access.check_for(listener.address.ip())?;
        let closing = CancellationToken::new();
        // Nagle's algorithm would hold back the tail of each frame.
        let listener = listener.socket.tap_io(|connection| drop(connection.set_nodelay(true)));
        let serving = axum::serve(listener, router(engine, access, closing.clone()))
            .with_graceful_shutdown(closing.clone().cancelled_owned());
        tokio::spawn(serving.into_future());
        Ok(Self { _closing: closing.drop_guard() })
    }
}
