//! Pictures of the screen, passed on untouched with the turns that make them upright.

use std::io::Cursor;

use async_trait::async_trait;
use futures::StreamExt;
use image::ImageReader;
use sim_device::{Codec, Display, Frame, FrameData, StreamRequest, VideoStream};
use sim_model::{PixelSize, Result, Screen};

use super::Simulator;
use crate::idb::Ability;
use crate::routes::Video;

#[async_trait]
impl Display for Simulator {
    async fn screen(&self) -> Result<Screen> {
        Ok(self.monitor.layout().await?.screen())
    }

    fn offers_h264(&self) -> bool {
        self.routes.companion.require(Ability::H264).is_ok()
    }

    async fn stream(&self, request: StreamRequest) -> Result<VideoStream> {
        let layout = self.monitor.layout().await?;
        let sources = match request.codec {
            Codec::H264 => &self.routes.video,
            Codec::Stills => &self.routes.stills,
        };
        let opened = sources.attempt(|source| source.open(request, &layout)).await;
        let Video { codec, space, pictures } = self.monitor.explain(opened).await?;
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
        let taken = self.routes.screenshots.attempt(|it| it.screenshot(scale, &layout)).await;
        let (space, data) = self.monitor.explain(taken).await?;
        Ok(Frame { quarter_turns: layout.quarter_turns(space, || size_of(&data)), data })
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
