//! The browser's one tab: commands for it, scripts in it, and whether it is loading.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use sim_model::{Error, ErrorCode, Result};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};

use crate::cdp::{Connection, DEADLINE};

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
    session: Arc<str>,
    loading: watch::Sender<bool>,
    new_document: Arc<Notify>,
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
    pub async fn open(connection: Arc<Connection>) -> Result<Self> {
        let browser =
            async |method, params| connection.call::<Value>(None, method, params, DEADLINE).await;
        let text = |value: &Value| Arc::from(value.as_str().unwrap_or_default());
        let created = browser("Target.createTarget", json!({ "url": "about:blank" })).await?;
        let attach = json!({ "targetId": created["targetId"], "flatten": true });
        let attached = browser("Target.attachToTarget", attach).await?;
        let tab = Self {
            target: text(&created["targetId"]),
            session: text(&attached["sessionId"]),
            loading: watch::Sender::new(false),
            new_document: Arc::default(),
            connection,
        };
        tab.watch_life();
        Ok(tab)
    }

    fn watch_life(&self) {
        for (event, cause) in [
            ("Inspector.targetCrashed", "the page crashed"),
            ("Target.detachedFromTarget", "the page was closed"),
        ] {
            self.on(event, move |tab, _: IgnoredAny| tab.connection.lose(cause));
        }
        for (event, is_loading) in
            [("Page.frameStartedLoading", true), ("Page.frameStoppedLoading", false)]
        {
            self.on(event, move |tab, FrameEvent { frame_id }| {
                if *frame_id == *tab.target {
                    tab.loading.send_replace(is_loading);
                }
            });
        }
        self.on("Page.frameNavigated", |tab, event: Value| {
            if event["frame"]["id"] == *tab.target {
                tab.new_document.notify_waiters();
            }
        });
        // The app's scripts have run by now, and one slow image should not hold everything up.
        self.on("Page.domContentEventFired", |tab, _: IgnoredAny| {
            tab.loading.send_replace(false);
        });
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

    /// A command that Chrome turns away between two documents was not begun, so it is sent again.
    pub async fn ask<T: DeserializeOwned>(&self, method: &'static str, params: Value) -> Result<T> {
        const PAUSE: Duration = Duration::from_millis(20);
        let deadline = Instant::now() + DEADLINE;
        let is_early =
            |error: &Error| error.message.ends_with(BETWEEN_DOCUMENTS) && Instant::now() < deadline;
        loop {
            match self.connection.call(Some(&self.session), method, params.clone(), DEADLINE).await
            {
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
        let answer = self.connection.call(Some(&self.session), method, params, deadline);
        async move {
            answer.await.map(|IgnoredAny| ()).map_err(|error| match error.code {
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
        let session = Some(&*self.session);
        let Evaluation { result, exception_details } =
            self.connection.call(session, "Runtime.evaluate", params, deadline).await?;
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
            match self.evaluate(expression, DEADLINE).await {
                Err(error) if error.code == ErrorCode::Failed && attempt < ATTEMPTS => attempt += 1,
                outcome => break outcome?,
            }
            sleep(PAUSE).await;
        };
        serde_json::from_value(value).map_err(unreadable)
    }

    pub async fn preload(&self, script: &str) -> Result<()> {
        let params = json!({ "source": script, "runImmediately": true });
        self.run("Page.addScriptToEvaluateOnNewDocument", params).await
    }

    /// Counts from this call, not from the first poll.
    pub fn next_document(&self) -> impl Future<Output = ()> + use<> {
        Arc::clone(&self.new_document).notified_owned()
    }

    pub fn is_loading(&self) -> bool {
        *self.loading.borrow()
    }

    /// Whether the document's scripts had run by `deadline`.
    pub async fn loaded_by(&self, deadline: Instant) -> Result<bool> {
        let mut loading = self.loading.subscribe();
        tokio::select! {
            _ = loading.wait_for(|is_loading| !is_loading) => Ok(true),
            () = tokio::time::sleep_until(deadline) => Ok(false),
            loss = self.connection.lost() => Err(loss),
        }
    }

    pub async fn navigate(&self, url: &str) -> Result<()> {
        self.interrupt_if_stuck().await;
        let (session, params) = (Some(&*self.session), json!({ "url": url }));
        let outcome: Value =
            self.connection.call(session, "Page.navigate", params, LOAD_DEADLINE).await?;
        if let Some(cause) = outcome["errorText"].as_str() {
            return Err(Error::failed(
                format!("{url} could not be opened: {cause}"),
                "Check the address, and start the app's server (`npx expo start`).",
            ));
        }
        self.finish_loading().await
    }

    pub async fn finish_loading(&self) -> Result<()> {
        if self.loaded_by(Instant::now() + LOAD_DEADLINE).await? {
            return Ok(());
        }
        Err(Error::timeout(
            format!("the page was still loading after {LOAD_DEADLINE:?}"),
            "Look at the output of the app's server, then reload the app.",
        ))
    }

    /// A script in an endless loop would block the navigation that is meant to get rid of it.
    async fn interrupt_if_stuck(&self) {
        const PATIENCE: Duration = Duration::from_secs(2);
        if !self.is_loading() && timeout(PATIENCE, self.evaluate("0", DEADLINE)).await.is_err() {
            let _ = timeout(PATIENCE, self.run("Runtime.terminateExecution", json!({}))).await;
        }
    }

    pub async fn reload(&self) -> Result<()> {
        self.interrupt_if_stuck().await;
        // Chrome may answer before it reports that loading has begun.
        self.loading.send_replace(true);
        if let Err(error) = self.run("Page.reload", json!({})).await {
            self.loading.send_replace(false);
            return Err(error);
        }
        self.finish_loading().await
    }

    /// The tab's history, and its place in it.
    pub async fn history(&self) -> Result<History> {
        self.ask("Page.getNavigationHistory", json!({})).await
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct History {
    current_index: usize,
    entries: Vec<HistoryEntry>,
}

#[derive(Deserialize)]
pub(crate) struct HistoryEntry {
    pub id: u64,
    pub url: String,
    pub title: String,
}

impl History {
    pub fn current(&self) -> Option<&HistoryEntry> {
        self.entries.get(self.current_index)
    }

    pub fn previous(&self) -> Option<&HistoryEntry> {
        self.entries.get(self.current_index.checked_sub(1)?)
    }
}

pub(crate) fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("the page's answer could not be read: {cause}"), "Reload the app.")
}
