//! The servers that run on this computer, one private file each. A server holds a lock on its file
//! for as long as it lives, so a file left by SIGKILL is never mistaken for a running server.

use std::cmp::Reverse;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Address;

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    format: u32,
    pub pid: u32,
    #[serde(flatten)]
    pub address: Address,
    pub project: Option<PathBuf>,
    /// Where `demo` was run, since its example app lives in a folder that nobody works in.
    pub demo_run_in: Option<PathBuf>,
}

impl Entry {
    pub fn of_this_process(
        address: Address,
        project: Option<PathBuf>,
        demo_run_in: Option<PathBuf>,
    ) -> Self {
        Self { format: FORMAT, pid: std::process::id(), address, project, demo_run_in }
    }

    /// Its address and its project, for a reader.
    pub fn describe(&self) -> String {
        match &self.project {
            Some(project) => format!("{}, which serves {}", self.address.url, project.display()),
            None => format!("{}, which has no project", self.address.url),
        }
    }

    /// What `--json` prints of a server.
    pub fn summary(&self) -> serde_json::Value {
        let Self { pid, address, project, .. } = self;
        let project = project.as_deref().map(Path::to_string_lossy);
        let link = address.sign_in_url();
        serde_json::json!({ "url": address.url, "signInUrl": link, "pid": pid, "project": project })
    }
}

/// Where the product keeps its own files.
pub fn home() -> io::Result<PathBuf> {
    let home = std::env::home_dir().ok_or_else(|| io::Error::other("HOME is not set"))?;
    Ok(home.join(".agent-simulator"))
}

/// Lists the server until it is dropped.
pub struct Registration {
    path: PathBuf,
    _lock: File,
}

impl Drop for Registration {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub fn register(entry: &Entry) -> io::Result<Registration> {
    let path = folder()?.join(format!("{}.json", entry.pid));
    Ok(Registration { _lock: sim_files::write_locked(&path, &serde_json::to_vec(entry)?)?, path })
}

/// The servers that are running, newest first.
pub fn running() -> Vec<Entry> {
    let files = folder().and_then(fs::read_dir).into_iter().flatten().flatten();
    let listed = files
        .map(|file| file.path())
        .filter(|path| path.extension().is_some_and(|it| it == "json"));
    let mut running: Vec<_> = listed
        .filter_map(|path| Some((read(&path)?, path.metadata().ok()?.modified().ok()?)))
        .collect();
    running.sort_by_key(|(_, started)| Reverse(*started));
    running.into_iter().map(|(entry, _)| entry).collect()
}

/// Held from finding no server until one has started, so that two clients do not start one each.
pub fn lock_starting() -> io::Result<File> {
    create_folder()?;
    let file = File::create(home()?.join("starting.lock"))?;
    file.lock()?;
    Ok(file)
}

fn folder() -> io::Result<PathBuf> {
    Ok(home()?.join("servers"))
}

fn create_folder() -> io::Result<PathBuf> {
    let folder = folder()?;
    DirBuilder::new().recursive(true).mode(0o700).create(&folder).map(|()| folder)
}

fn read(path: &Path) -> Option<Entry> {
    let file = File::open(path).ok()?;
    if file.try_lock_shared().is_ok() {
        let _ = fs::remove_file(path);
        return None;
    }
    let entry: Entry = serde_json::from_reader(io::BufReader::new(file)).ok()?;
    (entry.format == FORMAT).then_some(entry)
}
