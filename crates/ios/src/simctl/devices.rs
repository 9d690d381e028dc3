//! The list of iOS simulators, and their power.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use sim_device::{DeviceInfo, DeviceState, Platform};
use sim_model::{Error, ErrorCode, Result};

use super::Simctl;
use crate::TRY_DOCTOR;

/// A first boot migrates data, which takes minutes on a slow Mac.
const BOOT_DEADLINE: Duration = Duration::from_secs(300);

#[derive(Deserialize)]
struct List {
    devices: BTreeMap<String, Vec<Entry>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    udid: String,
    name: String,
    state: String,
    is_available: Option<bool>,
    availability_error: Option<String>,
    /// Before Xcode 10.1, in place of the two above.
    availability: Option<String>,
}

/// Newest runtime first. Watches, televisions and headsets are left out.
pub(super) fn parse(json: &[u8]) -> Result<Vec<DeviceInfo>> {
    let list: List = serde_json::from_slice(json).map_err(|cause| {
        Error::failed(format!("`simctl list` did not give a list of devices: {cause}"), TRY_DOCTOR)
    })?;
    let ios = list.devices.into_iter().filter_map(|(key, entries)| Some((version(&key)?, entries)));
    let mut runtimes: Vec<_> = ios.collect();
    runtimes.sort_by_key(|(version, _)| Reverse(version.clone()));
    let devices = runtimes.into_iter().flat_map(|(version, entries)| {
        let os =
            format!("iOS {}", version.iter().map(u32::to_string).collect::<Vec<_>>().join("."));
        entries.into_iter().map(move |entry| entry.into_device(os.clone()))
    });
    Ok(devices.collect())
}

/// From `com.apple.CoreSimulator.SimRuntime.iOS-27-2-iPhone19-4`, or the older `iOS 12.1`.
fn version(runtime: &str) -> Option<Vec<u32>> {
    let name = runtime.trim_start_matches("com.apple.CoreSimulator.SimRuntime.");
    let parts = name.strip_prefix("iOS")?.split(['-', ' ', '.']).skip(1);
    Some(parts.map_while(|part| part.parse().ok()).collect())
}

impl Entry {
    fn into_device(self, os: String) -> DeviceInfo {
        let legacy_problem = self.availability.filter(|text| text.trim() != "(available)");
        let is_available = self.is_available.unwrap_or(legacy_problem.is_none());
        let problem = (!is_available).then(|| {
            let cause = self.availability_error.filter(|text| !text.is_empty()).or(legacy_problem);
            let cause =
                cause.as_deref().unwrap_or("unavailable").trim_matches([' ', '(', ')', '.']);
            format!("{cause}. Install {os} in Xcode's settings, or choose another simulator.")
        });
        let state = match self.state.as_str() {
            _ if !is_available => DeviceState::Unavailable,
            "Booted" => DeviceState::Booted,
            "Booting" => DeviceState::Booting,
            _ => DeviceState::Shutdown,
        };
        let platform = Platform::Ios;
        DeviceInfo { id: self.udid, name: self.name, platform, os: Some(os), state, problem }
    }
}

impl Simctl {
    /// The device as listed now, or `device_lost`.
    pub async fn require_booted(&self) -> Result<DeviceInfo> {
        let mut devices = self.xcrun.devices().await?.into_iter();
        let is_running = |it: &DeviceInfo| it.id == self.udid() && it.state == DeviceState::Booted;
        devices.find(is_running).ok_or_else(|| self.not_running())
    }

    pub async fn boot(&self) -> Result<DeviceInfo> {
        // Its status misleads both ways: 0 after a failed migration, 405 when already booted.
        let attempt = self.command("bootstatus", ["-b"]).run(BOOT_DEADLINE).await?;
        let report = attempt.stdout_text();
        let evidence = match attempt.success() {
            Ok(_) => report.lines().rev().take(2).map(str::to_owned).collect(),
            Err(error) => error.evidence,
        };
        self.require_booted().await.map_err(|error| match error.code {
            ErrorCode::DeviceLost => Error::failed(
                format!("the simulator {} did not boot", self.device.name),
                "Choose another simulator, or repair this one in Xcode's device manager.",
            )
            .with_evidence(evidence),
            _ => error,
        })
    }

    pub async fn shut_down(&self) -> Result<()> {
        match self.run("shutdown", &[]).await {
            Err(error) if error.code != ErrorCode::DeviceLost => Err(error),
            _ => Ok(()),
        }
    }
}
