//! The web device: Chrome in phone emulation, driven over its DevTools pipe. Each device is a
//! browser of its own with a throwaway profile, so devices share nothing.

mod activity;
mod address;
mod apps;
mod backend;
mod browser;
mod camera;
mod cdp;
mod console;
mod device;
mod display;
mod first_frame;
mod input;
mod keys;
mod logs;
mod page;
mod phone;
mod screencast;
mod settings;
mod startup;
mod tab;
mod touch;
mod tree;

pub use backend::ChromiumBackend;
