//! One device's screen, shared by any number of consumers. Each kind of capture starts with its
//! first consumer and stops with its last.

mod frame_log;
mod keepalive;
mod source;
mod stills;
mod video;

use std::sync::{Arc, Weak};
use std::time::Duration;

use bytes::Bytes;
use futures::stream::BoxStream;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_device::{Codec, Device};
use sim_model::Error;
use tokio::sync::watch;
use tokio::time::Instant;
use ts_rs::TS;

pub(crate) use self::stills::{Stills, to_jpeg};
use self::video::Video;
use crate::{Capture, CaptureMode, Motion};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(tag = "state", rename_all = "lowercase")]
#[ts(rename = "StreamHealth")]
pub enum Health {
    /// Nobody is watching, so nothing is captured.
    #[default]
    Idle,
    Live,
    /// The screen changed and the stream did not; screenshots fill in until it returns.
    Stalled,
    /// The stream failed, and is being reopened.
    Retrying {
        error: Error,
    },
}

impl Health {
    fn severity(&self) -> u8 {
        match self {
            Self::Idle => 0,
            Self::Live => 1,
            Self::Stalled => 2,
            Self::Retrying { .. } => 3,
        }
    }
}

/// Clones share one capture. Its streams never end: they outlast failures of the device's own.
#[derive(Clone)]
pub struct Feed {
    shared: Arc<Shared>,
}

struct Shared {
    device: Arc<dyn Device>,
    capture: watch::Sender<Capture>,
    input: watch::Sender<()>,
    health: watch::Sender<Health>,
    /// Of the stills and of the video.
    healths: Mutex<[Health; 2]>,
    epoch: Instant,
    stills: Mutex<Weak<Stills>>,
    video: Mutex<Weak<Video>>,
}

impl Feed {
    pub fn new(device: Arc<dyn Device>, capture: Capture) -> Self {
        let shared = Shared {
            device,
            capture: watch::Sender::new(capture),
            input: watch::Sender::default(),
            health: watch::Sender::default(),
            healths: Mutex::default(),
            epoch: Instant::now(),
            stills: Mutex::default(),
            video: Mutex::default(),
        };
        Self { shared: Arc::new(shared) }
    }

    /// As asked for; [`Self::active_mode`] says which mode is in use.
    pub fn capture(&self) -> Capture {
        *self.shared.capture.borrow()
    }

    pub fn watch_capture(&self) -> watch::Receiver<Capture> {
        self.shared.capture.subscribe()
    }

    /// Applies to existing consumers too.
    pub fn set_capture(&self, capture: Capture) {
        self.shared.capture.send_if_modified(|old| std::mem::replace(old, capture) != capture);
    }

    /// `Simstream` or `Mjpeg`. It changes when the device gains or loses H.264.
    pub fn active_mode(&self) -> CaptureMode {
        if self.capture().mode != CaptureMode::Mjpeg && self.device().display().offers_h264() {
            CaptureMode::Simstream
        } else {
            CaptureMode::Mjpeg
        }
    }

    /// Whether that stream is silent on a still screen. An encoder's is, even where stills are polled.
    fn is_on_change(&self, codec: Codec) -> bool {
        let device = self.device();
        device.profile().frames_on_change
            || (codec == Codec::H264 && device.display().offers_h264())
    }

    /// Says that input has just been sent, so that a stream which stays silent is checked.
    pub fn note_input(&self) {
        self.shared.input.send_replace(());
    }

    /// Upright JPEGs: the current picture, then the newest whenever the screen has changed.
    pub fn jpegs(&self) -> BoxStream<'static, Bytes> {
        self.stills().jpegs()
    }

    /// Encoded [`crate::packet::Packet`]s, one a WebSocket message: H.264 while that is the active
    /// mode, and JPEGs otherwise.
    pub fn packets(&self) -> BoxStream<'static, Bytes> {
        running(&self.shared.video, || Video::start(self.clone())).packets()
    }

    pub fn health(&self) -> watch::Receiver<Health> {
        self.shared.health.subscribe()
    }

    /// Notes how the screen looks now. Call it before the input whose effect is to be awaited.
    pub async fn watch_motion(&self) -> Motion {
        let stills = self.shared.stills.lock().upgrade();
        Motion::begin(self.clone(), stills).await
    }

    pub(crate) fn device(&self) -> &Arc<dyn Device> {
        &self.shared.device
    }

    /// The clock that packets' timestamps are read from.
    pub(crate) fn now(&self) -> Duration {
        self.shared.epoch.elapsed()
    }

    fn stills(&self) -> Arc<Stills> {
        running(&self.shared.stills, || Stills::start(self.clone()))
    }

    fn report(&self, codec: Codec, health: Health) {
        let mut healths = self.shared.healths.lock();
        healths[usize::from(codec == Codec::H264)] = health;
        let worst = healths.iter().max_by_key(|health| health.severity()).cloned();
        let worst = worst.unwrap_or_default();
        self.shared.health.send_if_modified(|old| std::mem::replace(old, worst.clone()) != worst);
    }
}

fn running<T>(slot: &Mutex<Weak<T>>, start: impl FnOnce() -> T) -> Arc<T> {
    let mut slot = slot.lock();
    slot.upgrade().unwrap_or_else(|| {
        let started = Arc::new(start());
        *slot = Arc::downgrade(&started);
        started
    })
}
