//! Picks one device from a listing, or explains why it cannot. Never touches a device.

use sim_device::{DeviceInfo, DeviceState};
use sim_model::{Error, ErrorCode, Result, text};

const HOW_TO_CHOOSE: &str = "Pass its id as `device` (`--device` on the command line), or select it with the device action.";
const LISTED: usize = 12;

/// The devices of every back end, and why some back ends gave none.
#[derive(Debug, Clone, Default)]
pub(crate) struct Listing {
    pub devices: Vec<DeviceInfo>,
    pub problems: Vec<Error>,
}

impl Listing {
    /// The device with this id, else with this name; among namesakes, the one that is booted.
    pub fn named(&self, wanted: &str) -> Result<&DeviceInfo> {
        if let Some(device) = self.devices.iter().find(|d| d.id.eq_ignore_ascii_case(wanted)) {
            return Ok(device);
        }
        let name = wanted.trim().to_lowercase();
        let mut found: Vec<_> =
            self.devices.iter().filter(|d| d.name.to_lowercase() == name).collect();
        if found.iter().any(|device| is_booted(device)) {
            found.retain(|device| is_booted(device));
        }
        match found.as_slice() {
            [only] => Ok(only),
            [] => Err(Error::not_found(
                format!("no device has the id or name {}", text::quote(wanted)),
                "List them with `agent-simulator devices`, or open a web app as `web:URL`.",
            )
            .with_evidence(self.evidence())),
            several => Err(ambiguous(format!("are named {}", text::quote(wanted)), several)),
        }
    }

    pub fn only_booted(&self) -> Result<&DeviceInfo> {
        let booted: Vec<_> = self.devices.iter().filter(|device| is_booted(device)).collect();
        match booted.as_slice() {
            [only] => Ok(only),
            [] => Err(Error::not_found(
                "no device is booted",
                "Boot one with the device action, or open a web app by choosing the device `web:URL`.",
            )
            .with_evidence(self.evidence())),
            several => Err(ambiguous("are booted".to_owned(), several)),
        }
    }

    fn evidence(&self) -> impl Iterator<Item = String> {
        let problems = self.problems.iter().map(|e| format!("{}. {}", e.message, e.next_step));
        self.devices.iter().take(LISTED).map(describe).chain(problems)
    }
}

fn is_booted(device: &DeviceInfo) -> bool {
    device.state == DeviceState::Booted
}

fn ambiguous(predicate: String, devices: &[&DeviceInfo]) -> Error {
    Error::new(
        ErrorCode::Ambiguous,
        format!("{} devices {predicate}", devices.len()),
        HOW_TO_CHOOSE,
    )
    .with_evidence(devices.iter().map(|device| describe(device)))
}

pub(crate) fn describe(device: &DeviceInfo) -> String {
    let state = device.state.as_str();
    let os = device.os.as_deref().unwrap_or(device.platform.as_str());
    let problem = device.problem.as_ref().map(|problem| format!(": {problem}")).unwrap_or_default();
    format!("{} {} ({os}, {state}){problem}", device.id, text::quote(&device.name))
}

pub(crate) fn not_booted(device: &DeviceInfo) -> Error {
    let next_step =
        device.problem.as_deref().unwrap_or("Boot it with the device action, or select another.");
    Error::device_lost(format!("{} is not running", device.name), next_step)
        .with_evidence([describe(device)])
}
