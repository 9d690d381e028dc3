//! A tab: commands for it, scripts in it, and whether it is loading.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use sim_model::{Error, ErrorCode, Result};
use sim_runtime::{Connection, unanswered};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep};

use crate::pipe::{DEADLINE, lost};
use crate::question::Question;
use crate::responsiveness::Responsiveness;

/// Metro can take this long over its first bundle.
pub(crate) const LOAD_DEADLINE: Duration = Duration::from_secs(180);
/// Names our scripts in stack traces, so that their frames can be left out.
pub(crate) const OWN_SCRIPT_URL: &str = "agent-simulator://page";
/// Chrome gives every refusal the same code, so only its words tell this one.
const BETWEEN_DOCUMENTS: &str = "Not attached to an active page";

#[derive(Clone)]
pub(crate) struct Tab {
    pub connection: Arc<Connection>,
    /// Also the id of its top frame.
    pub target: Arc<str>,
    pub session: Arc<str>,
    load: watch::Sender<Load>,
    new_document: Arc<Notify>,
    pub question: watch::Sender<Option<Question>>,
    pub responsiveness: Arc<Mutex<Responsiveness>>,
    pub leaving: Arc<AtomicBool>,
    /// The id of the script that a caller last preloaded.
    pub preloaded: Arc<Mutex<Option<Value>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Load {
    /// The old document is still there, while the server is asked for the next.
    Requested,
    Parsing,
    Done,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameEvent {
    frame_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluation {
    result: Returned,
    exception_details: Option<Value>,
}

#[derive(Deserialize)]
struct Returned {
    #[serde(default)]
    value: Value,
    description: Option<String>,
}

impl Tab {
    /// The app's tab.
    pub async fn open(connection: Arc<Connection>) -> Result<Self> {
        let tab = Self::create(connection, json!({ "url": "about:blank" })).await?;
        tab.watch_life();
        Ok(tab)
    }

    /// A tab in a window of its own, which leaves the app's in front. It reports no events.
    pub async fn blank(connection: Arc<Connection>) -> Result<Self> {
        Self::create(connection, json!({ "url": "about:blank", "newWindow": true })).await
    }

    async fn create(connection: Arc<Connection>, target: Value) -> Result<Self> {
        let browser =
            async |method, params| connection.call::<Value>(None, method, params, DEADLINE).await;
        let text = |value: &Value| Arc::from(value.as_str().unwrap_or_default());
        let created = browser("Target.createTarget", target).await?;
        let attach = json!({ "targetId": created["targetId"], "flatten": true });
        let attached = browser("Target.attachToTarget", attach).await?;
        Ok(Self {
            target: text(&created["targetId"]),
            session: text(&attached["sessionId"]),
            load: watch::Sender::new(Load::Done),
            new_document: Arc::default(),
            question: watch::Sender::new(None),
            responsiveness: Arc::default(),
            leaving: Arc::default(),
            preloaded: Arc::default(),
            connection,
        })
    }

    fn watch_life(&self) {
        self.on("Target.detachedFromTarget", |tab, event: Value| {
            if event["sessionId"] == *tab.session {
                tab.connection.lose(lost("the page was closed"));
            }
        });
        for (event, is_loading) in
            [("Page.frameStartedLoading", true), ("Page.frameStoppedLoading", false)]
        {
            self.on(event, move |tab, FrameEvent { frame_id }| {
                if *frame_id == *tab.target {
                    tab.expect_load(is_loading);
                }
            });
        }
        self.on("Page.frameNavigated", |tab, event: Value| {
            if event["frame"]["id"] == *tab.target {
                if tab.is_loading() {
                    tab.load.send_replace(Load::Parsing);
                }
                tab.leaving.store(false, Ordering::Relaxed);
                tab.responsiveness.lock().excuse();
                tab.new_document.notify_waiters();
            }
        });
        // The app's scripts have run by now, and one slow image should not hold everything up.
        self.on("Page.domContentEventFired", |tab, _: IgnoredAny| tab.expect_load(false));
    }

    /// Calls `handler` for each such event for as long as the browser runs.
    pub fn on<T: DeserializeOwned>(
        &self,
        event: &'static str,
        mut handler: impl FnMut(&Self, T) + Send + 'static,
    ) {
        let tab = self.clone();
        self.connection.listen(event, move |params| {
            handler(&tab, params);
            true
        });
    }

    pub fn send(&self, method: &str, params: Value) {
        self.connection.send(Some(&self.session), method, params);
    }

    /// Sent at once, however it is awaited.
    pub fn call<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
        deadline: Duration,
    ) -> impl Future<Output = Result<T>> + use<T> {
        self.connection.call(Some(&self.session), method, params, deadline)
    }

    /// A command that Chrome turns away between two documents was not begun, so it is sent again.
    pub async fn ask<T: DeserializeOwned>(&self, method: &'static str, params: Value) -> Result<T> {
        const PAUSE: Duration = Duration::from_millis(20);
        let deadline = Instant::now() + DEADLINE;
        let is_early =
            |error: &Error| error.message.ends_with(BETWEEN_DOCUMENTS) && Instant::now() < deadline;
        loop {
            match self.call(method, params.clone(), DEADLINE).await {
                Err(error) if is_early(&error) => {}
                outcome => return outcome,
            }
            sleep(PAUSE).await;
        }
    }

    pub async fn run(&self, method: &'static str, params: Value) -> Result<()> {
        self.ask(method, params).await.map(|IgnoredAny| ())
    }

    /// Sends input at once. Unless Chrome refuses it, input that fails may have reached the page.
    /// Input that raises a question has arrived, though Chrome confirms it only after the answer.
    pub fn input(
        &self,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<()>> + use<> {
        self.input_within(DEADLINE, method, params)
    }

    pub fn input_within(
        &self,
        deadline: Duration,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<()>> + use<> {
        let was_lost = self.connection.is_lost();
        let (answer, tab) = (self.call(method, params, deadline), self.clone());
        async move {
            let answer = async { answer.await.map(|IgnoredAny| ()) };
            tab.until_asked(answer).await.map_err(|error| match error.code {
                ErrorCode::Timeout | ErrorCode::DeviceLost if !was_lost => error.after_input(),
                _ => error,
            })
        }
    }

    pub async fn run_on_browser(&self, method: &'static str, params: Value) -> Result<()> {
        self.connection.call(None, method, params, DEADLINE).await.map(|IgnoredAny| ())
    }

    pub async fn evaluate(&self, expression: &str, deadline: Duration) -> Result<Value> {
        let params =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let Evaluation { result, exception_details } = tokio::select! {
            biased;
            question = self.asked() => Err(question.refusal()),
            answer = async { self.call("Runtime.evaluate", params, deadline).await } => answer,
            // This waits to its deadline, but later calls can then know how long the page has hung.
            () = self.silent_for(Duration::MAX) => Err(unanswered("a script", deadline)),
        }?;
        if exception_details.is_none() {
            return Ok(result.value);
        }
        let thrown = result.description.unwrap_or_else(|| result.value.to_string());
        Err(Error::failed("a script failed in the page", "Check the app's log, or reload the app.")
            .with_evidence(thrown.lines().take(3)))
    }

    /// For scripts that can safely run twice: a navigation that cuts one short makes it run again.
    pub async fn query<T: DeserializeOwned>(&self, expression: &str) -> Result<T> {
        const ATTEMPTS: u32 = 3;
        const PAUSE: Duration = Duration::from_millis(50);
        let mut attempt = 1;
        let value = loop {
            match self.unless_blocked(self.evaluate(expression, DEADLINE)).await {
                Err(error) if error.code == ErrorCode::Failed && attempt < ATTEMPTS => attempt += 1,
                outcome => break outcome?,
            }
            sleep(PAUSE).await;
        };
        serde_json::from_value(value).map_err(unreadable)
    }

    /// Gives its id.
    pub async fn add_script(&self, script: &str) -> Result<Value> {
        let params = json!({ "source": script, "runImmediately": true });
        self.ask("Page.addScriptToEvaluateOnNewDocument", params).await
    }

    /// Counts from this call, not from the first poll.
    pub fn next_document(&self) -> impl Future<Output = ()> + use<> {
        Arc::clone(&self.new_document).notified_owned()
    }

    pub fn is_loading(&self) -> bool {
        *self.load.borrow() != Load::Done
    }

    pub fn is_between_documents(&self) -> bool {
        *self.load.borrow() == Load::Requested
    }

    pub fn expect_load(&self, is_loading: bool) {
        self.load.send_replace(if is_loading { Load::Requested } else { Load::Done });
    }

    /// Whether the document's scripts had run by `deadline`.
    pub async fn loaded_by(&self, deadline: Instant) -> Result<bool> {
        let mut load = self.load.subscribe();
        tokio::select! {
            _ = load.wait_for(|load| *load == Load::Done) => Ok(true),
            () = tokio::time::sleep_until(deadline) => Ok(false),
            loss = self.connection.lost() => Err(loss),
        }
    }
}

pub(crate) fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("the page's answer could not be read: {cause}"), "Reload the app.")
}
