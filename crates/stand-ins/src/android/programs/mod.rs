//! The programs of an Android device. Each is logged as `adb --on-device SERIAL PROGRAM …`.

mod apps;
mod input;
mod screen;
mod uiautomator;

use std::thread::sleep;

use sim_model::Orientation;

use super::adb::reach;
use super::{POLL, is_emulator, panel_pixels};
use crate::{DEMO_APP, Device, DeviceInput, Exit, Invocation, Outcome, World};

pub(super) const NAMES: [&str; 14] = [
    "am",
    "appops",
    "cmd",
    "dumpsys",
    "getprop",
    "input",
    "logcat",
    "pidof",
    "pm",
    "screencap",
    "screenrecord",
    "settings",
    "uiautomator",
    "wm",
];
const AUTO_ROTATE: &str = "accelerometer_rotation";
const APP_PROCESS: u32 = 4321;

/// One run of a program, with the world as it was at the start.
struct Run<'a> {
    call: &'a Invocation,
    world: &'a World,
    device: &'a Device,
}

pub(super) fn run(call: &Invocation, serial: &str, words: &[&str]) -> Outcome {
    let world = &call.world()?;
    let run = Run { call, world, device: reach(world, serial)? };
    match words {
        ["input", words @ ..] => input::run(&run, words),
        ["uiautomator", "dump", "/dev/tty"] => uiautomator::dump(&run),
        ["screencap", "-p"] => call.print(world.upright_picture(run.device, 1.0).png()),
        ["screenrecord", words @ ..] => screen::record(&run, words),
        ["am" | "pm" | "appops" | "pidof", ..] | ["cmd" | "dumpsys", "package", ..] => {
            apps::run(&run, words)
        }
        ["dumpsys", words @ ..] => call.print(screen::dump(&run, words)?),
        ["getprop", "init.svc.bootanim"] => call.print("stopped\n"),
        ["getprop"] => call.print(run.properties()),
        ["logcat", "-v", "time", "-T", "1"] => run.logcat(),
        _ => run.configure(words),
    }
}

fn unknown(words: &[&str]) -> Exit {
    Exit::new(255, format!("Unknown command: {}", words.join(" ")))
}

impl Run<'_> {
    fn api(&self) -> u32 {
        self.world.faults.android.api()
    }

    fn with_input<T>(&self, act: impl FnOnce(&mut DeviceInput) -> T) -> T {
        self.call
            .stand_ins
            .update(|world| act(&mut world.input(&self.device.id).expect("it was reached")))
    }

    fn set(&self, name: &str, value: &str) -> Outcome {
        self.with_input(|input| input.device.settings.insert(name.to_owned(), value.to_owned()));
        Ok(())
    }

    fn properties(&self) -> String {
        let mut values = vec![
            ("ro.build.version.release", (self.api() - 20).to_string()),
            ("ro.build.version.sdk", self.api().to_string()),
            ("sys.boot_completed", "1".to_owned()),
        ];
        if is_emulator(self.device) {
            values.push(("ro.boot.qemu.avd_name", self.device.name.clone()));
            values.push(("ro.product.model", "sdk_gphone64_arm64".to_owned()));
        } else {
            values.push(("ro.product.model", self.device.name.clone()));
        }
        values.iter().map(|(name, value)| format!("[{name}]: [{value}]\n")).collect()
    }

    fn configure(&self, words: &[&str]) -> Outcome {
        let panel = panel_pixels(self.device);
        match *words {
            ["wm", "size"] => {
                self.call.print(format!("Physical size: {}x{}\n", panel.width, panel.height))
            }
            ["wm", "density"] => self.call.print(format!(
                "Physical density: {}\n",
                self.device.scene.pixels_per_point * 160.0
            )),
            ["wm", "user-rotation", "lock", turns] if self.api() >= 31 => {
                self.rotate(turns).and_then(|()| self.set(AUTO_ROTATE, "0"))
            }
            ["wm", "user-rotation", "free"] if self.api() >= 31 => self.follow_sensor(),
            ["settings", "put", "system", AUTO_ROTATE, "1"] => self.follow_sensor(),
            ["settings", "get", "system", AUTO_ROTATE] => {
                self.call.print(format!("{}\n", self.auto_rotate()))
            }
            ["settings", "put", "system", "user_rotation", turns] => {
                let is_manual = self.auto_rotate() == "0";
                if is_manual && self.api() < 35 { self.rotate(turns) } else { Ok(()) }
            }
            ["settings", "put", "system", name, value] => self.set(name, value),
            ["cmd", "uimode", "night"] => {
                let value = self.device.settings.get("night").map_or("no", String::as_str);
                self.call.print(format!("Night mode: {value}\n"))
            }
            ["cmd", "uimode", name @ "night", value @ ("yes" | "no")]
            | ["cmd", "connectivity", name @ "airplane-mode", value @ ("enable" | "disable")] => {
                self.set(name, value)
            }
            _ => Err(unknown(words)),
        }
    }

    /// On, as a device comes.
    fn auto_rotate(&self) -> &str {
        self.device.settings.get(AUTO_ROTATE).map_or("1", String::as_str)
    }

    /// The device is held upright.
    fn follow_sensor(&self) -> Outcome {
        self.rotate("0").and_then(|()| self.set(AUTO_ROTATE, "1"))
    }

    fn rotate(&self, turns: &str) -> Outcome {
        let turns = turns.parse().ok().filter(|turns| *turns < 4).ok_or(unknown(&[turns]))?;
        if !self.world.faults.android.orientation_locked {
            self.with_input(|input| {
                input.device.scene.orientation = Orientation::from_quarter_turns(turns)
            });
        }
        Ok(())
    }

    /// Each of the app's lines comes with one of the system's, which nobody wants.
    fn logcat(&self) -> Outcome {
        let line = |tag: &str, process: u32, text: &str| {
            format!("12-25 18:00:00.000 {tag}({process:5}): {text}\n")
        };
        self.call.print(format!(
            "--------- beginning of main\n{}",
            line("I/Old", APP_PROCESS, "replayed")
        ))?;
        let mut printed = self.device.log.len();
        loop {
            let world = self.call.world()?;
            for message in reach(&world, &self.device.id)?.log.iter().skip(printed) {
                self.call.print(
                    line("E/WifiHAL ", 512, "chatter") + &line("I/Demo    ", APP_PROCESS, message),
                )?;
                printed += 1;
            }
            sleep(6 * POLL);
        }
    }

    fn in_front(&self) -> &str {
        self.device.settings.get("front").map_or(DEMO_APP, String::as_str)
    }
}
