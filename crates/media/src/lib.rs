//! Everything between a device's frames and those who look at them. Pixel work never runs on the
//! async threads, and nothing is captured while nobody consumes it.

mod capture;
mod feed;
mod ffmpeg;
pub mod h264;
mod motion;
pub mod packet;
mod picture;
mod record;

pub use capture::{Capture, CaptureMode, CapturePatch, Preset};
pub use feed::{Feed, Health};
pub use ffmpeg::{check_ffmpeg, decode_key_frame};
pub use motion::{Motion, Stillness};
pub use picture::{Change, Comparison, Jpeg, Picture, Png, Thumbnail, off_thread};
pub use record::{Recorded, Recording};
