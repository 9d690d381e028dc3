//! The way in through the npm package. An app can only answer look_ups and report its log:
//! nothing that it sends drives a device or reads a file.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::{Sink, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use sim_device::Platform;
use sim_model::Result;
use tokio::sync::mpsc;

use super::calls::Calls;
use super::{Link, Notice, Notify};

const HELLO_LIMIT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(tag = "type", rename = "hello")]
pub struct Hello {
    pub version: u32,
    pub platform: Option<Platform>,
}

#[derive(Deserialize)]
struct BridgeReply {
    id: u64,
    reply: Box<RawValue>,
}

pub async fn hello(incoming: &mut (impl Stream<Item = String> + Unpin)) -> Option<Hello> {
    serde_json::from_str(&tokio::time::timeout(HELLO_LIMIT, incoming.next()).await.ok()??).ok()
}

pub struct BridgeLink(Calls<String>);

impl BridgeLink {
    pub fn new() -> (Arc<Self>, mpsc::Receiver<String>) {
        let (calls, requests) = Calls::new();
        (Arc::new(Self(calls)), requests)
    }

    /// Returns when the socket closes.
    pub async fn carry(
        &self,
        mut requests: mpsc::Receiver<String>,
        mut incoming: impl Stream<Item = String> + Unpin,
        mut outgoing: impl Sink<String> + Unpin,
        notify: &Notify,
    ) {
        loop {
            tokio::select! {
                Some(request) = requests.recv() => if outgoing.send(request).await.is_err() { return },
                text = incoming.next() => match text {
                    Some(text) => self.receive(&text, notify),
                    None => return,
                },
            }
        }
    }

    fn receive(&self, text: &str, notify: &Notify) {
        match serde_json::from_str(text) {
            Ok(BridgeReply { id, reply }) => self.0.answer(id, Box::<str>::from(reply).into()),
            Err(_) => Notice::parse(text).into_iter().for_each(notify),
        }
    }
}

#[async_trait]
impl Link for BridgeLink {
    async fn ask(&self, request: &str) -> Result<String> {
        self.0.call(|id| json!({ "id": id, "request": request }).to_string()).await
    }

    fn is_open(&self) -> bool {
        self.0.is_open()
    }
}
