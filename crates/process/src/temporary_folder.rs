//! A child's private folder, which is removed however this process ends.

use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::watchdog;

pub struct TemporaryFolder(PathBuf);

impl TemporaryFolder {
    pub fn with_prefix(prefix: &str) -> io::Result<Self> {
        Self::adopt(TempDir::with_prefix(prefix)?.keep())
    }

    /// For one that the child made for itself.
    pub fn adopt(path: PathBuf) -> io::Result<Self> {
        let folder = Self(path);
        watchdog::watch_folder(folder.path())?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        // A child that is still dying may get in the way, and then the watchdog removes it later.
        if std::fs::remove_dir_all(&self.0).is_ok() || !self.0.exists() {
            watchdog::forget_folder(&self.0);
        }
    }
}
