//! Decides whether a path, which may not exist yet, is inside a folder. Links are followed.

use std::path::{Component, Path};

/// `folder` must be a real path.
pub fn holds(folder: &Path, path: &Path) -> bool {
    // A dangling link exists, and fails to resolve: writing through it could land anywhere.
    let Some(existing) = path.ancestors().find(|part| part.symlink_metadata().is_ok()) else {
        return false;
    };
    let is_plain = |rest: &Path| rest.components().all(|part| matches!(part, Component::Normal(_)));
    path.strip_prefix(existing).is_ok_and(is_plain)
        && existing.canonicalize().is_ok_and(|real| real.starts_with(folder))
}
