//! Android emulators and phones. `adb` reaches every device; an emulator's gRPC, where it
//! answers, takes over the picture, touch and the clipboard.

mod adb;
mod avd;
mod backend;
mod device;
mod emulator;
mod geometry;
mod keymap;
pub mod parse;
mod routes;
mod sdk;
mod shell;

pub use adb::Script;
pub use backend::AndroidBackend;
