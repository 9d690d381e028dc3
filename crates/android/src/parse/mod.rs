//! Reads what Android's tools print. Nothing here performs I/O.

pub mod devices;
pub mod discovery;
pub mod logcat;
pub mod packages;
pub mod uiautomator;
mod view;
pub mod window;
