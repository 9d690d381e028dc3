//! Pictures, from the best provider that gives them.

use async_trait::async_trait;
use futures::StreamExt;
use sim_device::{Display, Frame, StreamRequest, VideoStream};
use sim_model::{Result, Screen};

use super::AndroidDevice;

#[async_trait]
impl Display for AndroidDevice {
    async fn screen(&self) -> Result<Screen> {
        Ok(self.geometry.current().await?.screen())
    }

    fn offers_h264(&self) -> bool {
        self.routes.pictures.current().is_ok_and(|pictures| pictures.offers_h264())
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        self.routes.recover().await;
        let stream = self.routes.pictures.attempt(|pictures| pictures.stream(request)).await?;
        let frames = stream.frames.take_until(self.closed.clone().cancelled_owned()).boxed();
        Ok(VideoStream { frames, ..stream })
    }

    async fn screenshot(&self, scale: f64) -> Result<Frame> {
        self.routes.pictures.attempt(|pictures| pictures.screenshot(scale)).await
    }
}
