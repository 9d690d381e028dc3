//! The server's life: from a bound port until it is closed.

use std::time::Duration;

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use sim_engine::Engine;
use sim_model::Result;
use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use crate::guard::Peer;
use crate::router::router;
use crate::usage::Usage;
use crate::{Access, Listener};

/// Enough for 60 JPEGs a second over a round trip of 50 ms.
const SEND_BUFFER_BYTES: usize = 128 * 1024;
/// For the client that started the server to arrive.
const FIRST_CLIENT_WAIT: Duration = Duration::from_secs(30);
/// For a page that is reloading to come back.
const LAST_CLIENT_GRACE: Duration = Duration::from_secs(2);
/// For answers that are ready to be sent. A stream may never end.
const LAST_ANSWERS: Duration = Duration::from_millis(500);

/// Stops listening when it is dropped. Closing the engine is its owner's job.
pub struct Server {
    usage: Usage,
    tasks: TaskTracker,
    closing: DropGuard,
}

impl Server {
    pub fn start(listener: Listener, engine: Engine, access: Access) -> Result<Self> {
        access.check_for(listener.address.ip())?;
        let closing = CancellationToken::new();
        let usage = Usage::default();
        let service = router(engine, access, usage.clone(), closing.clone())
            .into_make_service_with_connect_info::<Peer>();
        let tasks = TaskTracker::new();
        for socket in listener.sockets {
            let serving = axum::serve(socket, service.clone())
                .with_graceful_shutdown(closing.clone().cancelled_owned());
            tasks.spawn(serving.into_future());
        }
        Ok(Self { usage, tasks, closing: closing.drop_guard() })
    }

    /// Stops listening, and lets the last answers go out.
    pub async fn close(self) {
        drop(self.closing);
        self.tasks.close();
        let _ = tokio::time::timeout(LAST_ANSWERS, self.tasks.wait()).await;
    }

    /// Resolves once its last client has gone.
    pub async fn unused(&self) {
        self.usage.ended(FIRST_CLIENT_WAIT, LAST_CLIENT_GRACE).await;
    }
}

/// Runs once for each connection, as it is accepted.
impl Connected<IncomingStream<'_, TcpListener>> for Peer {
    fn connect_info(incoming: IncomingStream<'_, TcpListener>) -> Self {
        keep_live(incoming.io());
        Self::new(*incoming.remote_addr(), incoming.io().local_addr().ok())
    }
}

/// A connection that refuses these options still works, only with more delay.
fn keep_live(connection: &TcpStream) {
    // Nagle's algorithm would hold back the tail of each frame.
    let _ = connection.set_nodelay(true);
    // Left to grow, the buffer takes megabytes of frames that a slow viewer ought to skip.
    let _ = SockRef::from(connection).set_send_buffer_size(SEND_BUFFER_BYTES);
}
