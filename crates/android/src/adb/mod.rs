//! Runs `adb` for one device, and tells adb's own failures from those of the device's programs.

mod script;

use std::ffi::OsStr;
use std::time::Duration;

use sim_model::{Error, Result};
use sim_process::{Child, Command, Output, Program};

pub use self::script::Script;
use crate::parse::devices::{self, Properties};

pub(crate) const DEADLINE: Duration = Duration::from_secs(15);

#[derive(Debug, Clone)]
pub(crate) struct Adb {
    program: Program,
    serial: String,
}

impl Adb {
    pub fn new(program: Program, serial: &str) -> Self {
        Self { program, serial: serial.to_owned() }
    }

    pub fn serial(&self) -> &str {
        &self.serial
    }

    /// One of adb's own commands, which must succeed.
    pub async fn call(
        &self,
        verb: &str,
        arguments: &[&(dyn AsRef<OsStr> + Sync)],
        deadline: Duration,
    ) -> Result<String> {
        let command = self.command(verb).args(arguments.iter().map(|word| word.as_ref()));
        Ok(self.reached(command.run(deadline).await?)?.success()?.stdout_text())
    }

    /// What the script printed. It must succeed.
    pub async fn shell(&self, script: &Script) -> Result<String> {
        Ok(self.attempt(script, DEADLINE).await?.success()?.stdout_text())
    }

    /// Runs the script, whatever its exit status.
    pub async fn attempt(&self, script: &Script, deadline: Duration) -> Result<Output> {
        self.reached(self.scripted("shell", script)?.run(deadline).await?)
    }

    /// Runs the script on a terminal in raw mode. Its stderr is mixed in and its status is lost.
    pub async fn exec_out(&self, script: &Script) -> Result<Vec<u8>> {
        let output = self.scripted("exec-out", script)?.run(DEADLINE).await?;
        Ok(self.reached(output)?.success()?.stdout)
    }

    /// Uses `shell`, whose program ends with the client; a silent `exec-out` would live on.
    pub fn stream(&self, script: &Script) -> Result<Child> {
        self.scripted("shell", script)?.spawn()
    }

    pub async fn properties(&self, deadline: Duration) -> Result<Properties> {
        let listing = self.attempt(&Script::new(["getprop"]), deadline).await?.success()?;
        Ok(devices::properties(&listing.stdout_text()))
    }

    /// Resolves once adb no longer has the device. `on_return` runs after each break that the
    /// device came back from, such as a restart of adb's server.
    pub async fn disconnection<F: Future>(&self, on_return: impl Fn() -> F) -> Error {
        const WAIT: Duration = Duration::from_secs(3600);
        const PAUSE: Duration = Duration::from_secs(2);
        loop {
            // An old adb lacks this command, and a restart of its server ends it early, so the
            // device's state is what decides.
            let _ = self.call("wait-for-disconnect", &[], WAIT).await;
            match self.call("get-state", &[], DEADLINE).await {
                Err(error) if error.code == sim_model::ErrorCode::DeviceLost => return error,
                _ => drop(on_return().await),
            }
            tokio::time::sleep(PAUSE).await;
        }
    }

    /// Makes a port of the device lead to the same port here, unless the user has it lead elsewhere.
    pub async fn reverse(&self, port: u16) -> Result<()> {
        let socket = format!("tcp:{port}");
        match self.call("reverse", &[&"--no-rebind", &socket, &socket], DEADLINE).await {
            Err(error) if error.to_string().contains("cannot rebind") => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    fn command(&self, verb: &str) -> Command {
        self.program.command(["-s", &self.serial, verb]).titled(format!("adb {verb}"))
    }

    fn scripted(&self, verb: &str, script: &Script) -> Result<Command> {
        let title = format!("adb {verb} {}", script.title());
        Ok(self.command(verb).args([script.line()?]).titled(title))
    }

    fn reached(&self, output: Output) -> Result<Output> {
        if output.status.success() {
            return Ok(output);
        }
        output.stderr_text().lines().find_map(|line| self.loss(line)).map_or(Ok(output), Err)
    }

    fn loss(&self, line: &str) -> Option<Error> {
        let words = line.strip_prefix("error: ").or_else(|| line.strip_prefix("adb: "))?;
        let is_missing = (words.contains("device '") && words.contains("' not found"))
            || words.contains("no devices/emulators found")
            || words == "closed";
        let (cause, fix) = if words.contains("device unauthorized") {
            devices::explain("unauthorized")
        } else if words.contains("device offline") || words.contains("device still") {
            devices::explain("offline")
        } else if words.contains("insufficient permissions") {
            devices::explain("no permissions")
        } else if is_missing {
            ("is no longer attached".to_owned(), "Start it or plug it in again.")
        } else {
            return None;
        };
        Some(Error::device_lost(format!("{} {cause}", self.serial), fix).with_evidence([line]))
    }
}
