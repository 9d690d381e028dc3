//! Finds programs. The environment is a value, so that tests can supply their own.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Command;

/// A desktop MCP host passes a bare `PATH`, without Homebrew's folders.
const USUAL_FOLDERS: [&str; 3] = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];

#[derive(Debug, Clone)]
pub struct Toolbox {
    environment: Arc<BTreeMap<OsString, OsString>>,
    searches_beyond_path: bool,
}

impl Toolbox {
    pub fn from_environment() -> Self {
        Self { environment: Arc::new(std::env::vars_os().collect()), searches_beyond_path: true }
    }

    /// Sees only what its variables lead to: nothing that this computer happens to have installed.
    pub fn isolated() -> Self {
        Self { environment: Arc::default(), searches_beyond_path: false }
    }

    /// Keeps the environment, but stops looking in the usual folders.
    #[must_use]
    pub fn on_path_only(self) -> Self {
        Self { searches_beyond_path: false, ..self }
    }

    #[must_use]
    pub fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        Arc::make_mut(&mut self.environment).insert(name.into(), value.into());
        self
    }

    /// An empty variable counts as unset.
    pub fn variable(&self, name: &str) -> Option<&OsStr> {
        self.environment.get(OsStr::new(name)).map(OsString::as_os_str).filter(|v| !v.is_empty())
    }

    pub fn home(&self) -> Option<&Path> {
        self.variable("HOME").map(Path::new)
    }

    /// Looks on `PATH`, then in the usual folders.
    pub fn find(&self, name: &str) -> Option<Program> {
        self.find_also_in(name, &[])
    }

    /// Looks on `PATH`, then in `folders`, then in the usual folders.
    pub fn find_also_in(&self, name: &str, folders: &[PathBuf]) -> Option<Program> {
        let on_path = self.variable("PATH").into_iter().flat_map(std::env::split_paths);
        let usual = USUAL_FOLDERS.iter().filter(|_| self.searches_beyond_path).map(PathBuf::from);
        let mut candidates = on_path.chain(folders.iter().cloned()).chain(usual);
        candidates.find_map(|folder| self.at(&folder.join(name)))
    }

    /// The program at exactly this path, if it can be run.
    pub fn at(&self, path: &Path) -> Option<Program> {
        let path = which::which(std::path::absolute(path).ok()?).ok()?;
        Some(Program { path, environment: self.environment.clone() })
    }
}

#[derive(Debug, Clone)]
pub struct Program {
    path: PathBuf,
    pub(crate) environment: Arc<BTreeMap<OsString, OsString>>,
}

impl Program {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        Command::new(self).args(arguments)
    }
}
