//! Stand-ins for the programs that drive devices. They share one stateful scene, kept in a folder,
//! and reject whatever the real tools reject. Nothing here ships in the product.

mod android;
mod control;
mod device_input;
mod executable;
mod faults;
mod ffmpeg;
mod folder;
mod invocation;
mod ios;
mod picture;
mod scene;
mod world;

pub use android::AndroidFaults;
pub use control::main;
pub use device_input::{DeviceInput, Stroke};
pub use faults::Faults;
pub use folder::{Call, StandIns};
pub use invocation::{Exit, Invocation, Outcome};
pub use ios::IosFaults;
pub use picture::Picture;
pub use scene::{Field, Scene};
pub use world::{App, DEMO_APP, Device, Platform, World};

/// A program that the stand-in executable can act as.
struct Tool {
    name: &'static str,
    /// It is installed when the world has a device of this platform.
    platform: Platform,
    run: fn(&Invocation) -> Outcome,
}

const TOOLS: &[Tool] = &[
    Tool { name: "axe", platform: Platform::Ios, run: ios::axe::run },
    Tool { name: "idb_companion", platform: Platform::Ios, run: ios::companion::run },
    Tool { name: "xcrun", platform: Platform::Ios, run: ios::xcrun::run },
    Tool { name: "pbcopy", platform: Platform::Ios, run: ios::host::pbcopy },
    Tool { name: "pbpaste", platform: Platform::Ios, run: ios::host::pbpaste },
    Tool { name: "plutil", platform: Platform::Ios, run: ios::host::plutil },
    Tool { name: "sw_vers", platform: Platform::Ios, run: ios::host::sw_vers },
    Tool { name: "sysctl", platform: Platform::Ios, run: ios::host::sysctl },
    Tool { name: "adb", platform: Platform::Android, run: android::adb::run },
    Tool { name: "emulator", platform: Platform::Android, run: android::emulator::run },
];
