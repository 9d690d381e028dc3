//! Starts the companion. It always gets a socket, since its default is TCP on every interface.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use sim_model::{Error, Result};
use sim_process::{Child, Program, StderrTail};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::time::timeout;

use crate::TRY_DOCTOR;

const START_DEADLINE: Duration = Duration::from_secs(30);
/// Time to take down the helpers that it runs inside the simulator.
const STOP_GRACE: Duration = Duration::from_millis(500);
const SOCKET: &str = "idb.sock";
/// macOS allows a socket's whole path 103 bytes, and this leaves room for our part of it.
const TEMPORARY_FOLDER_BYTES: usize = 64;

pub(super) struct Process {
    child: Child,
    stderr_tail: StderrTail,
    folder: TempDir,
}

impl Process {
    /// Returns once it is listening.
    pub async fn start(program: &Program, udid: &str) -> Result<Self> {
        let folder = private_folder().map_err(|cause| {
            Error::failed(format!("could not make a folder for idb_companion: {cause}"), TRY_DOCTOR)
        })?;
        let command = program.command(["--udid", udid, "--grpc-domain-sock"]);
        let command = command.args([folder.path().join(SOCKET)]).args(["--log-level", "info"]);
        let mut child = command.titled("idb_companion").spawn()?;
        let stderr_tail = StderrTail::of(&mut child);
        let mut process = Self { child, stderr_tail, folder };
        match timeout(START_DEADLINE, process.announcement()).await {
            Ok(Some(())) => Ok(process),
            Ok(None) => Err(process.stop("exited as it started").await),
            Err(_) => Err(process.stop(&format!("did not start within {START_DEADLINE:?}")).await),
        }
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.path().join(SOCKET)
    }

    pub async fn exited(&mut self) {
        let _ = self.child.wait().await;
    }

    /// Ends it, and reports `what_happened` with the end of its stderr.
    pub async fn stop(mut self, what_happened: &str) -> Error {
        let _ = self.child.stop(STOP_GRACE).await;
        Error::failed(format!("idb_companion {what_happened}"), TRY_DOCTOR)
            .with_evidence(self.stderr_tail.read().await)
    }

    async fn announcement(&mut self) -> Option<()> {
        let mut lines = BufReader::new(self.child.stdout()?).split(b'\n');
        while !String::from_utf8_lossy(&lines.next_segment().await.ok()??).contains("grpc_path") {}
        // It must neither block on a full pipe nor die of a closed one.
        tokio::spawn(async move { while let Ok(Some(_)) = lines.next_segment().await {} });
        Some(())
    }
}

/// Whoever can open the socket can drive the simulator and read the user's files.
fn private_folder() -> std::io::Result<TempDir> {
    let usual = std::env::temp_dir();
    let parent =
        if usual.as_os_str().len() <= TEMPORARY_FOLDER_BYTES { usual } else { "/tmp".into() };
    let mut builder = tempfile::Builder::new();
    builder.prefix("agent-simulator-").permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}
