//! `am` and `pm`. As on a device, some failures are only printed, with a status of 0.

use super::{APP_PROCESS, Run, unknown};
use crate::{App, DEMO_APP, Exit, Outcome};

const LAUNCHER: [&str; 4] =
    ["-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER"];
/// What every app's manifest asks for. This device predates the last.
const REQUESTED: [&str; 5] =
    ["INTERNET", "CAMERA", "ACCESS_FINE_LOCATION", "READ_EXTERNAL_STORAGE", "READ_MEDIA_IMAGES"];
const HANDLED_SCHEMES: [&str; 4] = ["http://", "https://", "demo://", "exp://"];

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
                REQUESTED.map(|name| format!("      android.permission.{name}\n")).concat();
            call.print(format!("Packages:\n  Package [{id}] (1a2b):\n    requested permissions:\n{requested}    install permissions:\n"))
        }
        ["dumpsys", "package", id] => call.print(format!("Unable to find package: {id}\n")),
        ["am", "start", "-W", "-a", "android.intent.action.VIEW", "-d", url]
        | ["am", "start", "-a", "android.intent.action.VIEW", "-d", url] => {
            if !HANDLED_SCHEMES.iter().any(|scheme| url.starts_with(scheme)) {
                return call.print("Starting: Intent { }\nError: Activity not started, unable to resolve Intent { }\n");
            }
            run.with_input(|input| input.device.opened_urls.push(url.to_owned()));
            call.print("Status: ok\n")
        }
        ["am", "start", "-W", a, b, c, d, "-n", component, ref extras @ ..]
            if [a, b, c, d] == LAUNCHER
                && extras.chunks(3).all(|extra| matches!(extra, ["--es", _, _])) =>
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
            if !REQUESTED[1..4].contains(&name) {
                return Err(Exit::new(
                    255,
                    format!("Exception occurred while executing '{verb}': {name}"),
                ));
            }
            run.set(&format!("{id} {name}"), verb)
        }
        ["pm", "clear-permission-flags", _, _, "user-set", "user-fixed"] if run.api() >= 30 => {
            Ok(())
        }
        ["appops", "set", id, operation, mode @ ("allow" | "ignore")] => {
            run.set(&format!("{id} {operation}"), mode)
        }
        ["pidof", id] if apps.get(id).is_some_and(|app| app.running) => {
            call.print(format!("{APP_PROCESS}\n"))
        }
        _ => Err(unknown(words)),
    }
}
