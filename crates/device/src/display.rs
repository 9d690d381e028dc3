//! Pictures of the screen, passed on in whatever encoding the device gave.

use async_trait::async_trait;
use bytes::Bytes;
use futures::stream::BoxStream;
use sim_model::{PixelSize, Result, Screen};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PixelFormat {
    Rgba,
    Bgra,
    Rgb,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FrameData {
    Jpeg(Bytes),
    Png(Bytes),
    /// Rows run from the top, without padding.
    Raw {
        format: PixelFormat,
        size: PixelSize,
        pixels: Bytes,
    },
    /// One whole access unit in Annex B. A key frame carries its SPS and PPS.
    H264 {
        unit: Bytes,
        key: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    pub data: FrameData,
    /// Anticlockwise quarter turns that make the picture upright.
    pub quarter_turns: u8,
}

impl Frame {
    pub fn upright(data: FrameData) -> Self {
        Self { data, quarter_turns: 0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    /// Each frame stands alone: JPEG, PNG or raw.
    Stills,
    H264,
}

/// Wishes, which a back end meets as nearly as it can.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StreamRequest {
    pub codec: Codec,
    pub fps: u32,
    /// JPEG quality, from 1 to 100.
    pub quality: u8,
    /// A fraction of native pixels.
    pub scale: f64,
}

/// Capture runs until this is dropped. It ends, or yields an error, when it must be reopened.
pub struct VideoStream {
    /// What the back end chose; it may differ from the request.
    pub codec: Codec,
    pub frames: BoxStream<'static, Result<Frame>>,
}

#[async_trait]
pub trait Display: Send + Sync {
    /// Cheap enough to call before every touch.
    async fn screen(&self) -> Result<Screen>;

    /// Whether [`Self::stream`] can give H.264 at the moment.
    fn offers_h264(&self) -> bool {
        false
    }

    /// A stream of stills and one of H.264 may be open at once.
    async fn stream(&self, request: StreamRequest) -> Result<VideoStream>;

    /// A fresh picture, never H.264, of at least `scale` times the native size.
    async fn screenshot(&self, scale: f64) -> Result<Frame>;
}
