//! Starts a virtual device. The emulator is the user's, and outlives this process.

use std::path::PathBuf;

use sim_model::{Error, Result};

use crate::sdk::Sdk;

pub(crate) struct Launch {
    process: tokio::process::Child,
    log: PathBuf,
}

impl Launch {
    pub fn start(sdk: &Sdk, avd: &str) -> Result<Self> {
        let emulator = sdk.emulator()?;
        let could_not = |cause: std::io::Error| {
            Error::failed(
                format!("could not prepare to start {avd}: {cause}"),
                "Check that the temporary folder is writable.",
            )
        };
        let log =
            tempfile::Builder::new().prefix("agent-simulator-emulator-").suffix(".log").tempfile();
        let (file, log) = log.and_then(|log| Ok(log.keep()?)).map_err(could_not)?;
        // It then picks a port on loopback. `-grpc PORT` alone would listen on every interface.
        let command = emulator.command(["-avd", avd, "-grpc-use-token"]);
        let graphics: &[&str] = if has_desktop(sdk) { &["-gpu", "host"] } else { &["-no-window"] };
        Ok(Self { process: command.args(graphics).spawn_detached(file)?, log })
    }

    /// Resolves if the emulator exits, with the end of its output.
    pub async fn failure(&mut self, avd: &str) -> Error {
        const LINES: usize = 6;
        let _ = self.process.wait().await;
        let log = tokio::fs::read(&self.log).await.unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.lines().collect();
        Error::failed(
            format!("the emulator for {avd} exited while starting"),
            format!("Read {}, or start it from Android Studio.", self.log.display()),
        )
        .with_evidence(lines[lines.len().saturating_sub(LINES)..].iter().copied())
    }
}

fn has_desktop(sdk: &Sdk) -> bool {
    let is_set = |name| sdk.toolbox.variable(name).is_some();
    std::env::consts::OS != "linux" || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
