//! The way in through the npm package. An app can only answer questions and report its console:
//! nothing that it sends drives a device or reads a file.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::{Sink, SinkExt, Stream, StreamExt};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use sim_device::Platform;
use sim_model::{LogEntry, LogOrigin, Result};
use tokio::sync::mpsc;

use super::calls::Calls;
use super::{Link, Notice, Notify, log_level};
use crate::parse_stack;

const HELLO_LIMIT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
#[serde(tag = "type", rename = "hello")]
pub struct Hello {
    pub version: u32,
    pub platform: Option<Platform>,
}

/// Not an enum, because serde cannot keep a tagged enum's field as raw JSON.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Message {
    r#type: String,
    id: u64,
    reply: Option<Box<RawValue>>,
    run: String,
    level: String,
    message: String,
    stack: String,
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
                    Some(text) => self.receive(serde_json::from_str(&text).unwrap_or_default(), notify),
                    None => return,
                },
            }
        }
    }

    fn receive(&self, message: Message, notify: &Notify) {
        match (message.r#type.as_str(), message.reply) {
            ("reply", Some(reply)) => self.0.answer(message.id, Box::<str>::from(reply).into()),
            ("commit", _) => notify(Notice::Commit { run: message.run }),
            ("log", _) => {
                let level = log_level(&message.level);
                let entry = LogEntry::now(level, LogOrigin::Console, message.message);
                notify(Notice::Log(LogEntry { stack: parse_stack(&message.stack), ..entry }));
            }
            _ => {}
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
