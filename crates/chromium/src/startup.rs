//! Waits until a new document can take input. Its HTML may look like the app long before that:
//! bundles must still arrive, and React must take over what the server rendered.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use sim_model::{ErrorCode, Result};
use tokio::time::{Instant, sleep};
use url::{Origin, Url};

use crate::tab::Tab;

/// Metro builds a lazy route's bundle only when it is asked for.
pub(crate) const LIMIT: Duration = Duration::from_secs(30);
/// Work that lasts longer, with no other sign of starting, is the app's own.
const WORKING_LIMIT: Duration = Duration::from_secs(10);
/// The least time that the page gets to answer.
const GRACE: Duration = Duration::from_secs(1);
const RETRY_PAUSE: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// There was nothing to wait for.
    Over,
    Awaited,
    Unfinished,
}

/// As `startup.ts` defines them.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    Starting,
    Working,
    Ready,
}

pub(crate) struct Startup {
    tab: Tab,
    load_began: Mutex<Instant>,
    /// `None` once the document has started, after which it is not asked again.
    document: Mutex<Option<Document>>,
}

struct Document {
    parsed: Instant,
    /// The last sure sign that it was starting.
    last_starting: Instant,
    has_been_ready: bool,
    origin: Option<Origin>,
    /// Requests in flight, which the page cannot see if they come from `import()`.
    scripts: HashSet<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RequestEvent {
    request_id: String,
    frame_id: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    request: Option<Request>,
}

#[derive(Deserialize)]
struct Request {
    url: String,
}

fn origin_of(url: &str) -> Option<Origin> {
    Url::parse(url).ok().map(|url| url.origin())
}

impl Startup {
    pub fn of(tab: &Tab) -> Arc<Self> {
        let startup = Arc::new(Self {
            tab: tab.clone(),
            load_began: Mutex::new(Instant::now()),
            document: Mutex::default(),
        });
        startup.on("Page.frameStartedLoading", |startup, event: Value| {
            if event["frameId"] == *startup.tab.target {
                *startup.load_began.lock() = Instant::now();
            }
        });
        startup.on("Page.frameNavigated", |startup, event: Value| {
            if event["frame"]["id"] == *startup.tab.target {
                *startup.document.lock() = Some(Document {
                    parsed: Instant::now(),
                    last_starting: Instant::now(),
                    has_been_ready: false,
                    origin: event["frame"]["url"].as_str().and_then(origin_of),
                    scripts: HashSet::new(),
                });
            }
        });
        startup.on("Page.domContentEventFired", |startup, _: IgnoredAny| {
            startup.with_document(|it| {
                (it.parsed, it.last_starting) = (Instant::now(), Instant::now())
            });
        });
        startup.on("Network.requestWillBeSent", Self::note_request);
        for event in ["Network.loadingFinished", "Network.loadingFailed"] {
            startup.on(event, |startup, event: RequestEvent| {
                startup.with_document(|document| document.scripts.remove(&event.request_id));
            });
        }
        startup
    }

    fn on<T: DeserializeOwned>(
        self: &Arc<Self>,
        event: &'static str,
        handler: impl Fn(&Self, T) + Send + 'static,
    ) {
        let startup = Arc::clone(self);
        self.tab.on(event, move |_, params| handler(&startup, params));
    }

    fn with_document<T>(&self, work: impl FnOnce(&mut Document) -> T) -> Option<T> {
        self.document.lock().as_mut().map(work)
    }

    /// Scripts from other sites, such as analytics, are not the app.
    fn note_request(&self, event: RequestEvent) {
        if event.kind.as_deref() != Some("Script")
            || event.frame_id.as_deref() != Some(&*self.tab.target)
        {
            return;
        }
        self.with_document(|document| {
            if event.request.and_then(|request| origin_of(&request.url)) == document.origin {
                document.scripts.insert(event.request_id);
            }
        });
    }

    pub fn has_been_ready(&self) -> bool {
        self.with_document(|it| it.has_been_ready).unwrap_or(true)
    }

    /// After a load. An app that is not ready in time is still open, and settling says so.
    pub async fn finish(&self) -> Result<()> {
        let waiting = async { self.wait(Instant::now()..Instant::now() + LIMIT).await.map(drop) };
        self.tab.until_asked(waiting).await
    }

    /// Gives up within `giving_up`. A load gets [`LIMIT`] only once, so an app that never starts
    /// does not make every later call wait that long.
    pub async fn wait(&self, giving_up: Range<Instant>) -> Result<Start> {
        let deadline = |since: Instant| (since + LIMIT).max(giving_up.start).min(giving_up.end);
        let mut start = Start::Over;
        loop {
            if self.tab.is_loading() {
                let loaded_by = deadline(*self.load_began.lock());
                if Instant::now() >= giving_up.end || !self.tab.loaded_by(loaded_by).await? {
                    return Ok(Start::Unfinished);
                }
                start = Start::Awaited;
            }
            let Some(parsed) = self.with_document(|it| it.parsed) else { return Ok(start) };
            if self.is_ready(deadline(parsed)).await? {
                return Ok(start);
            }
            if Instant::now() >= deadline(parsed) {
                return Ok(Start::Unfinished);
            }
            start = Start::Awaited;
        }
    }

    /// As [`Self::wait`], and a document that needs no wait has started for good.
    pub async fn confirm(&self, giving_up: Range<Instant>) -> Result<Start> {
        let asked = self.with_document(|it| it.parsed);
        let start = self.wait(giving_up).await?;
        if start == Start::Over {
            self.document.lock().take_if(|document| Some(document.parsed) == asked);
        }
        Ok(start)
    }

    /// Takes a frame or two of the page.
    async fn is_ready(&self, deadline: Instant) -> Result<bool> {
        let awaits_scripts = || self.with_document(|it| !it.scripts.is_empty()) == Some(true);
        let awaited_scripts = awaits_scripts();
        let patience = deadline.saturating_duration_since(Instant::now()).max(GRACE);
        let answer = self.tab.evaluate("__agentSimulatorActivity.startupStage()", patience).await;
        let stage = match answer {
            Err(error) if matches!(error.code, ErrorCode::DeviceLost | ErrorCode::Covered) => {
                return Err(error);
            }
            Err(error) if error.code == ErrorCode::Timeout => return Ok(false),
            _ if self.tab.is_loading() => return Ok(false),
            _ if awaited_scripts || awaits_scripts() => Stage::Starting,
            Ok(stage) => serde_json::from_value(stage).unwrap_or(Stage::Working),
            // A navigation took the document away, or the page has broken our script.
            Err(_) => {
                sleep(RETRY_PAUSE).await;
                Stage::Working
            }
        };
        let is_ready = self.with_document(|document| match stage {
            Stage::Starting => {
                document.last_starting = Instant::now();
                false
            }
            Stage::Working => document.last_starting.elapsed() >= WORKING_LIMIT,
            Stage::Ready => {
                document.has_been_ready = true;
                true
            }
        });
        Ok(is_ready.unwrap_or(true))
    }
}
