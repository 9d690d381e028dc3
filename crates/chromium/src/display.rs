//! Pictures of the page, upright as Chrome draws them.

use async_trait::async_trait;
use futures::StreamExt;
use serde_json::json;
use sim_device::{Codec, Display, Frame, FrameData, StreamRequest, VideoStream};
use sim_model::{Result, Screen};

use crate::device::WebDevice;

#[async_trait]
impl Display for WebDevice {
    async fn screen(&self) -> Result<Screen> {
        Ok(self.current_screen())
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        let pixels = self.current_screen().pixels();
        let frames = self.screencast.watch(request, pixels.width.max(pixels.height)).await?;
        Ok(VideoStream { codec: Codec::Stills, frames: frames.boxed() })
    }

    /// Always at native size: Chrome can only scale a clip, and clipping disturbs the cast.
    async fn screenshot(&self, scale: f64) -> Result<Frame> {
        // Full size is for comparing pixels; anything less will be resampled anyway.
        let data = if scale >= 1.0 {
            let params = json!({ "format": "png", "optimizeForSpeed": true });
            FrameData::Png(self.camera.capture(params).await?)
        } else {
            FrameData::Jpeg(self.camera.capture(json!({ "format": "jpeg", "quality": 92 })).await?)
        };
        Ok(Frame::upright(data))
    }
}
