//! Keeps remote callers inside a project, judged on real paths.

use std::path::{Component, Path, PathBuf};

use crate::{destination, is_stream};

/// Why `path` may not be read or written, as the end of a sentence. `project` is a real path.
pub fn objection_within(project: &Path, path: &Path) -> Option<&'static str> {
    let within = |path: &Path| Some(path.strip_prefix(project).ok()?.to_owned());
    let Some(real) = real_path(path).and_then(|real| within(&real)) else {
        return Some("is outside the project");
    };
    if is_stream(path) {
        return Some("is not a file");
    }
    (is_hidden(&real) || within(path).is_some_and(|path| is_hidden(&path))).then_some("is hidden")
}

/// Where `path`, which may not exist yet, really is.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = destination(path).ok()?;
    // A dangling link to a folder exists, and fails to resolve: it could lead anywhere.
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let is_plain = rest.components().all(|part| matches!(part, Component::Normal(_)));
    Some(existing.canonicalize().ok().filter(|_| is_plain)?.join(rest))
}

/// Hidden files hold secrets and other tools' YAML, such as CI's: not ours to read or replace.
fn is_hidden(relative: &Path) -> bool {
    relative.components().any(|part| match part {
        Component::Normal(name) => name.as_encoded_bytes().starts_with(b".") && name != ".maestro",
        _ => false,
    })
}
