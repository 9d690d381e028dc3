//! `am` and `pm`. As on a device, some failures are only printed, with a status of 0.

use super::{APP_PROCESS, Run, unknown};
use crate::{App, DEMO_APP, Exit, Outcome};

const LAUNCHER: [&str; 4] =
    ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"];
/// What every app's manifest asks for, each with how it is given.
const REQUESTED: [(&str, Protection); 9] = [
    ("INTERNET", Protection::Install),
    ("ACCESS_BACKGROUND_LOCATION", Protection::RuntimeFrom(29)),
    ("ACCESS_FINE_LOCATION", Protection::RuntimeFrom(23)),
    ("BODY_SENSORS", Protection::RuntimeFrom(23)),
    ("CAMERA", Protection::RuntimeFrom(23)),
    ("MANAGE_EXTERNAL_STORAGE", Protection::Special),
    ("READ_EXTERNAL_STORAGE", Protection::RuntimeFrom(23)),
    ("READ_MEDIA_IMAGES", Protection::RuntimeFrom(33)),
    ("REQUEST_INSTALL_PACKAGES", Protection::Special),
];
/// From here on, `am` takes a double as an extra.
const DOUBLES_API_LEVEL: u32 = 33;
const EXPO_GO: &str = "host.exp.exponent";
const HANDLED_SCHEMES: [&str; 4] = ["http://", "https://", "demo://", "exp://"];

#[derive(Clone, Copy)]
enum Protection {
    Install,
    /// Older API levels do not know it.
    RuntimeFrom(u32),
    Special,
}

pub(super) fn run(run: &Run, words: &[&str]) -> Outcome {
    let (call, apps) = (run.call, &run.device.apps);
    let change = |id: &str, change: &dyn Fn(&mut App)| {
        run.with_input(|input| input.device.apps.get_mut(id).map(change))
    };
    match *words {
        ["pm", "list", "packages", "--user", "0", id] => call.print(if apps.contains_key(id) {
            format!("package:{id}\n")
        } else {
            String::new()
        }),
        ["pm", "list", "packages"] | ["pm", "list", "packages", "-3"] => {
            let listed = apps.iter().filter(|(_, app)| words.len() == 3 || !app.system);
            call.print(listed.map(|(id, _)| format!("package:{id}\n")).collect::<String>())
        }
        [
            "cmd",
            "package",
            "resolve-activity" | "query-activities",
            "--brief",
            ref intent @ ..,
            id,
        ] if intent == LAUNCHER => call.print(match apps.get(id) {
            Some(_) => {
                format!("priority=0 preferredOrder=0 isDefault=false\n{id}/.Main$Activity\n")
            }
            None => "No activity found\n".to_owned(),
        }),
        ["dumpsys", "package", id] if apps.contains_key(id) => {
            let requested =
                REQUESTED.map(|(name, _)| format!("      android.permission.{name}\n")).concat();
            call.print(format!(
                "Packages:\n  Package [{id}] (1a2b):\n    requested permissions:\n{requested}    \
                 install permissions:\n      android.permission.INTERNET: granted=true\n    \
                 User 0: installed=true\n"
            ))
        }
        ["am", "help"] => {
            let doubles = "    [--ed <EXTRA_KEY> <EXTRA_DOUBLE_VALUE> ...]\n";
            let doubles = if run.api() >= DOUBLES_API_LEVEL { doubles } else { "" };
            call.print(format!("    [--ef <EXTRA_KEY> <EXTRA_FLOAT_VALUE> ...]\n{doubles}"))
        }
        ["dumpsys", "package", id] => call.print(format!("Unable to find package: {id}\n")),
        ["am", "start", "-W", "-a", "android.intent.action.VIEW", "-d", url]
        | ["am", "start", "-a", "android.intent.action.VIEW", "-d", url] => {
            if !HANDLED_SCHEMES.iter().any(|scheme| url.starts_with(scheme)) {
                return call.print("Starting: Intent { }\nError: Activity not started, unable to resolve Intent { }\n");
            }
            if url.starts_with("exp://") && apps.get(EXPO_GO).is_some_and(|app| !app.running) {
                run.with_input(|input| input.device.scene.restart());
                change(EXPO_GO, &|app| app.running = true);
            }
            run.with_input(|input| input.device.opened_urls.push(url.to_owned()));
            call.print("Status: ok\n")
        }
        ["am", "start", "-W", a, b, c, d, "-n", component, ref extras @ ..]
            if [a, b, c, d] == LAUNCHER
                && extras.chunks(3).all(|extra| is_extra(extra, run.api())) =>
        {
            let id = component
                .strip_suffix("/.Main$Activity")
                .ok_or(Exit::new(1, "Error: Bad component name"))?;
            let arguments: Vec<_> = extras.iter().map(|word| (*word).to_owned()).collect();
            if id == DEMO_APP && apps.get(id).is_some_and(|app| !app.running) {
                run.with_input(|input| input.device.scene.restart());
            }
            change(id, &|app| (app.running, app.arguments) = (true, arguments.clone()));
            run.set("front", id)
        }
        // How Expo's CLI wakes Expo Go.
        ["am", "start", "-f", "0x20000000", "-n", component] => match component.split_once('/') {
            Some((id, _)) if apps.contains_key(id) => run.set("front", id),
            _ => call.print(format!("Error: Activity class {{{component}}} does not exist.\n")),
        },
        ["am", "force-stop", id] => {
            change(id, &|app| app.running = false);
            Ok(())
        }
        ["am", "broadcast", "-a", action, "-p", id]
            if action == format!("{id}.RELOAD_APP_ACTION") =>
        {
            run.with_input(|input| input.device.scene.restart());
            call.print("Broadcast completed: result=0\n")
        }
        ["am", "broadcast", "-a", "android.intent.action.MEDIA_SCANNER_SCAN_FILE", "-d", url] => {
            run.set("scanned", url)
        }
        ["pm", "clear", id] => {
            change(id, &|app| app.running = false).ok_or(Exit::new(1, "Failed"))?;
            run.set(&format!("cleared {id}"), "yes")
        }
        ["pm", verb @ ("grant" | "revoke"), id, permission] if apps.contains_key(id) => {
            let name = permission.trim_start_matches("android.permission.");
            let cause = match REQUESTED.iter().find(|(requested, _)| *requested == name) {
                _ if run.world.faults.android.no_injection => format!(
                    "SecurityException: {verb}RuntimePermission: Neither user 2000 nor current \
                     process has android.permission.GRANT_RUNTIME_PERMISSIONS."
                ),
                Some((_, Protection::RuntimeFrom(level))) if run.api() >= *level => {
                    return run.set(&format!("{id} {name}"), verb);
                }
                Some((_, Protection::RuntimeFrom(_))) => {
                    format!("IllegalArgumentException: Unknown permission: {permission}")
                }
                Some(_) => format!(
                    "SecurityException: Permission {permission} requested by {id} is not a \
                     changeable permission type"
                ),
                None => format!(
                    "SecurityException: Package {id} has not requested permission {permission}"
                ),
            };
            Err(Exit::new(
                255,
                format!("\nException occurred while executing '{verb}':\njava.lang.{cause}"),
            ))
        }
        ["pm", "clear-permission-flags", _, _, "user-set", "user-fixed"] if run.api() >= 30 => {
            Ok(())
        }
        ["appops", "set", id, operation, mode @ ("allow" | "ignore")]
        | ["appops", "set", "--uid", id, operation, mode @ ("allow" | "deny" | "default")] => {
            run.set(&format!("{id} {operation}"), mode)
        }
        ["pidof", id] if apps.get(id).is_some_and(|app| app.running) => {
            call.print(format!("{APP_PROCESS}\n"))
        }
        _ => Err(unknown(words)),
    }
}

fn is_extra(words: &[&str], api_level: u32) -> bool {
    match *words {
        ["--es", _, _] => true,
        ["--ez", _, value] => value.to_lowercase().parse::<bool>().is_ok(),
        ["--ei", _, value] => value.parse::<i32>().is_ok(),
        ["--el", _, value] => value.parse::<i64>().is_ok(),
        ["--ef", _, value] => value.parse::<f32>().is_ok(),
        ["--ed", _, value] => api_level >= DOUBLES_API_LEVEL && value.parse::<f64>().is_ok(),
        _ => false,
    }
}
