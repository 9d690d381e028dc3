//! Pictures: raw frames from the emulator, else H.264 from `screenrecord`, else polled PNGs.

use std::pin::pin;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_stream::try_stream;
use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use memchr::memmem;
use sim_device::{Codec, Display, Frame, FrameData, StreamRequest, VideoStream};
use sim_model::{Error, Result, Screen};
use tokio::time::{MissedTickBehavior, interval};

use super::AndroidDevice;
use crate::adb::Script;
use crate::emulator::{Emulator, Still};
use crate::parse::window::Window;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// A second. Each makes the phone encode a whole PNG, whether or not the screen has changed.
const MOST_POLLS: u32 = 4;

#[async_trait]
impl Display for AndroidDevice {
    async fn screen(&self) -> Result<Screen> {
        Ok(self.geometry.current().await?.screen())
    }

    /// An emulator encodes in software inside the guest, far more slowly than its raw frames come.
    fn offers_h264(&self) -> bool {
        self.features.screenrecord
            && self.link.emulator().is_err()
            && !self.encoder_failed.load(Ordering::Relaxed)
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        self.link.reconnect_if_due().await;
        let (codec, frames) = match self.link.emulator() {
            Ok(emulator) => (Codec::Stills, self.raw_frames(&emulator, request.scale).await?),
            Err(_) if request.codec == Codec::H264 && self.offers_h264() => {
                (Codec::H264, self.clone().recording(request).boxed())
            }
            Err(_) => (Codec::Stills, self.clone().polled_frames(request.fps).boxed()),
        };
        let frames = frames.take_until(self.closed.clone().cancelled_owned()).boxed();
        Ok(VideoStream { codec, frames })
    }

    async fn screenshot(&self, scale: f64) -> Result<Frame> {
        if let Ok(emulator) = self.link.emulator() {
            let window = self.geometry.current().await?;
            let taken = self.link.note(emulator.screenshot(longest_side(&window, scale)).await);
            match taken {
                Ok(Some(still)) => return Ok(still.frame(window.rotation)),
                Err(error) if self.link.emulator().is_ok() => return Err(error),
                _ => {}
            }
        }
        self.screencap().await
    }
}

enum Change {
    Picture(Option<Result<Still>>),
    Window(Result<Window>),
}

impl AndroidDevice {
    async fn screencap(&self) -> Result<Frame> {
        let output = Bytes::from(self.adb.exec_out(&Script::new(["screencap", "-p"])).await?);
        // A foldable prints a warning about its several displays first.
        let start = memmem::find(&output, PNG_SIGNATURE).ok_or_else(|| {
            let words = String::from_utf8_lossy(&output[..output.len().min(400)]).into_owned();
            Error::failed(
                format!("{} gave no screenshot", self.info.name),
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

    async fn raw_frames(
        &self,
        emulator: &Emulator,
        scale: f64,
    ) -> Result<BoxStream<'static, Result<Frame>>> {
        let mut window = self.geometry.current().await?;
        let stills = self.link.note(emulator.stills(longest_side(&window, scale)).await)?;
        let device = self.clone();
        let frames = try_stream! {
            let mut stills = pin!(stills);
            let mut turning = Box::pin(device.geometry.change_from(window));
            let mut shown: Option<Still> = None;
            loop {
                let change = tokio::select! {
                    still = stills.next() => Change::Picture(still),
                    turned = &mut turning => Change::Window(turned),
                };
                match change {
                    Change::Picture(None) => break,
                    Change::Picture(Some(still)) => shown = Some(device.link.note(still)?),
                    // The picture of a rotation can come before the news of it, so it is sent again.
                    Change::Window(turned) => {
                        window = turned?;
                        turning = Box::pin(device.geometry.change_from(window));
                    }
                }
                if let Some(still) = &shown {
                    yield still.clone().frame(window.rotation);
                }
            }
        };
        Ok(frames.boxed())
    }
}

fn longest_side(window: &Window, scale: f64) -> u32 {
    (f64::from(window.panel.width.max(window.panel.height)) * scale.min(1.0)).ceil() as u32
}
