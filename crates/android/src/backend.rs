//! Lists what adb sees and the virtual devices that are not running, and connects to them.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures::future::join_all;
use sim_device::{Backend, Check, Device, DeviceInfo, DeviceState, Platform, Route};
use sim_model::{Error, Result};
use sim_process::{Program, Toolbox};

use crate::adb::{Adb, DEADLINE};
use crate::avd::Launch;
use crate::device::AndroidDevice;
use crate::emulator::{Console, announcements};
use crate::parse::devices::{self, Attached};
use crate::parse::discovery::Announcement;
use crate::sdk::Sdk;

/// The id of a virtual device until it runs and has a serial.
const AVD_PREFIX: &str = "avd:";
const BOOT_DEADLINE: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(500);
/// One wedged phone must not hold up the list for long.
const DESCRIBE_DEADLINE: Duration = Duration::from_secs(8);

pub struct AndroidBackend {
    sdk: Sdk,
}

impl AndroidBackend {
    pub fn new(toolbox: Toolbox) -> Self {
        Self { sdk: Sdk { toolbox } }
    }

    async fn attached(&self) -> Result<Vec<DeviceInfo>> {
        let adb = self.sdk.adb()?;
        let listing = adb.command(["devices", "-l"]).run(DEADLINE).await?.success()?;
        let announced = announcements(&self.sdk.toolbox);
        let rows = devices::attached(&listing.stdout_text()).into_iter();
        Ok(join_all(rows.map(|row| describe(&adb, row, &announced))).await)
    }

    async fn booted(&self, is_wanted: impl Fn(&DeviceInfo) -> bool) -> Result<DeviceInfo> {
        loop {
            let mut attached = self.attached().await?.into_iter();
            match attached.find(|device| is_wanted(device) && device.state == DeviceState::Booted) {
                Some(device) => return Ok(device),
                None => tokio::time::sleep(POLL).await,
            }
        }
    }

    async fn start(&self, device: &DeviceInfo) -> Result<DeviceInfo> {
        let Some(avd) = device.id.strip_prefix(AVD_PREFIX) else {
            return self.booted(|attached| attached.id == device.id).await;
        };
        let runs_it = |attached: &DeviceInfo| runs_avd(attached, avd);
        if self.attached().await?.iter().any(runs_it) {
            return self.booted(runs_it).await;
        }
        let mut launch = Launch::start(&self.sdk, avd)?;
        tokio::select! {
            booted = self.booted(runs_it) => booted,
            failure = launch.failure(avd) => Err(failure),
        }
    }
}

#[async_trait]
impl Backend for AndroidBackend {
    async fn list(&self) -> Result<Vec<DeviceInfo>> {
        let (attached, avds) = tokio::join!(self.attached(), self.sdk.avds());
        let mut devices = attached?;
        // Phones need no emulator, and `doctor` reports one that is broken.
        for name in avds.unwrap_or_default() {
            if !devices.iter().any(|device| runs_avd(device, &name)) {
                devices.push(listed(format!("{AVD_PREFIX}{name}"), name, DeviceState::Shutdown));
            }
        }
        Ok(devices)
    }

    async fn boot(&self, device: &DeviceInfo) -> Result<DeviceInfo> {
        refuse_unavailable(device)?;
        tokio::time::timeout(BOOT_DEADLINE, self.start(device)).await.unwrap_or_else(|_| {
            Err(Error::timeout(
                format!("{} did not finish starting within {BOOT_DEADLINE:?}", device.name),
                "Look at its window, or cold-boot it from Android Studio's Device Manager.",
            ))
        })
    }

    async fn shut_down(&self, device: &DeviceInfo) -> Result<()> {
        if device.id.starts_with(AVD_PREFIX) {
            return Ok(());
        }
        let adb = Adb::new(self.sdk.adb()?, &device.id);
        let console = Console::of(&adb).ok_or_else(|| {
            Error::unsupported(
                format!("{} is not an emulator, and could not be started again", device.name),
                "Switch it off with its own button.",
            )
        })?;
        console.shut_down().await?;
        // It saves a snapshot first, and cannot be started again until it has gone.
        const SAVE_DEADLINE: Duration = Duration::from_secs(60);
        let gone = adb.disconnection(|| async {});
        tokio::time::timeout(SAVE_DEADLINE, gone).await.map(drop).map_err(|_| {
            Error::timeout(format!("{} is still running", device.name), "Close its window.")
        })
    }

    async fn connect(&self, device: &DeviceInfo, forced: Option<Route>) -> Result<Arc<dyn Device>> {
        refuse_unavailable(device)?;
        if device.id.starts_with(AVD_PREFIX) {
            return Err(Error::device_lost(format!("{} is not running", device.name), "Boot it."));
        }
        let adb = Adb::new(self.sdk.adb()?, &device.id);
        Ok(Arc::new(AndroidDevice::connect(device.clone(), adb, &self.sdk.toolbox, forced).await?))
    }

    async fn checks(&self) -> Vec<Check> {
        self.sdk.checks().await
    }
}

/// A phone's model may be an AVD's name too.
fn runs_avd(device: &DeviceInfo, avd: &str) -> bool {
    Console::is_at(&device.id) && device.name == avd
}

fn listed(id: String, name: String, state: DeviceState) -> DeviceInfo {
    DeviceInfo { id, name, platform: Platform::Android, os: None, state, problem: None }
}

async fn describe(adb: &Program, row: Attached, announced: &[Announcement]) -> DeviceInfo {
    let avd = announced.iter().find(|one| one.serial == row.serial).and_then(|one| one.avd.clone());
    let name = avd.clone().or(row.model).unwrap_or_else(|| row.serial.clone());
    let mut device = listed(row.serial, name, DeviceState::Unavailable);
    if row.state != "device" {
        let (cause, fix) = devices::explain(&row.state);
        device.problem = Some(format!("It {cause}. {fix}"));
        if row.state == "offline" && Console::is_at(&device.id) {
            device.state = DeviceState::Booting;
        }
        return device;
    }
    match Adb::new(adb.clone(), &device.id).properties(DESCRIBE_DEADLINE).await {
        Ok(properties) => {
            device.name = avd.or(properties.avd).or(properties.model).unwrap_or(device.name);
            device.os = properties.release.map(|release| format!("Android {release}"));
            device.state =
                if properties.booted { DeviceState::Booted } else { DeviceState::Booting };
        }
        Err(error) => device.problem = Some(format!("{}. {}", error.message, error.next_step)),
    }
    device
}

fn refuse_unavailable(device: &DeviceInfo) -> Result<()> {
    match &device.problem {
        Some(problem) if device.state == DeviceState::Unavailable => {
            Err(Error::device_lost(format!("{} cannot be used", device.name), problem))
        }
        _ => Ok(()),
    }
}
