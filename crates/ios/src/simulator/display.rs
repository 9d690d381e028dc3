//! Pictures of the screen, passed on untouched with the turns that make them upright.

use std::io::Cursor;
use std::sync::Arc;
use std::time::Duration;

use async_stream::try_stream;
use async_trait::async_trait;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use image::{ImageFormat, ImageReader};
use sim_device::{Codec, Display, Frame, FrameData, StreamRequest, VideoStream};
use sim_model::{Error, Orientation, PixelSize, Result, Screen};

use super::Simulator;
use crate::TRY_DOCTOR;
use crate::idb::{Ability, Connection};
use crate::layout::{Layout, Space};
use crate::routes::Tool;

const MOST_POLLED_FPS: u32 = 10;

type Pictures = BoxStream<'static, Result<FrameData>>;

#[async_trait]
impl Display for Simulator {
    async fn screen(&self) -> Result<Screen> {
        Ok(self.monitor.layout().await?.screen())
    }

    fn offers_h264(&self) -> bool {
        self.routes.require(Ability::H264).is_ok()
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        let layout = self.monitor.layout().await?;
        let (codec, space, pictures) =
            self.monitor.explain(self.best_video(request, &layout).await).await?;
        // A still screen sends no frame to carry a new orientation, so the stream is reopened.
        let mut layouts = self.monitor.watch();
        let turned =
            async move { drop(layouts.wait_for(|it| it.orientation != layout.orientation).await) };
        let mut quarter_turns = 0;
        let frames = pictures.take_until(turned).map(move |data| {
            let data = data?;
            if !matches!(data, FrameData::H264 { key: false, .. }) {
                quarter_turns = layout.quarter_turns(space, || size_of(&data));
            }
            Ok(Frame { data, quarter_turns })
        });
        Ok(VideoStream { codec, frames: frames.boxed() })
    }

    async fn screenshot(&self, scale: f64) -> Result<Frame> {
        let layout = self.monitor.layout().await?;
        let image = self.read(async |tool| match tool {
            Tool::Companion(connection) => {
                let space = space_of_pictures(&connection, &layout).await;
                Ok((space, connection.screenshot(scale).await?))
            }
            Tool::Axe(axe) => Ok((Space::Panel, axe.screenshot().await?)),
        });
        let (space, image) = image.await?;
        let data = still(image)?;
        Ok(Frame { quarter_turns: layout.quarter_turns(space, || size_of(&data)), data })
    }
}

impl Simulator {
    async fn best_video(
        &self,
        request: StreamRequest,
        layout: &Layout,
    ) -> Result<(Codec, Space, Pictures)> {
        let wishes = [Codec::H264, Codec::Stills].into_iter().skip_while(|it| *it != request.codec);
        for codec in wishes {
            let Ok(connection) = self.routes.connection(Ability::for_codec(codec)).await else {
                continue;
            };
            let space = space_of_pictures(&connection, layout).await;
            let request = StreamRequest { codec, ..request };
            match connection.clone().video(request, layout.screen().pixels()).await {
                Ok(pictures) => return Ok((codec, space, pictures)),
                // The next attempt finds it restarted or given up.
                Err(error) if connection.is_broken() => return Err(error),
                Err(error) => tracing::warn!("{}", error.message),
            }
        }
        if let Some(axe) = self.routes.axe() {
            let pictures = axe.stream(request)?.map(|image| still(image?));
            return Ok((Codec::Stills, Space::Panel, pictures.boxed()));
        }
        let connection = self.routes.connection(Ability::Reading).await?;
        let space = space_of_pictures(&connection, layout).await;
        Ok((Codec::Stills, space, polled(connection, request)))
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

fn size_of(picture: &FrameData) -> Option<PixelSize> {
    match picture {
        FrameData::Jpeg(image) | FrameData::Png(image) => {
            let reader = ImageReader::new(Cursor::new(image)).with_guessed_format().ok()?;
            reader.into_dimensions().ok().map(|(width, height)| PixelSize { width, height })
        }
        FrameData::H264 { unit, .. } => sim_media::h264::picture_size(unit),
        FrameData::Raw { size, .. } => Some(*size),
    }
}
