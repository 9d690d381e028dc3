//! The way into a native app with no set-up: a debugger session through Metro's inspector proxy.
//! It never enables the `Debugger` domain, so it cannot pause the app.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::{SinkExt, StreamExt};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use sim_model::{Error, Result, limits};
use sim_runtime::Connection;
use sim_runtime::notice::{COMMIT_BINDING, NOTICE_BINDING};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tokio_util::task::AbortOnDropHandle;

use super::{Link, LinkEvent, Notify, ask_by_evaluating, connect_native};
use crate::metro::Target;

const CONNECT_LIMIT: Duration = Duration::from_secs(5);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct ProxyLink {
    connection: Arc<Connection>,
    _socket: AbortOnDropHandle<()>,
}

impl ProxyLink {
    pub async fn connect(target: &Target, notify: Notify) -> Result<Self> {
        let socket = open(target).await.map_err(|cause| {
            Error::failed(
                format!("Metro at {} refused a debugger: {cause}", target.authority),
                "Restart Metro, or add withAgentSimulator to metro.config.js.",
            )
        })?;
        let (outgoing, incoming) = socket.split();
        let outgoing =
            outgoing.with(|text: String| ready(Ok::<_, tungstenite::Error>(Message::text(text))));
        let incoming =
            incoming.take_while(|message| ready(message.is_ok())).filter_map(|message| {
                ready(message.ok().filter(Message::is_text).map(|text| text.to_string()))
            });
        let (connection, carrying) = connect_native(incoming, outgoing, notify.clone());
        let of_runs = notify.clone();
        connection.listen("Runtime.executionContextCreated", move |IgnoredAny| {
            of_runs(LinkEvent::Commit { run: String::new() });
            true
        });
        connection.send(None, "Runtime.enable", json!({}));
        for name in [COMMIT_BINDING, NOTICE_BINDING] {
            connection.send(None, "Runtime.addBinding", json!({ "name": name }));
        }
        let task = tokio::spawn(async move {
            carrying.await;
            notify(LinkEvent::Closed);
        });
        Ok(Self { connection, _socket: AbortOnDropHandle::new(task) })
    }

    async fn evaluate(&self, expression: String) -> Result<Value> {
        let params = json!({ "expression": expression, "returnByValue": true });
        let mut answer: Value =
            self.connection.call(None, "Runtime.evaluate", params, Duration::MAX).await?;
        let thrown = &answer["exceptionDetails"];
        if let Some(cause) = thrown["exception"]["description"].as_str().or(thrown["text"].as_str())
        {
            let message = format!("the inspector could not run in the app: {cause}");
            return Err(Error::failed(message, "Reload the app."));
        }
        Ok(answer.pointer_mut("/result/value").map(Value::take).unwrap_or_default())
    }
}

#[async_trait]
impl Link for ProxyLink {
    async fn ask(&self, request: &str) -> Result<String> {
        ask_by_evaluating(request, |script| self.evaluate(script)).await
    }

    fn is_open(&self) -> bool {
        !self.connection.is_lost()
    }
}

async fn open(target: &Target) -> Result<Socket, Box<dyn std::error::Error + Send + Sync>> {
    let request =
        ClientRequestBuilder::new(format!("ws://{}{}", target.authority, target.path).parse()?)
            .with_header("Origin", &target.origin);
    // A reply is JSON inside JSON, which can double its size.
    let largest = Some(2 * limits::TREE_BYTES);
    let config = WebSocketConfig::default().max_message_size(largest).max_frame_size(largest);
    let connecting = connect_async_with_config(request, Some(config), true);
    Ok(tokio::time::timeout(CONNECT_LIMIT, connecting).await??.0)
}
