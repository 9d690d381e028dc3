//! The crate's behaviour through its public interface, on a scripted screen and real H.264.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail by panicking")]

mod assembler;
mod capture;
mod clip;
mod motion;
mod pictures;
mod recording;
mod screen;
mod stills;
mod video;
