//! Raw frames from the emulator, on every change.

use std::pin::pin;

use async_stream::try_stream;
use async_trait::async_trait;
use futures::StreamExt;
use sim_device::{Codec, Frame, Route, StreamRequest, VideoStream};
use sim_model::{Error, Result};

use super::Grpc;
use super::client::Still;
use crate::parse::window::Window;
use crate::routes::Pictures;

enum Change {
    Picture(Option<Result<Still>>),
    Window(Result<Window>),
}

#[async_trait]
impl Pictures for Grpc {
    fn route(&self) -> Route {
        Route::Grpc
    }

    fn sends_changes(&self) -> bool {
        true
    }

    /// An emulator encodes in software inside the guest, far more slowly than its raw frames come.
    fn offers_h264(&self) -> bool {
        false
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        let mut window = self.geometry.current().await?;
        let side = longest_side(&window, request.scale);
        let (stills, grpc) = (self.note(self.emulator()?.stills(side).await)?, self.clone());
        let frames = try_stream! {
            let mut stills = pin!(stills);
            let mut turning = Box::pin(grpc.geometry.change_from(window));
            let mut shown: Option<Still> = None;
            loop {
                let change = tokio::select! {
                    still = stills.next() => Change::Picture(still),
                    turned = &mut turning => Change::Window(turned),
                };
                match change {
                    Change::Picture(None) => break,
                    Change::Picture(Some(still)) => shown = Some(grpc.note(still)?),
                    // The picture of a rotation can come before the news of it, so it is sent again.
                    Change::Window(turned) => {
                        window = turned?;
                        turning = Box::pin(grpc.geometry.change_from(window));
                    }
                }
                if let Some(still) = &shown {
                    yield still.clone().frame(window.rotation);
                }
            }
        };
        Ok(VideoStream { codec: Codec::Stills, frames: frames.boxed() })
    }

    async fn screenshot(&self, scale: f64) -> Result<Frame> {
        let window = self.geometry.current().await?;
        let still = self.note(self.emulator()?.screenshot(longest_side(&window, scale)).await)?;
        still.map(|still| still.frame(window.rotation)).ok_or_else(|| {
            Error::failed("the emulator's display is off", "Press its power button.")
        })
    }
}

fn longest_side(window: &Window, scale: f64) -> u32 {
    (f64::from(window.panel.width.max(window.panel.height)) * scale.min(1.0)).ceil() as u32
}
