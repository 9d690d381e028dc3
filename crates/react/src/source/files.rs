//! Source files on disk: whose they are, when they changed, and where they lie.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// A search by name looks at no more files and folders than this.
const MOST_ENTRIES: usize = 50_000;

/// Not the user's own: a dependency, or a module that the bundler made up, such as Expo's shims.
pub fn is_library(file: &str) -> bool {
    file.contains('\0') || file.split('/').any(|part| part == "node_modules" || part == ".yarn")
}

/// When the file last changed. A time in the future, as an archive can leave, is no edit.
pub fn edited(file: impl AsRef<Path>) -> Option<SystemTime> {
    let time = file.as_ref().metadata().ok()?.modified().ok()?;
    (time <= SystemTime::now() + Duration::from_secs(2)).then_some(time)
}

/// Shallowest first. Links, dot folders and dependencies are not entered.
pub fn files_under(roots: Vec<PathBuf>) -> Vec<PathBuf> {
    let (mut folders, mut files, mut left) = (VecDeque::from(roots), Vec::new(), MOST_ENTRIES);
    while let Some(folder) = folders.pop_front() {
        for entry in folder.read_dir().into_iter().flatten().flatten().take(left) {
            left -= 1;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            let is_skipped = name.starts_with('.') || name == "node_modules" || name == "Pods";
            match entry.file_type() {
                Ok(kind) if kind.is_dir() && !is_skipped => folders.push_back(entry.path()),
                Ok(kind) if kind.is_file() => files.push(entry.path()),
                _ => {}
            }
        }
    }
    files
}
