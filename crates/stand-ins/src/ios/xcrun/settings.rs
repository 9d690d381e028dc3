//! `simctl`'s commands for the pasteboard, settings, notifications and the log.

use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::timeout;

use super::{change, failure, usage};
use crate::ios::host::recoded;
use crate::{Device, Invocation, Outcome};

const SERVICES: &str = "all calendar contacts contacts-limited location location-always photos \
    photos-add media-library microphone motion reminders siri";
const SIZES: &str = "extra-small small medium large extra-large extra-extra-large \
    extra-extra-extra-large accessibility-medium accessibility-large accessibility-extra-large \
    accessibility-extra-extra-large accessibility-extra-extra-extra-large";
const PUSH_BYTES: usize = 4096;

pub(super) fn run(call: &Invocation, device: &Device, command: &str, rest: &[&str]) -> Outcome {
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let invalid = |reason| failure("NSPOSIXErrorDomain", 22, reason);
    let set = |name: &str, value: &str| {
        change(call, device, |it| drop(it.settings.insert(name.to_owned(), value.to_owned())))
    };
    match (command, rest) {
        ("pbcopy", []) if call.world()?.faults.xcode27 => call.stdin().map(drop),
        ("pbcopy", []) => {
            let text = recoded(&call.stdin()?);
            change(call, device, |device| device.clipboard = text)
        }
        ("pbpaste", []) => call.print(recoded(device.clipboard.as_bytes())),
        ("ui", ["appearance"]) => {
            let value = device.settings.get("appearance").map_or("light", String::as_str);
            call.print(format!("{value}\n"))
        }
        ("ui", ["appearance", value @ ("light" | "dark")]) => set("appearance", value),
        ("ui", ["content_size", value]) if is_in(SIZES, value) => set("content_size", value),
        ("location", ["set", place]) => {
            let within = |text: &str, limit| text.parse().is_ok_and(|v: f64| v.abs() <= limit);
            match place.split_once(',') {
                Some((lat, lon)) if within(lat, 90.0) && within(lon, 180.0) => set(command, place),
                _ => Err(invalid("Invalid latitude,longitude pair")),
            }
        }
        ("privacy", [action @ ("grant" | "revoke" | "reset"), service, app]) => {
            if !is_in(SERVICES, service) {
                return Err(failure("NSPOSIXErrorDomain", 1, "Failed to set access"));
            }
            set(&format!("privacy {app} {service}"), action)
        }
        ("push", [app, "-"]) => {
            let bytes = call.stdin()?;
            let payload: Value = serde_json::from_slice(&bytes).unwrap_or_default();
            if bytes.len() > PUSH_BYTES || !payload["aps"].is_object() {
                return Err(invalid("Invalid notification payload"));
            }
            set(&format!("push {app}"), &payload.to_string())
        }
        ("keychain", ["reset"]) => set("keychain", "reset"),
        ("addmedia", [file]) if Path::new(file).is_file() => set("media", file),
        ("spawn", ["notifyutil", "-p", name]) => set("notified", name),
        ("spawn", ["defaults", "write", domain, key, "-bool", value @ ("true" | "false")]) => {
            set(&format!("defaults {domain} {key}"), value)
        }
        ("spawn", ["defaults", "delete", domain]) => set("defaults deleted", domain),
        (
            "spawn",
            ["log", "stream", "--style", "ndjson", "--level", "info", "--predicate", only],
        ) => follow_log(call, device, only),
        _ => Err(usage()),
    }
}

/// A message that is a JSON object overrides the fields of its entry.
fn follow_log(call: &Invocation, device: &Device, predicate: &str) -> Outcome {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut interrupts = runtime.block_on(async { signal(SignalKind::interrupt()) })?;
    call.print(format!("Filtering the log data using \"{predicate}\"\n"))?;
    let mut printed = device.log.len();
    while let Some(device) = call.world()?.device(&device.id).filter(|device| device.booted) {
        for message in device.log.iter().skip(printed) {
            let mut entry = json!({
                "eventType": "logEvent",
                "messageType": if message.starts_with("error") { "Error" } else { "Default" },
                "eventMessage": message,
                "subsystem": "",
                "processImagePath": "/data/Containers/Bundle/Application/1/Demo.app/Demo",
            });
            if let Ok(Value::Object(fields)) = serde_json::from_str(message) {
                fields.into_iter().for_each(|(key, value)| entry[key] = value);
            }
            call.print(format!("{entry}\n"))?;
        }
        printed = device.log.len();
        let pause = async { timeout(Duration::from_millis(50), interrupts.recv()).await };
        if runtime.block_on(pause).is_ok() {
            call.stand_ins.record(vec!["log".to_owned(), "interrupted".to_owned()]);
            break;
        }
    }
    Ok(())
}
