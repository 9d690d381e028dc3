//! The server's life: from a bound port until it is closed.

use axum::serve::ListenerExt;
use sim_engine::Engine;
use sim_model::Result;
use socket2::SockRef;
use tokio::net::TcpStream;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::router::router;
use crate::{Access, Listener};

/// Enough for 60 JPEGs a second over a round trip of 50 ms.
const SEND_BUFFER_BYTES: usize = 128 * 1024;

/// Stops listening when it is dropped. Closing the engine is its owner's job.
pub struct Server {
    _closing: DropGuard,
}

impl Server {
    pub fn start(listener: Listener, engine: Engine, access: Access) -> Result<Self> {
        access.check_for(listener.address.ip())?;
        let closing = CancellationToken::new();
        let router = router(engine, access, closing.clone());
        for socket in listener.sockets {
            let serving = axum::serve(socket.tap_io(keep_live), router.clone())
                .with_graceful_shutdown(closing.clone().cancelled_owned());
            tokio::spawn(serving.into_future());
        }
        Ok(Self { _closing: closing.drop_guard() })
    }
}

/// A connection that refuses these options still works, only with more delay.
fn keep_live(connection: &mut TcpStream) {
    // Nagle's algorithm would hold back the tail of each frame.
    let _ = connection.set_nodelay(true);
    // Left to grow, the buffer takes megabytes of frames that a slow viewer ought to skip.
    let _ = SockRef::from(&*connection).set_send_buffer_size(SEND_BUFFER_BYTES);
}
