//! Screenshots and video by each tool, each with the space that its pictures are in.

use std::sync::Arc;
use std::time::Duration;

use async_stream::try_stream;
use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use image::ImageFormat;
use sim_device::{Codec, FrameData, Provider, Route, StreamRequest};
use sim_model::{Error, Orientation, Result};

use super::tools::{AxeTool, CompanionTool};
use crate::TRY_DOCTOR;
use crate::idb::{Ability, Connection};
use crate::layout::{Layout, Space};

const MOST_POLLED_FPS: u32 = 10;

type Pictures = BoxStream<'static, Result<FrameData>>;

#[async_trait]
pub(crate) trait ScreenshotProvider: Provider {
    async fn screenshot(&self, scale: f64, layout: &Layout) -> Result<(Space, FrameData)>;
}

#[async_trait]
impl ScreenshotProvider for CompanionTool {
    async fn screenshot(&self, scale: f64, layout: &Layout) -> Result<(Space, FrameData)> {
        let take = |connection: Arc<Connection>| async move {
            let space = space_of_pictures(&connection, layout).await;
            Ok((space, still(connection.screenshot(scale).await?)?))
        };
        self.ask(take).await
    }
}

#[async_trait]
impl ScreenshotProvider for AxeTool {
    async fn screenshot(&self, _scale: f64, _layout: &Layout) -> Result<(Space, FrameData)> {
        Ok((Space::Panel, still(self.get()?.screenshot().await?)?))
    }
}

pub(crate) struct Video {
    pub codec: Codec,
    pub space: Space,
    pub pictures: Pictures,
}

#[async_trait]
pub(crate) trait VideoProvider: Provider {
    fn route(&self) -> Route;

    fn sends_on_change(&self) -> bool {
        false
    }

    async fn open(&self, request: StreamRequest, layout: &Layout) -> Result<Video>;
}

pub(super) struct CompanionVideo {
    companion: CompanionTool,
    codec: Codec,
}

impl CompanionVideo {
    pub fn h264(companion: &CompanionTool) -> Self {
        Self { companion: companion.with(Ability::H264), codec: Codec::H264 }
    }

    pub fn jpeg(companion: &CompanionTool) -> Self {
        Self { companion: companion.with(Ability::Jpeg), codec: Codec::Stills }
    }
}

impl Provider for CompanionVideo {
    fn available(&self) -> Result<()> {
        self.companion.available()
    }
}

#[async_trait]
impl VideoProvider for CompanionVideo {
    fn route(&self) -> Route {
        Route::Idb
    }

    fn sends_on_change(&self) -> bool {
        true
    }

    async fn open(&self, request: StreamRequest, layout: &Layout) -> Result<Video> {
        let codec = self.codec;
        let open = |connection: Arc<Connection>| async move {
            let space = space_of_pictures(&connection, layout).await;
            let request = StreamRequest { codec, ..request };
            let pictures = connection.video(request, layout.screen().pixels()).await?;
            Ok(Video { codec, space, pictures })
        };
        self.companion.ask(open).await.inspect_err(|error| tracing::warn!("{}", error.message))
    }
}

#[async_trait]
impl VideoProvider for AxeTool {
    fn route(&self) -> Route {
        Route::Axe
    }

    async fn open(&self, request: StreamRequest, _layout: &Layout) -> Result<Video> {
        let pictures = self.get()?.stream(request)?.map(|image| still(image?)).boxed();
        Ok(Video { codec: Codec::Stills, space: Space::Panel, pictures })
    }
}

pub(super) struct PolledScreenshots(CompanionTool);

impl PolledScreenshots {
    pub fn new(companion: &CompanionTool) -> Self {
        Self(companion.with(Ability::Reading))
    }
}

impl Provider for PolledScreenshots {
    fn available(&self) -> Result<()> {
        self.0.available()
    }
}

#[async_trait]
impl VideoProvider for PolledScreenshots {
    fn route(&self) -> Route {
        Route::Idb
    }

    async fn open(&self, request: StreamRequest, layout: &Layout) -> Result<Video> {
        let connection = self.0.connection().await?;
        let space = space_of_pictures(&connection, layout).await;
        Ok(Video { codec: Codec::Stills, space, pictures: polled(connection, request) })
    }
}

/// Asking can cost a tree read, and only upside down does a picture's shape not tell.
async fn space_of_pictures(connection: &Connection, layout: &Layout) -> Space {
    match layout.orientation {
        Orientation::UpsideDown => connection.space(&layout.screen()).await,
        _ => Space::Panel,
    }
}

fn polled(connection: Arc<Connection>, request: StreamRequest) -> Pictures {
    let interval = Duration::from_secs(1) / request.fps.clamp(1, MOST_POLLED_FPS);
    Box::pin(try_stream! {
        loop {
            let pause = tokio::time::sleep(interval);
            yield still(connection.screenshot(request.scale).await?)?;
            pause.await;
        }
    })
}

/// The tools' own labels cannot be trusted: `axe` calls its PNGs JPEG.
fn still(image: Bytes) -> Result<FrameData> {
    match image::guess_format(&image) {
        Ok(ImageFormat::Jpeg) => Ok(FrameData::Jpeg(image)),
        Ok(ImageFormat::Png) => Ok(FrameData::Png(image)),
        _ => Err(Error::failed("the simulator's picture is neither JPEG nor PNG", TRY_DOCTOR)),
    }
}
