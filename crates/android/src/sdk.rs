//! Finds the Android SDK's programs, and checks them for `doctor`.

use std::path::PathBuf;

use sim_device::{Check, CheckStatus};
use sim_model::{Error, Result};
use sim_process::{Program, Toolbox};

use crate::adb::DEADLINE;
use crate::parse::devices::avd_names;

const INSTALL_ADB: &str = "Run `brew install --cask android-platform-tools` or \
    `sudo apt install adb`, or set ANDROID_HOME to your Android SDK.";
const INSTALL_EMULATOR: &str = "Install \"Android Emulator\" in Android Studio's SDK Manager, \
    or run `sdkmanager emulator`, and set ANDROID_HOME. Phones work without it.";

#[derive(Debug, Clone)]
pub(crate) struct Sdk {
    pub toolbox: Toolbox,
}

impl Sdk {
    pub fn adb(&self) -> Result<Program> {
        let found = self.toolbox.find_also_in("adb", &self.folders("platform-tools"));
        found.ok_or_else(|| Error::unsupported("adb is not installed", INSTALL_ADB))
    }

    /// The SDK's comes first: `PATH` often leads to the retired `tools/emulator`, which cannot boot.
    pub fn emulator(&self) -> Result<Program> {
        let in_sdk = |folder: &PathBuf| self.toolbox.at(&folder.join("emulator"));
        let found = self.folders("emulator").iter().find_map(in_sdk);
        found.or_else(|| self.toolbox.find("emulator")).ok_or_else(|| {
            Error::unsupported("the Android emulator is not installed", INSTALL_EMULATOR)
        })
    }

    pub async fn avds(&self) -> Result<Vec<String>> {
        let listing = self.emulator()?.command(["-list-avds"]).run(DEADLINE).await?;
        Ok(avd_names(&listing.success()?.stdout_text()))
    }

    pub async fn checks(&self) -> Vec<Check> {
        let adb = async {
            let program = self.adb()?;
            let answer = program.command(["version"]).run(DEADLINE).await?.success()?.stdout_text();
            let version = answer.lines().find_map(|line| line.strip_prefix("Version "));
            let version = version.or(answer.lines().next()).unwrap_or_default();
            Ok(format!("{version} at {}", program.path().display()))
        };
        let emulator = async {
            let count = self.avds().await?.len();
            Ok(format!("{}; virtual devices: {count}", self.emulator()?.path().display()))
        };
        let (adb, emulator) = tokio::join!(adb, emulator);
        vec![check("adb", adb, INSTALL_ADB), check("Android emulator", emulator, INSTALL_EMULATOR)]
    }

    fn folders(&self, part: &str) -> Vec<PathBuf> {
        let named = ["ANDROID_HOME", "ANDROID_SDK_ROOT"].map(|name| self.toolbox.variable(name));
        let usual = ["Library/Android/sdk", "Android/Sdk"]
            .map(|folder| self.toolbox.home().map(|home| home.join(folder)));
        let roots = named.into_iter().map(|root| root.map(PathBuf::from)).chain(usual);
        roots.flatten().map(|root| root.join(part)).collect()
    }
}

fn check(name: &str, outcome: Result<String>, fix: &str) -> Check {
    let name = name.to_owned();
    match outcome {
        Ok(detail) => Check { name, status: CheckStatus::Ok, detail, fix: None },
        Err(error) => {
            let is_missing = error.code == sim_model::ErrorCode::Unsupported;
            let status = if is_missing { CheckStatus::Missing } else { CheckStatus::Broken };
            let detail = [vec![error.message], error.evidence].concat().join(": ");
            Check { name, status, detail, fix: Some(fix.to_owned()) }
        }
    }
}
