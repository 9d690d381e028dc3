//! What `doctor` says about Xcode, `axe` and `idb_companion`. No check touches a simulator.

use std::time::Duration;

use serde::Deserialize;
use sim_device::{Check, CheckStatus, DeviceState};
use sim_model::{Error, Result};
use sim_process::{Program, Toolbox};

use crate::host::Host;
use crate::simctl::Xcrun;
use crate::{INSTALL_AXE, INSTALL_IDB, INSTALL_XCODE, UPGRADE_IDB, axe};

const DEADLINE: Duration = Duration::from_secs(15);
/// 1.1.8, built in this year, was the last release until 2026.
const LAST_OLD_COMPANION_YEAR: u32 = 2022;
/// For both tools.
const OLDEST_XCODE: u32 = 26;
/// For the companion, which is built for Apple silicon alone.
const OLDEST_MACOS: u32 = 15;

pub(crate) async fn run(toolbox: &Toolbox) -> Vec<Check> {
    let host = Host::new(toolbox);
    let unfitness = unfit_for_companion(&host).await;
    let (xcode, mut axe, mut companion) =
        tokio::join!(xcode(toolbox, &host), axe(toolbox), companion(toolbox, unfitness));
    let is_fast = companion.status == CheckStatus::Ok;
    if is_fast {
        companion.detail += "; the default path to iOS, at full rate";
    }
    if axe.status == CheckStatus::Ok {
        axe.detail += if is_fast { "; the fallback" } else { "; the basic path to iOS" };
    }
    vec![xcode, axe, companion]
}

/// What this Mac has that today's companion cannot run on.
async fn unfit_for_companion(host: &Host) -> Option<String> {
    let macos = host.macos().await?;
    if !macos.is_at_least(&[OLDEST_MACOS]) {
        return Some(format!("macOS {macos}"));
    }
    (!host.is_apple_silicon().await?).then(|| "an Intel processor".to_owned())
}

async fn xcode(toolbox: &Toolbox, host: &Host) -> Check {
    const NAME: &str = "Xcode";
    let xcrun = match Xcrun::find(toolbox) {
        Ok(xcrun) => xcrun,
        Err(error) => return missing(NAME, &error.message, error.next_step),
    };
    let devices = match xcrun.devices().await {
        Ok(devices) => devices,
        // Every Mac has `xcrun`, with or without Xcode.
        Err(error) if error.next_step == INSTALL_XCODE => {
            return missing(NAME, "simctl was not found; iOS simulators need it", error.next_step);
        }
        Err(error) => return verdict(NAME, Err(error)),
    };
    let usable = devices.iter().filter(|device| device.state != DeviceState::Unavailable).count();
    let booted = devices.iter().filter(|device| device.state == DeviceState::Booted).count();
    if usable == 0 {
        let fix = "xcodebuild -downloadPlatform iOS".to_owned();
        return missing(NAME, "no usable iOS simulator is installed", fix);
    }
    let (sdk, framework, macos) =
        tokio::join!(xcrun.sdk_version(), host.core_simulator(), host.macos());
    if let Some(sdk) = sdk.as_ref().filter(|sdk| !sdk.is_at_least(&[OLDEST_XCODE])) {
        let old = format!("its SDK is iOS {sdk}; idb_companion and axe need Xcode {OLDEST_XCODE}");
        let fix =
            format!("Install Xcode {OLDEST_XCODE} or later, and select it with xcode-select.");
        return verdict(NAME, Err(Error::failed(old, fix)));
    }
    let [sdk, framework, macos] =
        [sdk, framework, macos].map(|it| it.map_or("unknown".to_owned(), |it| it.to_string()));
    let versions = format!("SDK: {sdk}, CoreSimulator: {framework}, macOS: {macos}");
    verdict(NAME, Ok(format!("iOS simulators: {usable}, booted: {booted}, {versions}")))
}

async fn axe(toolbox: &Toolbox) -> Check {
    let Some(program) = toolbox.find("axe") else {
        let detail = "not found; iOS simulators need it or idb_companion";
        return missing("axe", detail, INSTALL_AXE.to_owned());
    };
    let probe = async {
        axe::require_recent(&program).await?;
        Ok(format!("{} at {}", version(&program).await?, program.path().display()))
    };
    verdict("axe", probe.await)
}

async fn companion(toolbox: &Toolbox, unfitness: Option<String>) -> Check {
    const NAME: &str = "idb_companion";
    #[derive(Deserialize)]
    struct Version {
        build_date: String,
    }
    let ruled_out = unfitness.map(|found| {
        let needs = format!("macOS {OLDEST_MACOS} and Apple silicon");
        let message = format!("a current one needs {needs}, and this Mac has {found}");
        Error::unsupported(message, format!("Use axe instead: {INSTALL_AXE}"))
    });
    let Some(program) = toolbox.find(NAME) else {
        if let Some(reason) = ruled_out {
            return missing(NAME, &format!("not found; {}", reason.message), reason.next_step);
        }
        let detail = "not found; it gives iOS simulators full-rate video and live touch";
        return missing(NAME, detail, INSTALL_IDB.to_owned());
    };
    let probe = async {
        let printed = version(&program).await.map_err(|it| ruled_out.clone().unwrap_or(it))?;
        let date = serde_json::from_str(&printed).map_or(printed, |it: Version| it.build_date);
        let found = format!("built {date}, at {}", program.path().display());
        let year = date.rsplit(' ').next().and_then(|year| year.parse::<u32>().ok());
        if year.is_some_and(|year| year <= LAST_OLD_COMPANION_YEAR) {
            let lacks = "it cannot rotate or pinch, and loses input on Xcode 27";
            return match &ruled_out {
                Some(reason) => Ok(format!("{found}; {lacks}, but {}", reason.message)),
                None => Err(Error::failed(format!("{found}; {lacks}"), UPGRADE_IDB)),
            };
        }
        Ok(found)
    };
    verdict(NAME, probe.await)
}

async fn version(program: &Program) -> Result<String> {
    let printed = program.command(["--version"]).run(DEADLINE).await?.success()?.stdout_text();
    Ok(printed.lines().last().unwrap_or_default().trim().to_owned())
}

fn missing(name: &str, detail: &str, fix: String) -> Check {
    let (name, detail) = (name.to_owned(), detail.to_owned());
    Check { name, status: CheckStatus::Missing, detail, fix: Some(fix) }
}

fn verdict(name: &str, probe: Result<String>) -> Check {
    let name = name.to_owned();
    match probe {
        Ok(detail) => Check { name, status: CheckStatus::Ok, detail, fix: None },
        Err(error) => {
            let detail = [error.message].into_iter().chain(error.evidence).collect::<Vec<_>>();
            // A failed run advises `doctor`, which is where the user already is.
            let is_circular = error.next_step.contains("doctor");
            let fix = if is_circular { format!("Reinstall {name}.") } else { error.next_step };
            Check { name, status: CheckStatus::Broken, detail: detail.join(": "), fix: Some(fix) }
        }
    }
}
