//! Finds a running emulator's gRPC through the file that it writes. No port is ever guessed.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, getuid, test_kill_process};
use sim_model::{Error, Result};
use sim_process::Toolbox;

use super::client::{Emulator, RESTART};
use crate::parse::discovery::{Announcement, announcement, process_id};

pub(super) async fn connect(serial: &str, toolbox: &Toolbox) -> Result<Emulator> {
    let mut outcome = Err(Error::unsupported(format!("{serial} announces no gRPC port"), RESTART));
    for found in announcements(toolbox).into_iter().filter(|found| found.serial == serial) {
        if let Some(port) = found.grpc_port
            && outcome.is_err()
        {
            outcome = Emulator::connect(port, found.token.as_deref()).await;
        }
    }
    outcome
}

pub(crate) fn announcements(toolbox: &Toolbox) -> Vec<Announcement> {
    let listings = folders(toolbox).filter_map(|folder| fs::read_dir(folder).ok());
    listings.flatten().flatten().filter_map(|entry| read_if_alive(&entry.path())).collect()
}

/// An emulator that crashed leaves its file behind, and its port may be another program's by now.
fn read_if_alive(file: &Path) -> Option<Announcement> {
    let process = Pid::from_raw(process_id(file.file_name()?.to_str()?)?)?;
    test_kill_process(process).ok()?;
    announcement(&String::from_utf8_lossy(&fs::read(file).ok()?))
}

fn folders(toolbox: &Toolbox) -> impl Iterator<Item = PathBuf> {
    let runtime = match toolbox.variable("XDG_RUNTIME_DIR") {
        Some(folder) => PathBuf::from(folder),
        None => PathBuf::from(format!("/run/user/{}", getuid().as_raw())),
    };
    let in_home = ["Library/Caches/TemporaryItems", ".android"]
        .map(|folder| toolbox.home().map(|home| home.join(folder)));
    in_home.into_iter().flatten().chain([runtime]).map(|folder| folder.join("avd/running"))
}
