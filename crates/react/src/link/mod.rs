//! The three ways into an app. Each carries the same requests to the same inspector script.

pub mod bridge;
pub mod page;
pub mod proxy;

use std::future::ready;
use std::sync::Arc;

use async_trait::async_trait;
use futures::{Sink, Stream, StreamExt, stream};
use serde_json::Value;
use sim_model::{AppEvent, Error, Result};
use sim_runtime::notice::COMMIT_BINDING;
use sim_runtime::{BindingCall, Connection};

use crate::protocol::expression;

#[async_trait]
pub trait Link: Send + Sync {
    /// The inspector's reply to a request; both are JSON.
    async fn ask(&self, request: &str) -> Result<String>;

    fn is_open(&self) -> bool;
}

/// What a link says without being asked.
#[derive(Debug, Clone)]
pub enum LinkEvent {
    /// React committed in this run, or a new run began.
    Commit {
        run: String,
    },
    App(AppEvent),
    Opened,
    Closed,
}

/// Where a link delivers its events.
pub type Notify = Arc<dyn Fn(LinkEvent) + Send + Sync>;

/// A connection to a native app, and the task that carries it until the socket closes.
fn connect_native(
    incoming: impl Stream<Item = String>,
    outgoing: impl Sink<String>,
    notify: Notify,
) -> (Arc<Connection>, impl Future<Output = ()>) {
    let gone = Error::failed("the app disconnected", "Try again once it has started.");
    let incoming = incoming.map(Ok).chain(stream::once(ready(Err(gone))));
    let (connection, carrying) = Connection::over(incoming, outgoing);
    let (of_events, of_commits) = (notify.clone(), notify);
    sim_runtime::follow_events(&connection, None, move |event| of_events(LinkEvent::App(event)));
    connection.listen("Runtime.bindingCalled", move |BindingCall { name, payload }| {
        if name == COMMIT_BINDING {
            of_commits(LinkEvent::Commit { run: payload });
        }
        true
    });
    (connection, carrying)
}

/// Asks through a debugger, installing the inspector first if a reload has removed it.
async fn ask_by_evaluating<Evaluation: Future<Output = Result<Value>>>(
    request: &str,
    evaluate: impl Fn(String) -> Evaluation,
) -> Result<String> {
    let asking = expression(request);
    if let Value::String(reply) = evaluate(asking.clone()).await? {
        return Ok(reply);
    }
    match evaluate(format!("{};\n{asking}", sim_scripts::INSPECTOR)).await? {
        Value::String(reply) => Ok(reply),
        _ => Err(Error::failed("the inspector did not start in the app", "Reload the app.")),
    }
}
