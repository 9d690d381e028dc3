//! The DevTools protocol over Chrome's pipe: JSON messages, each ended by a NUL. Listeners see an
//! event before any later answer is delivered, and every call ends, by a deadline if need be.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use futures::StreamExt;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use sim_model::json::well_formed;
use sim_model::{Error, Result, limits};
use tokio::io::AsyncWriteExt;
use tokio::net::unix::pipe;
use tokio::sync::{mpsc, oneshot, watch};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

pub(crate) const DEADLINE: Duration = Duration::from_secs(15);
/// The largest tree, with room for its escaping.
const MESSAGE_BYTES: usize = 4 * limits::TREE_BYTES;
pub(crate) const REOPEN: &str = "Select the device again to open it in a new browser.";

type CommandResult = std::result::Result<Box<RawValue>, String>;
/// Returns whether it wants to hear more.
type Listener = Box<dyn FnMut(&str) -> bool + Send>;

pub(crate) struct Connection {
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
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

impl Connection {
    pub fn open(mut commands: pipe::Sender, messages: pipe::Receiver) -> Arc<Self> {
        let (outgoing, mut queued) = mpsc::unbounded_channel::<Vec<u8>>();
        let connection = Arc::new(Self {
            outgoing,
            last_id: AtomicU64::new(0),
            waiting: Mutex::default(),
            listeners: Mutex::default(),
            loss: watch::Sender::new(None),
        });
        // One writer, so that a cancelled call cannot leave half a message in the pipe.
        tokio::spawn(async move {
            while let Some(message) = queued.recv().await
                && commands.write_all(&message).await.is_ok()
            {}
        });
        tokio::spawn(Arc::clone(&connection).read(messages));
        connection
    }

    async fn read(self: Arc<Self>, messages: pipe::Receiver) {
        let codec = AnyDelimiterCodec::new_with_max_length(vec![0], Vec::new(), MESSAGE_BYTES);
        let mut messages = FramedRead::new(messages, codec);
        let cause = loop {
            match messages.next().await {
                Some(Ok(message)) => self.deliver(&message),
                Some(Err(cause)) => break format!("Chrome's pipe could not be read: {cause}"),
                None => break "Chrome has exited".to_owned(),
            }
        };
        self.lose(&cause);
        // Listeners hold senders, and dropping those ends the streams that they feed.
        let listeners = std::mem::take(&mut *self.listeners.lock());
        drop(listeners);
    }

    fn deliver(&self, message: &[u8]) {
        let message = String::from_utf8_lossy(message);
        let message = well_formed(&message);
        let Ok(message) = serde_json::from_str::<Incoming>(&message) else {
            return tracing::debug!("Chrome sent a message that is not CDP");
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

    /// Sends a command whose answer does not matter. `session` is `None` for the browser itself.
    pub fn send(&self, session: Option<&str>, method: &str, params: Value) {
        self.write(self.next_id(), session, method, params);
    }

    /// The command is sent at once, so calls reach Chrome in order however they are awaited.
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
        let mut bytes = message.to_string().into_bytes();
        bytes.push(0);
        // If Chrome has gone, the reader reports it.
        let _ = self.outgoing.send(bytes);
    }

    /// Fails every call from now on. The first cause is the one that is kept.
    pub fn lose(&self, cause: &str) {
        self.loss.send_modify(|loss| {
            loss.get_or_insert_with(|| Error::device_lost(cause, REOPEN));
        });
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

pub(crate) fn unanswered(what: &str, deadline: Duration) -> Error {
    Error::timeout(
        format!("the page did not answer {what} within {deadline:?}"),
        "It may be loading, or stuck in a loop. Try again, or reload the app.",
    )
}
