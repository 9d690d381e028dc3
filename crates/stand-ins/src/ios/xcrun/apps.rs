//! `simctl`'s commands for apps and links.

use std::fmt::Write;
use std::path::Path;

use super::{change, failure, usage};
use crate::{App, DEMO_APP, Device, Invocation, Outcome};

const POSIX: &str = "NSPOSIXErrorDomain";
const EXPO_GO: &str = "host.exp.Exponent";

pub(super) fn run(call: &Invocation, device: &Device, command: &str, rest: &[&str]) -> Outcome {
    let container = |id: &str| {
        let folder = format!("Devices/{}/data/Containers/Data/Application/{id}", device.id);
        call.stand_ins.folder().join(folder)
    };
    let installed = |id: &str| device.apps.get(id);
    match (command, rest) {
        ("listapps", []) => call.print(property_list(device)),
        ("install", [path]) => {
            let (id, app) = bundle(Path::new(path)).ok_or(failure(
                "IXErrorDomain",
                13,
                "Missing bundle ID.",
            ))?;
            change(call, device, |device| drop(device.apps.insert(id, app)))
        }
        ("launch", [id, arguments @ ..]) => {
            let unknown = format!("The request to open \"{id}\" failed.");
            let app = installed(id).ok_or(failure(
                "FBSOpenApplicationServiceErrorDomain",
                4,
                &unknown,
            ))?;
            let arguments = arguments.iter().map(|word| (*word).to_owned()).collect();
            let started = App { running: true, arguments, ..app.clone() };
            if !app.running {
                change(call, device, |device| {
                    device.apps.insert((*id).to_owned(), started);
                    if *id == DEMO_APP {
                        device.scene.restart();
                    }
                })?;
            }
            call.print(format!("{id}: 4242\n"))
        }
        ("terminate", [id]) => {
            let app = installed(id).filter(|app| app.running);
            let app = app.ok_or(failure(POSIX, 3, "found nothing to terminate"))?;
            let stopped = App { running: false, ..app.clone() };
            change(call, device, |device| drop(device.apps.insert((*id).to_owned(), stopped)))
        }
        ("get_app_container", [id]) => {
            installed(id).ok_or(failure(POSIX, 2, "No such file or directory"))?;
            call.print(format!("{}.app\n", container(id).display()))
        }
        ("get_app_container", [id, "data"]) => {
            if installed(id).ok_or(failure(POSIX, 2, "No such file or directory"))?.system {
                return call.print("(null)\n");
            }
            if !container(id).exists() {
                std::fs::create_dir_all(container(id).join("Documents"))?;
                std::fs::write(
                    container(id).join("Documents/state.db"),
                    "what the app has stored",
                )?;
                std::fs::write(container(id).join(".com.apple.metadata.plist"), "the system's")?;
            }
            call.print(format!("{}\n", container(id).display()))
        }
        ("openurl", [url]) if url.starts_with("unclaimed:") || !url.contains(':') => {
            Err(failure("LSApplicationWorkspaceErrorDomain", 115, "failed to open the URL"))
        }
        ("openurl", [url]) if url.starts_with("exp:") => open_in_expo_go(call, device, url),
        ("openurl", [url]) => change(call, device, |it| it.opened_urls.push((*url).to_owned())),
        _ => Err(usage()),
    }
}

/// Expo Go reads its own and the system's defaults only as it starts.
fn open_in_expo_go(call: &Invocation, device: &Device, url: &str) -> Outcome {
    let app = device.apps.get(EXPO_GO);
    let app = app.ok_or(failure("NSOSStatusErrorDomain", 194, "failed to open the URL"))?;
    let is_on = |name: &str| device.settings.get(name).is_some_and(|value| value == "true");
    call.stand_ins.set_faults(|faults| {
        if faults.ios.fresh_simulator && !app.running {
            faults.ios.fresh_simulator =
                !is_on("defaults com.apple.Accessibility ApplicationAccessibilityEnabled");
            faults.ignore_input =
                !is_on("defaults host.exp.Exponent EXDevMenuIsOnboardingFinished");
        }
    });
    change(call, device, |device| {
        if !app.running {
            device.scene.restart();
        }
        device.apps.insert(EXPO_GO.to_owned(), App { running: true, ..app.clone() });
        device.opened_urls.push(url.to_owned());
    })
}

/// A folder `ID.app` that holds an `Info.plist`.
fn bundle(path: &Path) -> Option<(String, App)> {
    let id = path.file_name()?.to_str()?.strip_suffix(".app")?.to_owned();
    let app = App { name: id.clone(), ..App::default() };
    path.join("Info.plist").exists().then_some((id, app))
}

/// In the OpenStep format, with quotes only where needed and everything beyond ASCII escaped.
fn property_list(device: &Device) -> String {
    let quoted = |text: &str| {
        if text.chars().all(|character| character.is_ascii_alphanumeric()) {
            return text.to_owned();
        }
        let escape = |unit: u16| match u8::try_from(unit) {
            Ok(byte @ (b'"' | b'\\')) => format!("\\{}", char::from(byte)),
            Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
            _ => format!("\\U{unit:04x}"),
        };
        format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
    };
    let mut list = "{\n".to_owned();
    for (id, app) in &device.apps {
        let (id, name) = (quoted(id), quoted(&app.name));
        let kind = if app.system { "System" } else { "User" };
        let _ = writeln!(
            list,
            "    {id} =     {{
        ApplicationType = {kind};
        Bundle = \"file:///Users/user/Library/Developer/An%20App.app/\";
        CFBundleDisplayName = {name};
        CFBundleIdentifier = {id};
        CFBundleVersion = 1;
        GroupContainers =         {{
        }};
        SBAppTags =         (
            \"watch-companion\"
        );
    }};"
        );
    }
    list + "}\n"
}
