//! An emulator's console, through `adb emu`. Having one is all that tells an emulator from a phone.

use std::ffi::OsStr;

use sim_model::{Error, Result};

use crate::adb::{Adb, DEADLINE};

#[derive(Clone)]
pub(crate) struct Console(Adb);

impl Console {
    /// `None` for a phone, and for an emulator that adb reaches over the network.
    pub fn of(adb: &Adb) -> Option<Self> {
        Self::is_at(adb.serial()).then(|| Self(adb.clone()))
    }

    /// adb names an emulator on this computer after its console's port.
    pub fn is_at(serial: &str) -> bool {
        serial.starts_with("emulator-")
    }

    pub async fn set_location(&self, latitude: f64, longitude: f64) -> Result<()> {
        self.run(&[&"geo", &"fix", &longitude.to_string(), &latitude.to_string()]).await
    }

    pub async fn shut_down(&self) -> Result<()> {
        self.run(&[&"kill"]).await
    }

    /// It answers `OK` or `KO: reason`.
    async fn run(&self, words: &[&(dyn AsRef<OsStr> + Sync)]) -> Result<()> {
        let answer = self.0.call("emu", words, DEADLINE).await?;
        match answer.lines().find(|line| line.starts_with("KO")) {
            None => Ok(()),
            Some(refusal) => Err(Error::failed(
                format!("the console of {} refused the command", self.0.serial()),
                "Check that ~/.emulator_console_auth_token is readable, and restart the emulator.",
            )
            .with_evidence([refusal])),
        }
    }
}
