//! The way into a native app with no set-up: a debugger session through Metro's inspector proxy.
//! It never enables the `Debugger` domain, so it cannot pause the app.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use sim_model::component::BundleFrame;
use sim_model::json::well_formed;
use sim_model::{Error, LogEntry, LogOrigin, Result, limits};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{ClientRequestBuilder, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tokio_util::task::AbortOnDropHandle;

use super::calls::Calls;
use super::{Link, Notice, Notify, ask_by_evaluating, log_level};
use crate::metro::Target;
use crate::parse_stack;
use crate::protocol::BINDING;

const CONNECT_LIMIT: Duration = Duration::from_secs(5);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct ProxyLink {
    calls: Arc<Calls<Value>>,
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
        let (calls, outgoing) = Calls::new();
        let calls = Arc::new(calls);
        let task = tokio::spawn(carry(socket, outgoing, calls.clone(), notify));
        Ok(Self { calls, _socket: AbortOnDropHandle::new(task) })
    }

    async fn evaluate(&self, expression: String) -> Result<Value> {
        let params = json!({ "expression": expression, "returnByValue": true });
        let call =
            |id| json!({ "id": id, "method": "Runtime.evaluate", "params": params }).to_string();
        let mut answer = self.calls.call(call).await?;
        let thrown = &answer["result"]["exceptionDetails"];
        let causes =
            [&answer["error"]["message"], &thrown["exception"]["description"], &thrown["text"]];
        if let Some(cause) = causes.into_iter().find_map(Value::as_str) {
            let message = format!("the inspector could not run in the app: {cause}");
            return Err(Error::failed(message, "Reload the app."));
        }
        Ok(answer.pointer_mut("/result/result/value").map(Value::take).unwrap_or_default())
    }
}

#[async_trait]
impl Link for ProxyLink {
    async fn ask(&self, request: &str) -> Result<String> {
        ask_by_evaluating(request, |script| self.evaluate(script)).await
    }

    fn is_open(&self) -> bool {
        self.calls.is_open()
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
    let (mut socket, _) = tokio::time::timeout(CONNECT_LIMIT, connecting).await??;
    // Calls count up from 1, so nothing mistakes these answers for its own.
    let enable = json!({ "id": i32::MAX, "method": "Runtime.enable" });
    let bind = json!({ "id": i32::MAX - 1, "method": "Runtime.addBinding", "params": { "name": BINDING } });
    for message in [enable, bind] {
        socket.send(Message::text(message.to_string())).await?;
    }
    Ok(socket)
}

async fn carry(
    mut socket: Socket,
    mut outgoing: mpsc::Receiver<String>,
    calls: Arc<Calls<Value>>,
    notify: Notify,
) {
    loop {
        let text = tokio::select! {
            Some(text) = outgoing.recv() => match socket.send(Message::text(text)).await {
                Ok(()) => continue,
                Err(_) => break,
            },
            message = socket.next() => match message {
                Some(Ok(Message::Text(text))) => text,
                Some(Ok(_)) => continue,
                _ => break,
            },
        };
        let message: Value = serde_json::from_str(&well_formed(&text)).unwrap_or_default();
        match message["id"].as_u64() {
            Some(id) => calls.answer(id, message),
            None => notice_of(&message).into_iter().for_each(&notify),
        }
    }
    drop(outgoing);
    notify(Notice::Closed);
}

fn notice_of(event: &Value) -> Option<Notice> {
    let params = &event["params"];
    match event["method"].as_str()? {
        "Runtime.bindingCalled" if params["name"] == BINDING => {
            Notice::parse(params["payload"].as_str()?)
        }
        "Runtime.executionContextCreated" => Some(Notice::Commit { run: String::new() }),
        "Runtime.consoleAPICalled" => console_notice(params),
        _ => None,
    }
}

fn console_notice(call: &Value) -> Option<Notice> {
    let words: Vec<String> = call["args"].as_array()?.iter().map(described).collect();
    let message = words.join(" ");
    let entry = LogEntry::now(log_level(call["type"].as_str()?), LogOrigin::Console, "");
    // An error's description holds its own stack, which leads to the throw rather than the report.
    let (message, stack) = match message.split_once("\n    at ") {
        Some((text, _)) => (text.to_owned(), parse_stack(&message)),
        None => {
            let frames = call["stackTrace"]["callFrames"].as_array().into_iter().flatten();
            (message, frames.filter_map(call_frame).collect())
        }
    };
    // Enabling the runtime replays what was logged before we came.
    let time_ms =
        call["timestamp"].as_f64().map_or(entry.time_ms, |ms| entry.time_ms.min(ms as u64));
    Some(Notice::log(LogEntry { time_ms, message, ..entry }, stack))
}

/// A logged value, from Hermes's account of it.
fn described(object: &Value) -> String {
    let text = |it: &Value, key: &str| it[key].as_str().unwrap_or("…").to_owned();
    let properties = object["preview"]["properties"].as_array();
    match (&object["value"], object["subtype"].as_str(), properties) {
        _ if object["type"] == "function" => "[function]".to_owned(),
        (Value::String(text), ..) => text.clone(),
        // Hermes writes 2 as 2.000000.
        (Value::Number(number), ..) => number.as_f64().unwrap_or_default().to_string(),
        (Value::Null, Some("array"), Some(items)) => {
            let items: Vec<_> = items.iter().map(|it| text(it, "value")).collect();
            format!("[{}]", items.join(", "))
        }
        (Value::Null, None, Some(properties)) => {
            let pair = |it| format!("{}: {}", text(it, "name"), text(it, "value"));
            format!("{{{}}}", properties.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        (Value::Null, ..) => {
            let names = ["description", "subtype", "type"].map(|key| object[key].as_str());
            names.into_iter().flatten().next().unwrap_or_default().to_owned()
        }
        (value, ..) => value.to_string(),
    }
}

/// The protocol counts lines from 0.
fn call_frame(frame: &Value) -> Option<BundleFrame> {
    let number = |key: &str| u32::try_from(frame[key].as_u64()?).ok();
    Some(BundleFrame {
        file: frame["url"].as_str()?.to_owned(),
        line_number: number("lineNumber")?.checked_add(1)?,
        column: number("columnNumber")?,
        method_name: frame["functionName"].as_str().unwrap_or_default().to_owned(),
    })
}
