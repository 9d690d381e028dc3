//! Chrome's one screencast, shared by every stream and running only while there is one.
//!
//! Chrome casts at one pixel a point whatever the emulated density, and a denser cast is several
//! times slower. So motion is cast at that size, and a native screenshot follows at rest.

use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bytes::Bytes;
use futures::Stream;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use sim_device::{Frame, FrameData, StreamRequest};
use sim_model::Result;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

use crate::tab::{Tab, unreadable};

/// How long the picture and the input must both be still before a sharp frame is taken.
const REST: Duration = Duration::from_millis(300);
/// The share of native pixels that the cast has.
const CAST_SCALE: f64 = 1.0 / 3.0;
const CAST_FPS: u32 = 60;

pub(crate) struct Screencast {
    tab: Tab,
    /// Only the newest frame is kept: a stale one is worthless.
    latest: watch::Sender<Option<Bytes>>,
    streams: Mutex<usize>,
    last_input: Mutex<Instant>,
    /// A screenshot resizes the view and then restores it, so two must not overlap.
    pub view: tokio::sync::Mutex<()>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CastFrame {
    data: String,
    session_id: i64,
}

#[derive(Deserialize)]
struct Screenshot {
    data: String,
}

/// Keeps the cast running.
struct Audience(Arc<Screencast>);

impl Drop for Audience {
    fn drop(&mut self) {
        let mut streams = self.0.streams.lock();
        *streams -= 1;
        if *streams == 0 {
            self.0.tab.send("Page.stopScreencast", json!({}));
        }
    }
}

impl Screencast {
    pub fn of(tab: &Tab) -> Arc<Self> {
        let latest = watch::Sender::new(None);
        let frames = latest.clone();
        tab.on("Page.screencastFrame", move |tab, frame: CastFrame| {
            tab.send("Page.screencastFrameAck", json!({ "sessionId": frame.session_id }));
            let Ok(jpeg) = BASE64_STANDARD.decode(frame.data).map(Bytes::from) else { return };
            // A screenshot makes Chrome cast the same picture again, which must not count as motion.
            frames.send_if_modified(|latest| latest.replace(jpeg.clone()) != Some(jpeg));
        });
        Arc::new(Self {
            tab: tab.clone(),
            latest,
            streams: Mutex::new(0),
            last_input: Mutex::new(Instant::now()),
            view: tokio::sync::Mutex::default(),
        })
    }

    pub fn note_input(&self) {
        *self.last_input.lock() = Instant::now();
    }

    /// The newest request decides the cast's quality and size for every stream.
    pub async fn watch(
        self: &Arc<Self>,
        request: StreamRequest,
        longest_side: u32,
    ) -> Result<impl Stream<Item = Result<Frame>> + use<>> {
        let audience = {
            *self.streams.lock() += 1;
            Audience(Arc::clone(self))
        };
        self.tab.send("Page.stopScreencast", json!({}));
        self.latest.send_replace(None);
        let mut latest = self.latest.subscribe();
        let mut cast = json!({ "format": "jpeg", "quality": request.quality });
        if request.scale < CAST_SCALE - 0.01 {
            let side = (f64::from(longest_side) * request.scale).ceil() as u32;
            (cast["maxWidth"], cast["maxHeight"]) = (side.into(), side.into());
        }
        self.tab.run("Page.startScreencast", cast).await?;

        // The thrifty presets ask for few bytes, and a sharp frame costs several ordinary ones.
        let sharpens =
            request.scale > CAST_SCALE + 0.01 || (request.scale >= 0.3 && request.fps >= 30);
        let interval = match request.fps {
            CAST_FPS.. => Duration::ZERO,
            fps => Duration::from_secs(1) / fps.max(1),
        };
        Ok(async_stream::try_stream! {
            let cast = &audience.0;
            let (mut is_blurred, mut next_due) = (false, Instant::now());
            loop {
                let step = tokio::select! {
                    biased;
                    loss = cast.tab.connection.lost() => Err(loss),
                    _ = latest.changed() => Ok(None),
                    sharp = cast.sharp_at_rest(request.quality), if is_blurred => Ok(Some(sharp)),
                };
                let jpeg = match step? {
                    Some(sharp) => {
                        is_blurred = false;
                        sharp
                    }
                    None => {
                        if !interval.is_zero() {
                            sleep_until(next_due).await;
                            next_due = Instant::now() + interval;
                        }
                        is_blurred = sharpens;
                        latest.borrow_and_update().clone()
                    }
                };
                if let Some(jpeg) = jpeg {
                    yield Frame::upright(FrameData::Jpeg(jpeg));
                }
            }
        })
    }

    /// `None` if the page could not be captured, in which case the cast's frame stands.
    async fn sharp_at_rest(self: &Arc<Self>, quality: u8) -> Option<Bytes> {
        let mut due = Instant::now() + REST;
        while due > Instant::now() {
            sleep_until(due).await;
            due = *self.last_input.lock() + REST;
        }
        self.capture(json!({ "format": "jpeg", "quality": quality })).await.ok()
    }

    pub async fn capture(self: &Arc<Self>, params: Value) -> Result<Bytes> {
        let cast = Arc::clone(self);
        // On a task of its own, so that the view stays locked even if the caller gives up.
        let capturing = tokio::spawn(async move {
            let _view = cast.view.lock().await;
            cast.tab.ask::<Screenshot>("Page.captureScreenshot", params).await
        });
        let Screenshot { data } = capturing.await.map_err(unreadable)??;
        BASE64_STANDARD.decode(data).map(Bytes::from).map_err(unreadable)
    }
}
