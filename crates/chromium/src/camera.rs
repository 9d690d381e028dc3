//! Screenshots at native size. To take one, Chrome enlarges the view for a moment: a touch sent
//! meanwhile would land in the wrong place, and a frame cast meanwhile is resampled. So captures
//! and touches take turns, and the cast can ask whether a frame is such an echo.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use sim_model::Result;
use tokio::sync::{OwnedRwLockReadGuard, RwLock};
use tokio::time::{Instant, sleep_until};

use crate::tab::{Tab, unreadable};

pub(crate) struct Camera {
    tab: Tab,
    view: Arc<RwLock<()>>,
    last_input: Mutex<Instant>,
    /// In seconds since the Unix epoch, as Chrome stamps its frames.
    last_capture: Mutex<Range<f64>>,
}

#[derive(Deserialize)]
struct Screenshot {
    data: String,
}

pub(crate) fn since_epoch() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

impl Camera {
    pub fn of(tab: &Tab) -> Arc<Self> {
        Arc::new(Self {
            tab: tab.clone(),
            view: Arc::default(),
            last_input: Mutex::new(Instant::now()),
            last_capture: Mutex::default(),
        })
    }

    /// Waits for a capture in progress, and holds off the next one until the guard is dropped.
    pub async fn hold_off(&self) -> OwnedRwLockReadGuard<()> {
        self.note_input();
        Arc::clone(&self.view).read_owned().await
    }

    pub fn note_input(&self) {
        *self.last_input.lock() = Instant::now();
    }

    /// Returns once `rest` has passed, both from now and from the latest input.
    pub async fn rest(&self, rest: Duration) {
        let mut due = Instant::now() + rest;
        while due > Instant::now() {
            sleep_until(due).await;
            due = *self.last_input.lock() + rest;
        }
    }

    pub fn was_capturing_at(&self, timestamp: f64) -> bool {
        self.last_capture.lock().contains(&timestamp)
    }

    pub async fn capture(self: &Arc<Self>, params: Value) -> Result<Bytes> {
        let camera = Arc::clone(self);
        // On a task of its own, so that the view stays locked even if the caller gives up.
        let capturing = tokio::spawn(async move {
            let _view = camera.view.write().await;
            camera.tab.query::<()>("__agentSimulatorActivity.tapDelivered()").await?;
            *camera.last_capture.lock() = since_epoch().as_secs_f64()..f64::INFINITY;
            let taken = camera.tab.ask::<Screenshot>("Page.captureScreenshot", params).await;
            camera.last_capture.lock().end = since_epoch().as_secs_f64();
            taken
        });
        let Screenshot { data } = capturing.await.map_err(unreadable)??;
        BASE64_STANDARD.decode(data).map(Bytes::from).map_err(unreadable)
    }
}
