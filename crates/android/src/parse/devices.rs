//! `adb devices -l`, and the properties that describe one device.

use std::collections::HashMap;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attached {
    pub serial: String,
    /// adb's own word; only `device` can be driven.
    pub state: String,
    pub model: Option<String>,
}

const STATES: [&str; 12] = [
    "device",
    "offline",
    "unauthorized",
    "authorizing",
    "connecting",
    "no permissions",
    "bootloader",
    "recovery",
    "rescue",
    "sideload",
    "detached",
    "unknown",
];

pub fn attached(listing: &str) -> Vec<Attached> {
    // A server that has just started says so before the heading.
    let rows = listing.lines().skip_while(|line| !line.starts_with("List of devices"));
    rows.skip(1).filter_map(row).collect()
}

fn row(line: &str) -> Option<Attached> {
    let line = format!("{} ", line.replace('\t', " "));
    // A serial may hold spaces, and even a state's name, so the last such word counts.
    let found = STATES.iter().filter_map(|state| Some((line.rfind(&format!(" {state} "))?, state)));
    let (at, state) = found.max()?;
    let model = line[at..].split(' ').find_map(|field| field.strip_prefix("model:"));
    Some(Attached {
        serial: line[..at].trim().to_owned(),
        state: (*state).to_owned(),
        model: model.map(|model| model.replace('_', " ")),
    })
}

/// Why a device in this state cannot be driven, and the fix.
pub fn explain(state: &str) -> (String, &'static str) {
    let (cause, fix) = match state {
        "unauthorized" | "authorizing" => (
            "has not authorised this computer",
            "Unlock it and accept the \"Allow USB debugging?\" prompt.",
        ),
        "offline" | "connecting" => (
            "is offline",
            "Wait if it is starting; otherwise plug it in again, or run `adb reconnect offline`.",
        ),
        "no permissions" => (
            "may not be opened by this user",
            "Install udev rules (`sudo apt install android-sdk-platform-tools-common`), join the \
             plugdev group, and plug it in again.",
        ),
        other => return (format!("is in the state \"{other}\""), "Restart it into Android."),
    };
    (cause.to_owned(), fix)
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Properties {
    pub booted: bool,
    pub api_level: Option<u32>,
    pub release: Option<String>,
    pub model: Option<String>,
    pub avd: Option<String>,
}

/// Reads the `[name]: [value]` lines of a bare `getprop`.
pub fn properties(listing: &str) -> Properties {
    let values: HashMap<_, _> = listing
        .lines()
        .filter_map(|line| line.trim().strip_prefix('[')?.strip_suffix(']')?.split_once("]: ["))
        .filter(|(_, value)| !value.is_empty())
        .collect();
    let text = |name: &str| values.get(name).map(|value| (*value).to_owned());
    let is_set = |name: &str| values.get(name) == Some(&"1");
    Properties {
        booted: is_set("sys.boot_completed"),
        api_level: text("ro.build.version.sdk").and_then(|level| level.parse().ok()),
        release: text("ro.build.version.release"),
        model: text("ro.product.model"),
        avd: text("ro.boot.qemu.avd_name").or_else(|| text("ro.kernel.qemu.avd_name")),
    }
}

/// The names from `emulator -list-avds`, without the log lines that some versions mix in.
pub fn avd_names(listing: &str) -> Vec<String> {
    let is_name = |line: &&str| !line.is_empty() && !line.contains([' ', '|']);
    listing.lines().map(str::trim).filter(is_name).map(str::to_owned).collect()
}
