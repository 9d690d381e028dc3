//! `axe`, `xcrun`, `idb_companion` and the Mac's own programs. A command that the product has no use
//! for is refused.

pub(crate) mod axe;
pub(crate) mod companion;
mod describe;
pub(crate) mod host;
pub(crate) mod prompt;
pub(crate) mod xcrun;

use serde::{Deserialize, Serialize};

/// How this Mac's tools differ from the newest and healthiest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct IosFaults {
    /// Only the Command Line Tools are installed, so there is no `simctl`.
    pub no_xcode: bool,
    /// Xcode's licence has not been accepted.
    pub no_licence: bool,
    /// `devicectl` knows no simulators, as before Xcode 26.6.
    pub no_devicectl: bool,
    /// `devicectl` refuses to copy empty text. Whether the real one does is not known.
    pub no_empty_copy: bool,
    /// Xcode is 16.
    pub old_xcode: bool,
    /// macOS is 14.
    pub old_macos: bool,
    pub intel: bool,
    /// Xcode 27 is installed beside the selected one, so CoreSimulator is that of 27.
    pub xcode27_beside: bool,
    /// The simulator is new. The usual readers get an empty root until an app starts with
    /// accessibility on, and Expo Go opens a sheet that takes every tap, unless it is told not to.
    pub fresh_simulator: bool,
    /// The companion lacks its helper for the inside of the simulator.
    pub no_bridge: bool,
    /// The app of this name asks to send notifications, until a touch answers.
    pub notification_prompt: Option<String>,
    /// `simctl io enumerate` lists no screens, as in older Xcodes.
    pub no_orientation_report: bool,
    /// Served as `simctl list devices -j`.
    pub device_list: Option<std::path::PathBuf>,
    /// `axe` is 1.6, without `--tap-style` or `drag`.
    pub old_axe: bool,
    /// `idb_companion` is 1.1.8: no rotation, pinch or volume, and no input on Xcode 27.
    pub old_companion: bool,
    /// The companion takes upright points and gives upright pictures, as recent ones on Xcode 27 do.
    pub upright_companion: bool,
    /// The companion refuses input, as in the middle of a turn.
    pub refuse_input: bool,
    /// The companion refuses to encode JPEG.
    pub no_mjpeg: bool,
    /// Milliseconds that the companion rests after each input event; some take 80 on Xcode 27.
    pub event_drain_ms: u64,
    /// The companion splits video into messages of at most this many bytes.
    pub chunk_bytes: Option<usize>,
    /// For benchmarks, H.264 is a moving test pattern at 60 fps. Each frame holds the text
    /// `frame=N;sentUs=T;`, and `touches.jsonl` gets the time at which each touch arrived.
    pub video_loop: bool,
    /// In a [`tree_file`](crate::Faults::tree_file), what a named group holds is found only by point.
    pub hollow_bars: bool,
    /// The app keeps to portrait however the device is turned.
    pub portrait_only: bool,
    /// A request for one landscape gives the other.
    pub misname_landscapes: bool,
}

impl crate::Faults {
    fn has_new_core_simulator(&self) -> bool {
        self.xcode27 || self.ios.xcode27_beside
    }
}

/// Turns the device as a tool was asked to.
fn turn(world: &mut crate::World, udid: &str, orientation: sim_model::Orientation) {
    let faults = &world.faults;
    let half_turn = if faults.ios.misname_landscapes && orientation.is_sideways() { 2 } else { 0 };
    if !faults.ios.portrait_only
        && !faults.ignore_input
        && let Some(device) = world.device_mut(udid)
    {
        device.scene.orientation =
            sim_model::Orientation::from_quarter_turns(orientation.quarter_turns() + half_turn);
    }
}
