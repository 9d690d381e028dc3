//! The servers that run on this computer, one private file each. A server holds a lock on its file
//! for as long as it lives, so a file left by SIGKILL is never mistaken for a running server.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::Address;

const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    format: u32,
    pub pid: u32,
    #[serde(flatten)]
    pub address: Address,
    project: Option<PathBuf>,
}

impl Entry {
    pub fn of_this_process(address: Address, project: Option<PathBuf>) -> Self {
        Self { format: FORMAT, pid: std::process::id(), address, project }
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
    let folder = home()?.join("servers");
    DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    // It gets its name only once it is whole and locked. Only its owner can read it.
    let draft = NamedTempFile::new_in(&folder)?;
    draft.as_file().lock()?;
    serde_json::to_writer(&draft, entry)?;
    let path = folder.join(format!("{}.json", entry.pid));
    Ok(Registration { _lock: draft.persist(&path)?, path })
}

#[derive(Clone)]
pub enum ServerQuery {
    /// A server of the project around or inside this folder, else any.
    Near(Option<PathBuf>),
    /// Never another project's server, whose files would be read and written in place of these.
    Of(PathBuf),
}

impl ServerQuery {
    pub fn near_here() -> Self {
        Self::Near(std::env::current_dir().ok())
    }
}

/// The newest of the servers that fit best.
pub fn find(query: &ServerQuery) -> Option<Entry> {
    let paths = fs::read_dir(home().ok()?.join("servers")).ok()?.flatten().map(|file| file.path());
    let listed = paths.filter(|path| path.extension().is_some_and(|it| it == "json"));
    let running =
        listed.filter_map(|path| Some((read(&path)?, path.metadata().ok()?.modified().ok()?)));
    let (folder, takes_any) = match query {
        ServerQuery::Near(folder) => (folder.as_ref(), true),
        ServerQuery::Of(project) => (Some(project), false),
    };
    let fit = |entry: &Entry| match (folder, &entry.project) {
        (Some(here), Some(project)) if here.starts_with(project) => Some(2),
        (Some(here), Some(project)) if project.starts_with(here) => Some(1),
        _ => takes_any.then_some(0),
    };
    let fitting = running.filter_map(|(entry, started)| Some(((fit(&entry)?, started), entry)));
    fitting.max_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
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
