//! A page on a loopback server, open on a real web device.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::get;
use serde_json::Value;
use sim_chromium::ChromiumBackend;
use sim_device::{Backend, Device, Gesture, Pending};
use sim_model::{Element, Ratio, Tree};
use sim_process::Toolbox;
use tokio::net::TcpListener;

pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Rig {
    pub backend: ChromiumBackend,
    pub device: Arc<dyn Device>,
    pub url: String,
}

/// Serves `page` at `/` and, with scripts forbidden, at `/sandboxed`; "late" at
/// `/after/MILLISECONDS`; a script that calls `start()` at `/script/MILLISECONDS`; and a failure at `/broken`.
pub async fn serve(page: String) -> String {
    let late = async |Path(delay): Path<u64>| {
        tokio::time::sleep(Duration::from_millis(delay)).await;
        Html("<p data-testid=out>late")
    };
    let script = async |Path(delay): Path<u64>| {
        tokio::time::sleep(Duration::from_millis(delay)).await;
        ([("content-type", "text/javascript")], "start()")
    };
    let routes = Router::new()
        .route("/sandboxed", get(([("content-security-policy", "sandbox")], Html(page.clone()))))
        .route("/", get(Html(page)))
        .route("/after/{delay}", get(late))
        .route("/script/{delay}", get(script))
        .route("/broken", get(StatusCode::INTERNAL_SERVER_ERROR));
    let listener = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
    let url = format!("http://{}", listener.local_addr().expect("its address"));
    tokio::spawn(axum::serve(listener, routes).into_future());
    url
}

impl Rig {
    /// A phone page with this body, after a paragraph `#out` that `say(text)` writes to.
    pub async fn with_body(body: &str) -> Self {
        Self::showing(&format!(
            r#"<!doctype html><title>Test</title><meta name=viewport content="width=device-width">
            <p data-testid=out>ready</p>
            <script>const say = (text) => document.querySelector("p").replaceChildren(text)</script>
            {body}"#
        ))
        .await
    }

    pub async fn showing(page: &str) -> Self {
        let rig = Self::connected_to(page).await;
        rig.settle().await;
        rig
    }

    /// As the back end hands it over, with no further wait.
    pub async fn connected_to(page: &str) -> Self {
        let url = serve(page.to_owned()).await;
        let backend = ChromiumBackend::new(Toolbox::from_environment());
        let info = backend.at_address(&format!("web:{url}")).expect("a web address");
        let device = backend.connect(&info.expect("a valid address"), None).await.expect("Chrome");
        Self { backend, device, url }
    }

    pub async fn tree(&self) -> Tree {
        self.device.accessibility().expect("a tree").tree().await.expect("the tree")
    }

    /// By test id, or else by label.
    pub async fn element(&self, name: &str) -> Element {
        let tree = self.tree().await;
        let mut elements = tree.iter().map(|(_, element)| element);
        let found = elements.find(|it| [&it.id, &it.label].contains(&&Some(name.to_owned())));
        found.unwrap_or_else(|| panic!("no {name:?} in {tree:#?}")).clone()
    }

    pub async fn centre_of(&self, name: &str) -> Ratio {
        let screen = self.device.display().screen().await.expect("the screen");
        screen.ratio_of(self.element(name).await.frame.centre())
    }

    pub async fn out(&self) -> String {
        self.element("out").await.label.unwrap_or_default()
    }

    /// Returns once the document has loaded and a frame of it is drawn.
    pub async fn settle(&self) {
        let activity = self.device.activity().expect("activity");
        activity.mark().await.expect("a mark");
        activity.settle(PATIENCE).await.expect("settling");
    }

    /// Performs the gesture, and gives what was still pending at `limit`.
    pub async fn settle_after(&self, gesture: Gesture, limit: Duration) -> Pending {
        let activity = self.device.activity().expect("activity");
        activity.mark().await.expect("a mark");
        self.device.input().perform(&gesture).await.expect("the gesture");
        activity.settle(limit).await.expect("settling")
    }

    pub async fn tap(&self, name: &str) {
        let tap = Gesture::Tap { at: self.centre_of(name).await };
        assert_eq!(self.settle_after(tap, PATIENCE).await, Pending::default(), "after {name}");
    }

    pub async fn evaluate(&self, script: &str) -> Value {
        self.device.page().expect("a page").evaluate(script).await.expect("the script's value")
    }

    /// Waits for `condition` to hold in the page, through any navigation.
    pub async fn until(&self, condition: &str) {
        let page = self.device.page().expect("a page");
        let polling = async { while page.evaluate(condition).await != Ok(true.into()) {} };
        tokio::time::timeout(PATIENCE, polling).await.expect(condition);
    }

    pub async fn close(self) {
        self.device.close().await;
    }
}
