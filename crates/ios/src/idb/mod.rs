//! One long-lived `idb_companion` for a simulator, spoken to over gRPC on a private Unix socket.

mod companion;
mod connection;
mod hid;
mod jpeg_splitter;
mod pace;
mod process;
mod space;
mod video;

#[allow(clippy::all, reason = "generated")]
mod wire {
    tonic::include_proto!("idb");
}

pub(crate) use companion::Companion;
pub(crate) use connection::Connection;
pub(crate) use hid::Stroke;
pub(crate) use wire::press::button::Name as ButtonName;
pub(crate) use wire::tree_request::Reader;

/// Something that one companion can do and another cannot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ability {
    /// Trees and screenshots.
    Reading,
    /// Its helper inside the simulator, which reads trees and sets the notification permission.
    Bridge,
    Input,
    H264,
    Jpeg,
    Pinch,
    Rotation,
    Volume,
}

impl Ability {
    pub fn title(self) -> &'static str {
        match self {
            Self::Reading => "reading the screen",
            Self::Bridge => "reading from inside the simulator",
            Self::Input => "live touch",
            Self::H264 => "H.264 video",
            Self::Jpeg => "JPEG video",
            Self::Pinch => "a pinch",
            Self::Rotation => "rotation",
            Self::Volume => "a volume button",
        }
    }
}
