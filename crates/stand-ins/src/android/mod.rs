//! `adb`, the programs on the device behind it, and `emulator` with its gRPC.

pub(crate) mod adb;
pub(crate) mod emulator;
mod programs;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sim_model::PixelSize;

use crate::{Device, Picture, Platform, World};

const POLL: Duration = Duration::from_millis(16);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct AndroidFaults {
    /// 35 unless given. Older levels lack the commands that real ones lack.
    pub api_level: Option<u32>,
    /// What adb says in place of `device`, such as `unauthorized`.
    pub adb_state: Option<String>,
    /// What the next dumps print in place of a tree, one each.
    pub failed_dumps: Vec<String>,
    /// `screenrecord` stops after this long, unless its limit is lifted.
    pub recording_limit_ms: Option<u64>,
    pub no_encoder: bool,
    /// As on a Xiaomi phone without its security setting.
    pub no_injection: bool,
    /// The app in front allows only the orientation that it has.
    pub orientation_locked: bool,
    /// The on-screen keyboard is up.
    pub keyboard_up: bool,
    /// The emulator has `hw.keyboard=no`, and drops key events.
    pub no_hardware_keyboard: bool,
    /// The emulator announces no token, and wants a JWT.
    pub jwt_only: bool,
    /// How the emulator's hardware is held, in anticlockwise quarter turns.
    pub held_turns: u8,
    /// The emulator streams 60 different frames a second, for benchmarks.
    pub video_loop: bool,
}

impl AndroidFaults {
    fn api(&self) -> u32 {
        self.api_level.unwrap_or(35)
    }
}

fn devices(world: &World) -> impl Iterator<Item = &Device> {
    world.devices.iter().filter(|device| device.platform == Platform::Android)
}

fn is_emulator(device: &Device) -> bool {
    device.id.starts_with("emulator-")
}

fn panel_pixels(device: &Device) -> PixelSize {
    let screen = device.scene.screen();
    if screen.orientation.is_sideways() { screen.pixels().swapped() } else { screen.pixels() }
}

/// `picture` on a canvas of `size`, taking each pixel from where `source` says; black elsewhere.
fn redrawn(picture: &Picture, size: PixelSize, source: impl Fn(u32, u32) -> (u32, u32)) -> Picture {
    let mut rgb = Vec::with_capacity((size.width * size.height * 3) as usize);
    for (x, y) in (0..size.height).flat_map(|y| (0..size.width).map(move |x| (x, y))) {
        let (x, y) = source(x, y);
        let is_inside = x < picture.size.width && y < picture.size.height;
        let at = ((y * picture.size.width + x) * 3) as usize;
        rgb.extend_from_slice(if is_inside { &picture.rgb[at..at + 3] } else { &[0; 3] });
    }
    Picture { size, rgb }
}
