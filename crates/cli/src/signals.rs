//! The ways in which a user or a host asks this process to stop.

use std::os::unix::process::parent_id;
use std::time::Duration;

use sim_model::{Error, Result};
use tokio::signal::unix::{SignalKind, signal};

use crate::link::variable;

/// Listens from this call on, so a signal that comes before the first poll is not lost.
pub fn stop_request() -> Result<impl Future<Output = ()>> {
    let listen = |kind| {
        signal(kind).map_err(|cause| {
            Error::failed(format!("could not listen for signals: {cause}"), "Try again.")
        })
    };
    let mut interrupt = listen(SignalKind::interrupt())?;
    let mut terminate = listen(SignalKind::terminate())?;
    let mut hangup = listen(SignalKind::hangup())?;
    let launcher = variable("AGENT_SIM_LAUNCHER_PID").and_then(|pid| pid.parse().ok());
    let launcher = launcher.filter(|&pid| pid == parent_id());
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
            () = launcher_exit(launcher), if launcher.is_some() => {}
        }
    })
}

/// The npm launcher passes on every signal but SIGKILL, which only shows as a change of parent.
async fn launcher_exit(launcher: Option<u32>) {
    while Some(parent_id()) == launcher {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}
