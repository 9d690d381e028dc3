//! `xcrun`, with `simctl` and the rotation and pasteboard commands of `devicectl`.

mod apps;
mod devices;
mod settings;

use sim_model::Orientation;

use crate::{Device, Exit, Invocation, Outcome};

pub(crate) fn run(call: &Invocation) -> Outcome {
    let faults = call.world()?.faults;
    let words: Vec<_> = call.arguments().iter().map(String::as_str).collect();
    match words[..] {
        [tool, ..] if faults.ios.no_xcode => Err(Exit::new(
            72,
            format!(
                "xcrun: error: unable to find utility \"{tool}\", not a developer tool or in PATH"
            ),
        )),
        _ if faults.ios.no_licence => {
            Err(Exit::new(69, "You have not agreed to the Xcode license agreements."))
        }
        ["--sdk", "iphonesimulator", "--show-sdk-version"] => {
            let current = if faults.xcode27 { "27.0\n" } else { "26.5\n" };
            call.print(if faults.ios.old_xcode { "18.5\n" } else { current })
        }
        ["simctl", "list", "devices", "-j"] => devices::list(call),
        ["simctl", command, udid, ref rest @ ..] => simctl(call, command, udid, rest),
        ["devicectl", ..] if faults.ios.no_devicectl => {
            Err(Exit::new(1, "ERROR: The specified device was not found."))
        }
        ["devicectl", "device", "orientation", "get", "--device", udid] => {
            call.print(format!("{:?}\n", booted(call, udid)?.scene.orientation))
        }
        ["devicectl", "device", "orientation", "set", "--device", udid, name] => {
            let names = ["portrait", "landscapeLeft", "portraitUpsideDown", "landscapeRight"];
            let turns = names.iter().position(|known| *known == name).ok_or_else(usage)?;
            booted(call, udid)?;
            call.stand_ins.update(|world| super::turn(world, udid, Orientation::ALL[turns]));
            Ok(())
        }
        ["devicectl", "device", "pasteboard", "copy", "--device", udid] if faults.xcode27 => {
            let (device, text) = (booted(call, udid)?, super::host::recoded(&call.stdin()?));
            if text.is_empty() && faults.ios.no_empty_copy {
                return Err(Exit::new(1, "ERROR: There is nothing to copy."));
            }
            call.stand_ins.update(|world| world.mac_clipboard.clone_from(&text));
            change(call, &device, |device| device.clipboard = text)
        }
        _ => Err(usage()),
    }
}

fn simctl(call: &Invocation, command: &str, udid: &str, rest: &[&str]) -> Outcome {
    if matches!(command, "boot" | "bootstatus" | "shutdown") {
        return devices::power(call, command, udid, rest);
    }
    let device = booted(call, udid)?;
    match command {
        "getenv" | "io" => devices::screen(call, &device, command, rest),
        "listapps" | "install" | "launch" | "terminate" | "get_app_container" | "openurl" => {
            apps::run(call, &device, command, rest)
        }
        _ => settings::run(call, &device, command, rest),
    }
}

fn known(call: &Invocation, udid: &str) -> Outcome<Device> {
    call.world()?.device(udid).cloned().ok_or(Exit::new(148, format!("Invalid device: {udid}")))
}

fn booted(call: &Invocation, udid: &str) -> Outcome<Device> {
    let device = known(call, udid)?;
    if device.booted { Ok(device) } else { Err(wrong_state("lookup", "Shutdown")) }
}

fn change(call: &Invocation, device: &Device, edit: impl FnOnce(&mut Device)) -> Outcome {
    call.stand_ins.update(|world| world.device_mut(&device.id).map(edit));
    Ok(())
}

fn failure(domain: &str, code: u16, reason: &str) -> Exit {
    let heading = "An error was encountered processing the command";
    Exit::new(code as u8, format!("{heading} (domain={domain}, code={code}):\n{reason}"))
}

fn wrong_state(verb: &str, state: &str) -> Exit {
    let reason = format!("Unable to {verb} in current state: {state}");
    failure("com.apple.CoreSimulator.SimError", 405, &reason)
}

fn usage() -> Exit {
    Exit::new(117, "Usage: simctl [--set <path>] <subcommand> ...")
}
