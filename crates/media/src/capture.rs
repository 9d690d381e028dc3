//! How the screen is streamed. Settings outside their range are clamped, never refused.

use std::str::FromStr;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sim_device::{Codec, StreamRequest};
use sim_model::Error;
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum CaptureMode {
    Mjpeg,
    /// Accepted from older clients; the device's best mode is used instead.
    Bgra,
    /// H.264 on a WebSocket.
    Simstream,
}

impl CaptureMode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Mjpeg => "mjpeg",
            Self::Bgra => "bgra",
            Self::Simstream => "simstream",
        }
    }
}

impl FromStr for CaptureMode {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let modes = [Self::Mjpeg, Self::Bgra, Self::Simstream];
        modes.into_iter().find(|mode| mode.as_str().eq_ignore_ascii_case(name.trim())).ok_or_else(
            || {
                Error::invalid(
                    format!("{name:?} is not a capture mode"),
                    "Use mjpeg, bgra or simstream.",
                )
            },
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct Capture {
    /// From 1 to 60.
    pub fps: u32,
    /// From 10 to 95.
    pub quality: u8,
    /// A fraction of native pixels, from 0.1 to 1.
    pub scale: f64,
    pub mode: CaptureMode,
}

/// Any subset of [`Capture`], in any range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct CapturePatch {
    pub fps: Option<f64>,
    pub quality: Option<f64>,
    pub scale: Option<f64>,
    pub mode: Option<CaptureMode>,
}

impl Capture {
    #[must_use]
    pub fn patched(&self, patch: &CapturePatch) -> Self {
        let within = |value: Option<f64>, least: f64, most: f64| {
            value.filter(|value| !value.is_nan()).map(|value| value.clamp(least, most))
        };
        Self {
            fps: within(patch.fps, 1.0, 60.0).map_or(self.fps, |fps| fps.round() as u32),
            quality: within(patch.quality, 10.0, 95.0).map_or(self.quality, |q| q.round() as u8),
            scale: within(patch.scale, 0.1, 1.0).unwrap_or(self.scale),
            mode: patch.mode.unwrap_or(self.mode),
        }
    }

    pub(crate) fn interval(&self) -> Duration {
        Duration::from_secs(1) / self.fps.max(1)
    }

    pub(crate) fn request(&self, codec: Codec) -> StreamRequest {
        StreamRequest { codec, fps: self.fps, quality: self.quality, scale: self.scale }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
pub enum Preset {
    Eco,
    Balanced,
    Smooth,
    Max,
    Fluid,
}

impl Preset {
    pub const ALL: [Self; 5] = [Self::Eco, Self::Balanced, Self::Smooth, Self::Max, Self::Fluid];

    /// A high rate is free on a still screen only where frames come on change.
    pub fn default_for(frames_on_change: bool) -> Self {
        if frames_on_change { Self::Fluid } else { Self::Balanced }
    }

    pub fn capture(self) -> Capture {
        let (fps, quality, scale, mode) = match self {
            Self::Eco => (2, 45, 0.25, CaptureMode::Mjpeg),
            Self::Balanced => (3, 55, 0.33, CaptureMode::Mjpeg),
            Self::Smooth => (10, 65, 0.33, CaptureMode::Mjpeg),
            Self::Max => (30, 80, 0.33, CaptureMode::Mjpeg),
            Self::Fluid => (60, 70, 0.33, CaptureMode::Simstream),
        };
        Capture { fps, quality, scale, mode }
    }
}
