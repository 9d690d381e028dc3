//! Watches the device's own stream. It bypasses the feed, whose screenshots would hide a freeze.

use std::time::Duration;

use futures::StreamExt;
use sim_device::{Codec, Device, Frame, FrameData, Gesture, StreamRequest};
use sim_media::{Capture, Picture, Preset, decode_key_frame, off_thread};
use sim_model::{Error, ErrorCode, Ratio, Result};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::sync::watch;
use tokio::time::{Instant, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::page::Targets;
use super::screen_check::REACTION_LIMIT;
use crate::assembly;

const TAPS: usize = 3;
/// Longer than a double tap, and than the wait for a sharper picture at rest.
const SILENCE: Duration = Duration::from_millis(700);
const DRAG: Duration = Duration::from_millis(1000);
const NEXT_STEP: &str = "Screenshots will stand in for it. Update the tools that `doctor` lists.";

pub async fn measure(device: &dyn Device, codec: Codec, targets: Targets) -> Result<String> {
    let mut reader = StreamReader::open(device, codec).await?;
    // The opening picture must not pass for the effect of input. Not every stream sends one.
    reader.next(REACTION_LIMIT).await?;
    reader.until_silent().await?;

    // The drag comes first, since an H.264 stream's first frames are held back until they end.
    let (from, to) = (Ratio::clamped(0.5, 0.8), Ratio::clamped(0.5, 0.5));
    let drag = Gesture::Drag { from, to, hold: Duration::ZERO, duration: DRAG };
    device.input().perform(&drag).await?;
    let mut arrivals = vec![reader.answer("a drag").await?];
    arrivals.extend(reader.until_silent().await?);
    let moving = arrivals.iter().filter(|&&at| at < arrivals[0] + DRAG).count();

    let mut latencies = Vec::new();
    for tap in 0..TAPS {
        if tap > 0 {
            reader.until_silent().await?;
        }
        let began = Instant::now();
        device.input().perform(&Gesture::Tap { at: targets.button }).await?;
        latencies.push(reader.answer("a tap").await? - began);
    }
    latencies.sort();
    Ok(format!(
        "{:.0} fps during a drag; {} ms from the start of a tap to its frame; {}",
        moving as f64 / DRAG.as_secs_f64(),
        latencies[TAPS / 2].as_millis(),
        reader.compare_with(targets).await?,
    ))
}

pub struct StreamReader {
    /// When each frame arrived that is not a copy of the one before.
    arrivals: UnboundedReceiver<Result<Instant>>,
    /// The newest frame that can be decoded by itself.
    whole: watch::Receiver<Option<Frame>>,
    _reader: AbortOnDropHandle<()>,
}

impl StreamReader {
    pub async fn open(device: &dyn Device, codec: Codec) -> Result<Self> {
        let Capture { fps, quality, scale, .. } = Preset::Fluid.capture();
        let request = StreamRequest { codec, fps, quality, scale };
        let mut frames = device.display().stream(request).await?.frames;
        let (arrived, arrivals) = unbounded_channel();
        let (keep, whole) = watch::channel(None);
        let reader = tokio::spawn(async move {
            let mut previous = None;
            while let Some(frame) = frames.next().await {
                if let Ok(frame) = &frame {
                    if previous.replace(frame.clone()).as_ref() == Some(frame) {
                        continue;
                    }
                    if !matches!(frame.data, FrameData::H264 { key: false, .. }) {
                        keep.send_replace(Some(frame.clone()));
                    }
                }
                // Nobody listens once the check is over.
                let _ = arrived.send(frame.map(|_| Instant::now()));
            }
        });
        Ok(Self { arrivals, whole, _reader: AbortOnDropHandle::new(reader) })
    }

    /// Fails unless the video shows the page's targets where a screenshot did.
    pub async fn compare_with(&mut self, expected: Targets) -> Result<&'static str> {
        let whole = timeout(REACTION_LIMIT, self.whole.wait_for(Option::is_some)).await;
        let whole = whole.ok().and_then(|frame| frame.ok()?.clone());
        let mut frame = whole.ok_or_else(|| Error::failed("the video is empty", NEXT_STEP))?;
        if let FrameData::H264 { unit, .. } = &frame.data {
            frame.data = match decode_key_frame(&assembly::toolbox(), unit).await {
                Err(error) if error.code == ErrorCode::Unsupported => {
                    return Ok("the video's pixels were not checked, which needs ffmpeg");
                }
                decoded => decoded?,
            };
        }
        let found = off_thread(move || Ok(Targets::find(&Picture::decode(&frame)?))).await?;
        match found {
            Some(found) if found.agree_with(expected) => Ok("the video matches screenshots"),
            Some(_) => Err(Error::failed("the video is turned the wrong way", super::REPORT_IT)),
            None => Err(Error::failed("the video does not show the test page", super::REPORT_IT)),
        }
    }

    async fn next(&mut self, limit: Duration) -> Result<Option<Instant>> {
        let Ok(arrival) = timeout(limit, self.arrivals.recv()).await else { return Ok(None) };
        arrival.ok_or_else(|| Error::failed("the stream ended", NEXT_STEP))?.map(Some)
    }

    async fn answer(&mut self, input: &str) -> Result<Instant> {
        self.next(REACTION_LIMIT).await?.ok_or_else(|| {
            Error::failed(format!("the video is frozen: no new frame followed {input}"), NEXT_STEP)
        })
    }

    /// Gives what arrived in the meantime.
    async fn until_silent(&mut self) -> Result<Vec<Instant>> {
        let (began, mut arrivals) = (Instant::now(), Vec::new());
        while let Some(at) = self.next(SILENCE).await? {
            if at > began + REACTION_LIMIT {
                let message = "frames keep coming on a still screen, so they cannot be timed";
                return Err(Error::unsupported(message, "Check the video in the viewer."));
            }
            arrivals.push(at);
        }
        Ok(arrivals)
    }
}
