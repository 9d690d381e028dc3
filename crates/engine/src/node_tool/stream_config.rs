//! Where a device's stream is and how it is captured, in the Node tool's `Config` shape.

use schemars::JsonSchema;
use serde::Serialize;
use sim_media::{Capture, CaptureMode};
use ts_rs::TS;

use crate::Session;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct StreamConfig {
    pub stream_url: Option<String>,
    pub stream_kind: CaptureMode,
    pub snapshot_url: Option<String>,
    /// Works whatever the active mode.
    pub mjpeg_url: Option<String>,
    pub simulator: Simulator,
    /// Its mode is the active one.
    pub capture: Capture,
    pub requested_mode: CaptureMode,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema, TS)]
pub struct Simulator {
    pub udid: String,
    pub name: String,
}

impl Session {
    /// `host` is the server's `HOST:PORT`; without one there are no URLs.
    pub fn stream_config(&self, host: Option<&str>) -> StreamConfig {
        let (asked, mode, info) = (self.feed().capture(), self.feed().active_mode(), self.info());
        // The URLs must lead to this device, whichever one their reader would get by default.
        let device: String = url::form_urlencoded::byte_serialize(info.id.as_bytes()).collect();
        let url =
            |scheme: &str, path: &str| Some(format!("{scheme}://{}/{path}?device={device}", host?));
        let mjpeg_url = url("http", "stream.mjpeg");
        StreamConfig {
            stream_url: if mode == CaptureMode::Simstream {
                url("ws", "stream.h264")
            } else {
                mjpeg_url.clone()
            },
            stream_kind: mode,
            snapshot_url: url("http", "snapshot.jpg"),
            mjpeg_url,
            simulator: Simulator { udid: info.id.clone(), name: info.name.clone() },
            capture: Capture { mode, ..asked },
            requested_mode: asked.mode,
        }
    }
}
