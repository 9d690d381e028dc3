//! H.264 from `screenrecord`, as one stream across its restarts. It must be restarted at its time
//! limit, and on rotation, which it answers with black bars rather than a new size.

use std::pin::pin;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_stream::try_stream;
use futures::{Stream, StreamExt};
use sim_device::{Frame, FrameData, StreamRequest};
use sim_media::h264::assemble_piped;
use sim_model::{Error, ErrorCode, PixelSize, Result};
use sim_process::StderrTail;
use tokio::time::{Instant, sleep_until};

use super::Shell;
use crate::adb::{DEADLINE, Script};
use crate::parse::window::Window;

const SHORTEST_RUN: Duration = Duration::from_secs(1);
/// What hardware encoders accept.
const LONGEST_SIDE: f64 = 1920.0;
const ALIGNMENT: u32 = 8;

enum Event {
    Unit(Result<FrameData>),
    Turned(Result<Window>),
    Ended,
}

impl Shell {
    pub(super) fn recording(self, request: StreamRequest) -> impl Stream<Item = Result<Frame>> {
        try_stream! {
            loop {
                let window = self.geometry.current().await?;
                let mut recorder = self.adb.stream(&self.recorder(&window, &request))?;
                let Some(output) = recorder.stdout() else { break };
                let stderr = StderrTail::of(&mut recorder);
                let mut units = assemble_piped(output);
                let mut turning = pin!(self.geometry.change_from(window));
                let (started, mut has_frames) = (Instant::now(), false);
                loop {
                    let event = tokio::select! {
                        turned = &mut turning => Event::Turned(turned),
                        unit = units.next() => unit.map_or(Event::Ended, Event::Unit),
                        () = sleep_until(started + DEADLINE), if !has_frames => Event::Ended,
                    };
                    match event {
                        Event::Unit(unit) => {
                            has_frames = true;
                            yield Frame::upright(unit?);
                        }
                        Event::Turned(turned) => {
                            turned?;
                            break;
                        }
                        Event::Ended if has_frames => {
                            sleep_until(started + SHORTEST_RUN).await;
                            break;
                        }
                        Event::Ended => {
                            Err(self.encoder_failure(stderr).await)?;
                            return;
                        }
                    }
                }
            }
        }
    }

    fn recorder(&self, window: &Window, request: &StreamRequest) -> Script {
        let size = encoded_size(window.screen().pixels(), request.scale);
        // From 2 to 12 bits a pixel each second, as the quality goes from 1 to 100.
        let bit_rate = size.width * size.height * (2 + u32::from(request.quality) / 10);
        let (size, bit_rate) =
            (format!("{}x{}", size.width, size.height), bit_rate.max(500_000).to_string());
        let options = ["--output-format=h264", "--size", &size, "--bit-rate", &bit_rate];
        let limit: &[&str] =
            if self.features.endless_recording { &["--time-limit", "0"] } else { &[] };
        Script::new([&["screenrecord"][..], &options, limit, &["-"]].concat())
    }

    /// Gives up on H.264, unless it was the device that went away.
    async fn encoder_failure(&self, stderr: StderrTail) -> Error {
        match self.adb.call("get-state", &[], DEADLINE).await {
            Err(error) if error.code == ErrorCode::DeviceLost => return error,
            _ => self.encoder_failed.store(true, Ordering::Relaxed),
        }
        Error::failed(
            format!("screenrecord gave no video on {}", self.name),
            "Screenshots are streamed instead. Stop any other recording and reconnect to try again.",
        )
        .with_evidence(stderr.read().await)
    }
}

fn encoded_size(native: PixelSize, scale: f64) -> PixelSize {
    let size = native.scaled(scale.min(LONGEST_SIDE / f64::from(native.width.max(native.height))));
    let align = |side: u32| ((side + ALIGNMENT / 2) / ALIGNMENT).max(1) * ALIGNMENT;
    PixelSize { width: align(size.width), height: align(size.height) }
}
