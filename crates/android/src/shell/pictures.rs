//! H.264 from `screenrecord`, else polled PNGs.

use std::sync::atomic::Ordering;
use std::time::Duration;

use async_stream::try_stream;
use async_trait::async_trait;
use bytes::Bytes;
use futures::{Stream, StreamExt};
use memchr::memmem;
use sim_device::{Codec, Frame, FrameData, Route, StreamRequest, VideoStream};
use sim_model::{Error, Result};
use tokio::time::{MissedTickBehavior, interval};

use super::Shell;
use crate::adb::Script;
use crate::routes::Pictures;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// A second. Each makes the phone encode a whole PNG, whether or not the screen has changed.
const MOST_POLLS: u32 = 4;

#[async_trait]
impl Pictures for Shell {
    fn route(&self) -> Route {
        Route::Adb
    }

    fn sends_changes(&self) -> bool {
        false
    }

    fn offers_h264(&self) -> bool {
        self.features.screenrecord && !self.encoder_failed.load(Ordering::Relaxed)
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        let (codec, frames) = match request.codec {
            Codec::H264 if self.offers_h264() => {
                (Codec::H264, self.clone().recording(request).boxed())
            }
            _ => (Codec::Stills, self.clone().polled_frames(request.fps).boxed()),
        };
        Ok(VideoStream { codec, frames })
    }

    async fn screenshot(&self, _scale: f64) -> Result<Frame> {
        self.screencap().await
    }
}

impl Shell {
    async fn screencap(&self) -> Result<Frame> {
        let output = Bytes::from(self.adb.exec_out(&Script::new(["screencap", "-p"])).await?);
        // A foldable prints a warning about its several displays first.
        let start = memmem::find(&output, PNG_SIGNATURE).ok_or_else(|| {
            let words = String::from_utf8_lossy(&output[..output.len().min(400)]).into_owned();
            Error::failed(
                format!("{} gave no screenshot", self.name),
                "Unlock it, and leave any screen that forbids screenshots (FLAG_SECURE).",
            )
            .with_evidence(words.lines())
        })?;
        Ok(Frame::upright(FrameData::Png(output.slice(start..))))
    }

    fn polled_frames(self, fps: u32) -> impl Stream<Item = Result<Frame>> {
        try_stream! {
            let mut ticks = interval(Duration::from_secs(1) / fps.clamp(1, MOST_POLLS));
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            loop {
                ticks.tick().await;
                yield self.screencap().await?;
            }
        }
    }
}
