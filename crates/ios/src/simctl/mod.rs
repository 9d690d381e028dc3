//! Runs `xcrun simctl`. Its failures are turned into errors that say what to do.

mod apps;
mod devices;
mod logs;
mod screen;
mod settings;

use std::ffi::OsStr;
use std::time::Duration;

use sim_device::DeviceInfo;
use sim_model::{Error, Result};
use sim_process::{Command, Output, Program, Toolbox};

pub(crate) use self::apps::bundle_id;
pub(crate) use self::logs::LogFollowers;
use crate::INSTALL_XCODE;
use crate::host::Version;

const DEADLINE: Duration = Duration::from_secs(30);
/// The first call after a restart of the Mac waits for CoreSimulator to start.
const LIST_DEADLINE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Xcrun {
    program: Program,
}

impl Xcrun {
    pub fn find(toolbox: &Toolbox) -> Result<Self> {
        toolbox.find("xcrun").map(|program| Self { program }).ok_or_else(|| {
            Error::unsupported("xcrun was not found", "iOS simulators need a Mac with Xcode.")
        })
    }

    pub fn simctl(&self, device: &DeviceInfo) -> Simctl {
        Simctl { xcrun: self.clone(), device: device.clone() }
    }

    /// Of Xcode's simulator SDK, which from 26 on is Xcode's own.
    pub async fn sdk_version(&self) -> Option<Version> {
        let command = self.program.command(["--sdk", "iphonesimulator", "--show-sdk-version"]);
        Version::parse(&command.run(DEADLINE).await.ok()?.success().ok()?.stdout_text())
    }

    pub async fn devices(&self) -> Result<Vec<DeviceInfo>> {
        let command = self.program.command(["simctl", "list", "devices", "-j"]);
        let output = command.titled("simctl list").run(LIST_DEADLINE).await?;
        let stderr = output.stderr_text();
        let output = output.success().map_err(|error| {
            let next_step = if stderr.contains("license") {
                "Run `sudo xcodebuild -license accept`."
            } else if stderr.contains("xcrun: error") || stderr.contains("xcode-select") {
                INSTALL_XCODE
            } else {
                return error;
            };
            Error::unsupported("Xcode is not set up", next_step).with_evidence(error.evidence)
        })?;
        devices::parse(&output.stdout)
    }
}

/// `simctl` for one simulator.
#[derive(Clone)]
pub(crate) struct Simctl {
    xcrun: Xcrun,
    device: DeviceInfo,
}

impl Simctl {
    pub fn device(&self) -> &DeviceInfo {
        &self.device
    }

    pub fn udid(&self) -> &str {
        &self.device.id
    }

    pub async fn sdk_version(&self) -> Option<Version> {
        self.xcrun.sdk_version().await
    }

    fn command(&self, verb: &str, rest: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let command = self.xcrun.program.command(["simctl", verb, self.udid()]);
        command.args(rest).titled(format!("simctl {verb}"))
    }

    async fn run(&self, verb: &str, rest: &[&str]) -> Result<Output> {
        self.finish(self.command(verb, rest), DEADLINE).await
    }

    async fn finish(&self, command: Command, deadline: Duration) -> Result<Output> {
        command.run(deadline).await?.success().map_err(|error| {
            let is_off = ["current state: Shut", "Invalid device", "not booted"];
            if is_off.into_iter().any(|words| says(&error, words)) {
                self.not_running()
            } else {
                error
            }
        })
    }

    fn not_running(&self) -> Error {
        Error::device_lost(
            format!("the simulator {} is not running", self.device.name),
            format!("Boot it (`xcrun simctl boot {}`), or choose another device.", self.udid()),
        )
    }
}

fn says(error: &Error, words: &str) -> bool {
    error.evidence.iter().any(|line| line.contains(words))
}
