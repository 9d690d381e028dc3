//! Keeps tool calls in the order that they were read. rmcp gives each its own task, and tasks start
//! in any order, so a call takes its place in line here, before it has one.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use rmcp::RoleServer;
use rmcp::model::{ClientRequest, JsonRpcMessage};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::task::coop::unconstrained;

/// Resolves when the earlier calls are done. Later ones wait until its result is dropped.
pub(super) type Place = Shared<BoxFuture<'static, Arc<OwnedMutexGuard<()>>>>;

pub(super) struct InOrder<T> {
    transport: T,
    line: Arc<Mutex<()>>,
}

impl<T> InOrder<T> {
    pub fn new(transport: T) -> Self {
        Self { transport, line: Arc::default() }
    }

    fn line_up(&self) -> Place {
        let place = unconstrained(self.line.clone().lock_owned()).map(Arc::new).boxed().shared();
        // The first poll joins the lock's queue, which is fair.
        let _ = place.clone().now_or_never();
        place
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for InOrder<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.transport.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let mut message = self.transport.receive().await;
        if let Some(JsonRpcMessage::Request(request)) = &mut message
            && let ClientRequest::CallToolRequest(call) = &mut request.request
        {
            call.extensions.insert(self.line_up());
        }
        message
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.transport.close().await
    }
}
