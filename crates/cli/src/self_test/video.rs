//! Times the device's own stream. It bypasses the feed, whose screenshots would hide a freeze.

use std::time::Duration;

use futures::StreamExt;
use sim_device::{Codec, Device, FrameData, Gesture, StreamRequest};
use sim_media::{Capture, Preset};
use sim_model::{Error, Ratio, Result};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::eyes::PATIENCE;

const TAPS: usize = 3;
/// Longer than a double tap, and than the wait for a sharper picture at rest.
const SILENCE: Duration = Duration::from_millis(700);
const DRAG: Duration = Duration::from_millis(1500);
const NEXT_STEP: &str = "Screenshots will stand in for it. Update the tools that `doctor` lists.";

pub async fn measure(device: &dyn Device, codec: Codec, button: Ratio) -> Result<String> {
    let mut news = News::open(device, codec).await?;
    let mut latencies = Vec::new();
    for _ in 0..TAPS {
        news.until_silent().await?;
        let began = Instant::now();
        device.input().perform(&Gesture::Tap { at: button }).await?;
        let frozen =
            || Error::failed("the video is frozen: no new frame followed a tap", NEXT_STEP);
        latencies.push(news.next(PATIENCE).await?.ok_or_else(frozen)? - began);
    }
    latencies.sort();

    news.until_silent().await?;
    let (from, to) = (Ratio::clamped(0.5, 0.8), Ratio::clamped(0.5, 0.5));
    let drag = Gesture::Drag { from, to, hold: Duration::ZERO, duration: DRAG };
    device.input().perform(&drag).await?;
    let arrivals = news.until_silent().await?;
    let moving = arrivals.iter().filter(|&&at| at < arrivals[0] + DRAG).count();
    Ok(format!(
        "{:.0} fps during a drag; {} ms from the start of a tap to its frame",
        moving as f64 / DRAG.as_secs_f64(),
        latencies[TAPS / 2].as_millis(),
    ))
}

/// When each frame arrived that is not a copy of the one before.
struct News {
    arrivals: UnboundedReceiver<Result<Instant>>,
    _reader: AbortOnDropHandle<()>,
}

impl News {
    async fn open(device: &dyn Device, codec: Codec) -> Result<Self> {
        let Capture { fps, quality, scale, .. } = Preset::Fluid.capture();
        let request = StreamRequest { codec, fps, quality, scale };
        let mut frames = device.display().stream(request).await?.frames;
        let (sender, arrivals) = unbounded_channel();
        let reader = tokio::spawn(async move {
            let mut previous: Option<FrameData> = None;
            while let Some(frame) = frames.next().await {
                let frame = frame.map(|frame| frame.data);
                if frame.as_ref().ok() != previous.as_ref() || frame.is_err() {
                    previous = frame.clone().ok();
                    let _ = sender.send(frame.map(|_| Instant::now()));
                }
            }
        });
        let mut news = Self { arrivals, _reader: AbortOnDropHandle::new(reader) };
        // The opening picture must not pass for a tap's effect. Not every stream sends one.
        news.next(PATIENCE).await?;
        Ok(news)
    }

    async fn next(&mut self, limit: Duration) -> Result<Option<Instant>> {
        let Ok(arrival) = timeout(limit, self.arrivals.recv()).await else { return Ok(None) };
        arrival.ok_or_else(|| Error::failed("the stream ended", NEXT_STEP))?.map(Some)
    }

    /// Gives what arrived in the meantime.
    async fn until_silent(&mut self) -> Result<Vec<Instant>> {
        let (began, mut arrivals) = (Instant::now(), Vec::new());
        while let Some(at) = self.next(SILENCE).await? {
            if at > began + PATIENCE {
                let message = "frames keep coming on a still screen, so they cannot be timed";
                return Err(Error::unsupported(message, "Check the video in the viewer."));
            }
            arrivals.push(at);
        }
        Ok(arrivals)
    }
}
