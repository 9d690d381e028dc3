//! Listing, booting and measuring simulators.

use serde_json::json;
use sim_model::Orientation;

use super::{change, known, usage, wrong_state};
use crate::{Device, Invocation, Outcome, Platform};

pub(super) fn list(call: &Invocation) -> Outcome {
    let world = call.world()?;
    if let Some(file) = &world.faults.ios.device_list {
        return call.print(std::fs::read(file)?);
    }
    let entry = |udid: &str, name: &str, booted| {
        let state = if booted { "Booted" } else { "Shutdown" };
        json!({ "udid": udid, "name": name, "state": state, "isAvailable": true })
    };
    let ours = world.devices.iter().filter(|device| device.platform == Platform::Ios);
    let ours: Vec<_> = ours.map(|device| entry(&device.id, &device.name, device.booted)).collect();
    let watch = entry("C3333333-3333-4333-8333-333333333333", "Apple Watch Ultra 3", true);
    let devices = json!({ "devices": {
        "com.apple.CoreSimulator.SimRuntime.watchOS-26-5": [watch],
        "com.apple.CoreSimulator.SimRuntime.iOS-18-6": [],
        "com.apple.CoreSimulator.SimRuntime.iOS-26-5": ours,
    }});
    call.print(format!("{devices:#}\n"))
}

pub(super) fn power(call: &Invocation, command: &str, udid: &str, rest: &[&str]) -> Outcome {
    let device = known(call, udid)?;
    match (command, rest, device.booted) {
        ("boot", [], true) => Err(wrong_state("boot device", "Booted")),
        ("shutdown", [], false) => Err(wrong_state("shutdown device", "Shutdown")),
        ("boot" | "shutdown", [], was) => change(call, &device, |device| {
            (device.booted, device.fingers) = (!was, Default::default());
        }),
        ("bootstatus", ["-b"], _) => {
            change(call, &device, |device| device.booted = true)?;
            call.print("Status=4294967295, isTerminal=YES, Elapsed=00:01.\n\tFinished\n")
        }
        _ => Err(usage()),
    }
}

pub(super) fn screen(call: &Invocation, device: &Device, command: &str, rest: &[&str]) -> Outcome {
    let scale = device.scene.pixels_per_point;
    let (width, height) = (device.scene.panel.width * scale, device.scene.panel.height * scale);
    // These name the interface's orientation, whose left is the device's right.
    let orientation = match device.scene.orientation {
        Orientation::Portrait => "Portrait",
        Orientation::LandscapeLeft => "Landscape Right",
        Orientation::UpsideDown => "Portrait Upside Down",
        Orientation::LandscapeRight => "Landscape Left",
    };
    let port = format!("Port:\n    Class: Display\n    Default width: {width}\n");
    call.print(match (command, rest) {
        ("getenv", ["SIMULATOR_MAINSCREEN_WIDTH"]) => format!("{width}\n"),
        ("getenv", ["SIMULATOR_MAINSCREEN_HEIGHT"]) => format!("{height}\n"),
        ("getenv", ["SIMULATOR_MAINSCREEN_SCALE"]) => format!("{scale:.6}\n"),
        ("io", ["enumerate"]) if call.world()?.faults.ios.no_orientation_report => port,
        ("io", ["enumerate"]) => format!(
            "{port}Port:
    Class: DisplayAdapter
    Creatable Screen Properties:
    (101) CarPlay:
        Screen Type: CarPlay
        Pixel Size: {{720, 480}}
        UI Orientation: Ambiguous
    Connected Screens:
    (2) TVOut:
        Screen Type: TVOut
        Pixel Size: {{720, 480}}
        UI Orientation: Landscape Right
    (1) LCD:
        Screen Type: Integrated
        Pixel Size: {{{width}, {height}}}
        Preferred UI Scale: {scale}
        UI Orientation: {orientation}
"
        ),
        _ => return Err(usage()),
    })
}
