//! The way in through the npm package, which frames its messages as a debugger does. An app can
//! only answer and report its events: nothing that it sends drives a device or reads a file.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::{Sink, Stream, StreamExt};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use sim_device::Platform;
use sim_model::Result;
use sim_runtime::Connection;

use super::{Link, Notify, connect_native};

const HELLO_LIMIT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(tag = "type", rename = "hello")]
pub struct Hello {
    pub version: u32,
    pub platform: Option<Platform>,
}

pub async fn hello(incoming: &mut (impl Stream<Item = String> + Unpin)) -> Option<Hello> {
    serde_json::from_str(&tokio::time::timeout(HELLO_LIMIT, incoming.next()).await.ok()??).ok()
}

pub struct BridgeLink(Arc<Connection>);

impl BridgeLink {
    /// With it comes the task that carries it, which ends when the socket closes.
    pub fn over(
        incoming: impl Stream<Item = String>,
        outgoing: impl Sink<String>,
        notify: Notify,
    ) -> (Arc<Self>, impl Future<Output = ()>) {
        let (connection, carrying) = connect_native(incoming, outgoing, notify);
        (Arc::new(Self(connection)), carrying)
    }
}

#[async_trait]
impl Link for BridgeLink {
    async fn ask(&self, request: &str) -> Result<String> {
        let params = json!({ "request": request });
        let asking = self.0.call::<Box<RawValue>>(None, "Inspector.answer", params, Duration::MAX);
        Ok(Box::<str>::from(asking.await?).into())
    }

    fn is_open(&self) -> bool {
        !self.0.is_lost()
    }
}
