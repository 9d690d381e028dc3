//! What a path and its modification time say about a source file.

use std::path::Path;
use std::time::{Duration, SystemTime};

/// Not the user's own: a dependency, or a module that the bundler made up, such as Expo's shims.
pub fn is_library(file: &str) -> bool {
    file.contains('\0') || file.split('/').any(|part| part == "node_modules" || part == ".yarn")
}

/// When the file last changed. A time in the future, as an archive can leave, is no edit.
pub fn edited(file: impl AsRef<Path>) -> Option<SystemTime> {
    let time = file.as_ref().metadata().ok()?.modified().ok()?;
    (time <= SystemTime::now() + Duration::from_secs(2)).then_some(time)
}
