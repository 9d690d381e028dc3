//! `axe stream-video`, which polls screenshots and so repeats a still screen. Silence is a stall.

use std::time::Duration;

use async_stream::stream;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use sim_device::StreamRequest;
use sim_model::{Error, Result};
use sim_process::StderrTail;
use tokio::time::timeout;
use tokio_util::codec::LengthDelimitedCodec;

use super::Axe;
use crate::TRY_DOCTOR;

/// When capture fails, `axe` complains and carries on.
const STALL: Duration = Duration::from_secs(10);
const MOST_FPS: u32 = 30;
const LEAST_SCALE: f64 = 0.1;
/// At full size, this quality alone means PNG.
const PNG_QUALITY: u8 = 80;
const IMAGE_BYTES: usize = 64 * 1024 * 1024;

impl Axe {
    pub fn stream(&self, request: StreamRequest) -> Result<BoxStream<'static, Result<Bytes>>> {
        let fps = request.fps.clamp(1, MOST_FPS);
        let quality = request.quality.clamp(1, 100) + u8::from(request.quality == PNG_QUALITY);
        let scale = request.scale.clamp(LEAST_SCALE, 1.0);
        let options = format!("--format raw --fps {fps} --quality {quality} --scale {scale:.3}");
        let mut child = self.command("stream-video").args(options.split(' ')).spawn()?;
        let stderr_tail = StderrTail::of(&mut child);
        Ok(Box::pin(stream! {
            let Some(stdout) = child.stdout() else { return };
            let mut images = LengthDelimitedCodec::builder().max_frame_length(IMAGE_BYTES).new_read(stdout);
            let problem = loop {
                match timeout(STALL, images.next()).await {
                    Ok(Some(Ok(image))) => yield Ok(image.freeze()),
                    Ok(Some(Err(cause))) => break format!("sent a broken frame ({cause})"),
                    Ok(None) => break "ended".to_owned(),
                    Err(_) => break format!("sent nothing for {STALL:?}"),
                }
            };
            drop(child);
            let error = Error::failed(format!("`axe stream-video` {problem}"), TRY_DOCTOR);
            yield Err(error.with_evidence(stderr_tail.read().await));
        }))
    }
}
