//! A client of the DevTools protocol, over any stream of messages. Listeners see an event before
//! any later answer is delivered, and every call ends, by a deadline if need be.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::{Sink, SinkExt, Stream, StreamExt};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sim_model::json::well_formed;
use sim_model::{Error, Result};
use tokio::sync::{mpsc, oneshot, watch};

type CommandResult = std::result::Result<Box<RawValue>, String>;
/// Returns whether it wants to hear more.
type Listener = Box<dyn FnMut(&str) -> bool + Send>;

pub struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    last_id: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<CommandResult>>>,
    listeners: Mutex<HashMap<&'static str, Vec<Listener>>>,
    loss: watch::Sender<Option<Error>>,
}

#[derive(Deserialize)]
struct Incoming<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    result: Option<Box<RawValue>>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

/// The app has called a function that `Runtime.addBinding` defined.
#[derive(Deserialize)]
pub struct BindingCall {
    pub name: String,
    pub payload: String,
}

/// Ends the connection when its task does, also if that is dropped.
struct Ending(Arc<Connection>);

impl Drop for Ending {
    fn drop(&mut self) {
        self.0.lose(Error::failed("the connection to the app was closed", "Try again."));
        // Listeners hold senders, and dropping those ends the streams that they feed.
        let listeners = std::mem::take(&mut *self.0.listeners.lock());
        drop(listeners);
    }
}

impl Connection {
    /// With it comes the task that carries its messages, until `incoming` gives the reason for its
    /// end. Every call then fails with that.
    pub fn over(
        incoming: impl Stream<Item = Result<String>>,
        outgoing: impl Sink<String>,
    ) -> (Arc<Self>, impl Future<Output = ()>) {
        let (sender, mut queued) = mpsc::unbounded_channel();
        let connection = Arc::new(Self {
            outgoing: sender,
            last_id: AtomicU64::new(0),
            waiting: Mutex::default(),
            listeners: Mutex::default(),
            loss: watch::Sender::new(None),
        });
        // One writer, so that a cancelled call cannot leave half a message behind.
        let writing = async move {
            let mut outgoing = pin!(outgoing);
            while let Some(message) = queued.recv().await
                && outgoing.send(message).await.is_ok()
            {}
            std::future::pending().await
        };
        let ending = Ending(Arc::clone(&connection));
        let reading = async move {
            let (mut incoming, ending) = (pin!(incoming), ending);
            while let Some(message) = incoming.next().await {
                match message {
                    Ok(message) => ending.0.deliver(&message),
                    Err(reason) => return ending.0.lose(reason),
                }
            }
        };
        (connection, async {
            tokio::select! { () = reading => {}, () = writing => {} }
        })
    }

    fn deliver(&self, message: &str) {
        let message = well_formed(message);
        let Ok(message) = serde_json::from_str::<Incoming>(&message) else {
            return tracing::debug!("a message was not CDP");
        };
        if let Some(caller) = message.id.and_then(|id| self.waiting.lock().remove(&id)) {
            let refusal = || message.error.map(|error| error.message).unwrap_or_default();
            let _ = caller.send(message.result.ok_or_else(refusal));
        } else if let Some(method) = message.method
            && let Some(listeners) = self.listeners.lock().get_mut(method)
        {
            let params = message.params.map_or("{}", RawValue::get);
            listeners.retain_mut(|listener| listener(params));
        }
    }

    /// Calls `listener` for each such event until it returns false. It runs on the reading task,
    /// so it must be quick, and must not add listeners.
    pub fn listen<T: DeserializeOwned>(
        &self,
        event: &'static str,
        mut listener: impl FnMut(T) -> bool + Send + 'static,
    ) {
        let parsing = move |params: &str| match serde_json::from_str(params) {
            Ok(params) => listener(params),
            Err(cause) => {
                tracing::debug!(event, %cause, "an event could not be read");
                true
            }
        };
        let mut listeners = self.listeners.lock();
        if self.loss.borrow().is_none() {
            listeners.entry(event).or_default().push(Box::new(parsing));
        }
    }

    /// Sends a command whose answer does not matter. `session` is `None` for the peer itself.
    pub fn send(&self, session: Option<&str>, method: &str, params: Value) {
        self.write(self.next_id(), session, method, params);
    }

    /// The command is sent at once, so calls arrive in order however they are awaited.
    pub fn call<T: DeserializeOwned>(
        self: &Arc<Self>,
        session: Option<&str>,
        method: &'static str,
        params: Value,
        deadline: Duration,
    ) -> impl Future<Output = Result<T>> + use<T> {
        let (id, (caller, answer)) = (self.next_id(), oneshot::channel());
        let mut waiting = self.waiting.lock();
        waiting.retain(|_, caller| !caller.is_closed());
        waiting.insert(id, caller);
        self.write(id, session, method, params);
        let connection = Arc::clone(self);
        async move {
            let answer = tokio::select! {
                biased;
                Ok(answer) = answer => answer,
                loss = connection.lost() => return Err(loss),
                () = tokio::time::sleep(deadline) => return Err(unanswered(method, deadline)),
            };
            let parse = |result: Box<RawValue>| {
                serde_json::from_str(result.get()).map_err(|cause| cause.to_string())
            };
            answer.and_then(parse).map_err(|cause| {
                Error::failed(format!("{method} failed: {cause}"), "Try again, or reload the app.")
            })
        }
    }

    fn next_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn write(&self, id: u64, session: Option<&str>, method: &str, params: Value) {
        if self.is_lost() && session.is_some() {
            return;
        }
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if let Some(session) = session {
            message["sessionId"] = session.into();
        }
        // If the peer has gone, the reader reports it.
        let _ = self.outgoing.send(message.to_string());
    }

    /// Fails every call from now on. The first reason is the one that is kept.
    pub fn lose(&self, reason: Error) {
        self.loss.send_modify(|loss| _ = loss.get_or_insert(reason));
    }

    pub fn is_lost(&self) -> bool {
        self.loss.borrow().is_some()
    }

    pub async fn lost(&self) -> Error {
        let mut loss = self.loss.subscribe();
        loop {
            if let Some(error) = loss.borrow_and_update().clone() {
                return error;
            }
            let _ = loss.changed().await;
        }
    }
}

pub fn unanswered(what: &str, deadline: Duration) -> Error {
    Error::timeout(
        format!("the page did not answer {what} within {deadline:?}"),
        "It may be loading, or stuck in a loop. Try again, or reload the app.",
    )
}
